# What surrounds the studies: the plan, and the start and end of a run.

from relurates.studies.plan import plan


rule plan:
    """Print what the config will cost. Trains nothing."""
    log:
        f"{LOGS}/plan.log",
    localrule: True
    conda:
        ENV
    params:
        text=lambda w: plan({study: sweep(study) for study in settings.studies if study in GRIDS}),
    message:
        "Planning"
    shell:
        "echo {params.text:q} | tee {log:q}"


rule recipe:
    """Replace a rule's recipe file; `recipe` in common.smk says why there is one."""
    output:
        f"{RESULTS}/.recipes/{{name}}/{{version}}",
    log:
        f"{LOGS}/recipes/{{name}}-{{version}}.log",
    priority: 3
    localrule: True
    conda:
        ENV
    message:
        "Noting the code and settings of {wildcards.name}"
    shell:
        '(rm -f -- "$(dirname -- {output:q})"/* && touch -- {output:q}) 2>{log:q}'


onstart:
    for study, rule in TRAINING_RULES.items():
        if any(job.rule.name == rule for job in workflow.dag.needrun_jobs()):
            sweep(study).publish()
    if workflow.local_exec:
        fit_to_this_machine()


onsuccess:
    from relurates.summary import closing_summary

    print(closing_summary(RESULTS, {str(path) for job in workflow.dag.jobs for path in job.output}), end="")


onerror:
    print("Finished cells are saved. Run again to carry on, or add `--config partial=true` to see them now.")
