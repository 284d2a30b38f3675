# What the studies share: handing out their cells, the report, the plan, and the last lines of a run.


rule assign:
    """Write down which cells each of a study's batches is to compute."""
    output:
        f"{OUTPUT}/{{study}}/batches/{{run}}.json",
    log:
        f"{LOGS}/{{study}}/assign-{{run}}.log",
    priority: 20
    localrule: True
    conda:
        ENV
    params:
        batches=asking(lambda study, run: CELL_JOBS.sweep(study).assignments),
    message:
        "Packing the {wildcards.study} cells"
    script:
        "../scripts/assign.py"


rule cell:
    """Give one cell's result without its hash, as in margin/cell/sphere3/gamma5_n499_seed0.json."""
    input:
        asking(named_cell),
    output:
        f"{RESULTS}/{{study}}/cell/{{name}}.json",
    log:
        f"{LOGS}/{{study}}/cell/{{name}}.log",
    localrule: True
    conda:
        ENV
    shell:
        "cp {input:q} {output:q} 2>{log:q}"


rule page:
    """Write report.html."""
    input:
        [getattr(rules, study).input for study in SETTINGS.chosen_studies],
    output:
        f"{OUTPUT}/report.html",
    log:
        f"{LOGS}/report/page.log",
    localrule: True
    conda:
        ENV
    params:
        settings=lambda wildcards: SETTINGS.shown_settings(),
        code=code_of("page", TEMPLATE, *sorted(CAPTIONS.iterdir())),
    script:
        "../scripts/page.py"


rule plan:
    """Print what the config will cost. Trains nothing."""
    log:
        f"{LOGS}/plan.log",
    localrule: True
    conda:
        ENV
    params:
        text=asking(CELL_JOBS.plan),
    message:
        "Planning"
    shell:
        "echo {params.text:q} | tee {log:q}"


engine.request_cards(CARD_RULES, uses_card)
engine.stop_at_stages(STAGES)


onsuccess:
    print(closing_lines(), end="")


onerror:
    PROGRESS.end()
    print(f"Snakemake's own account is in {' and '.join(log)}.")
    print("Finished cells are saved. Run again to carry on, or add `--config partial=true` to see them now.")
