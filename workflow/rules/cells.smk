# Compute each study's cells: `train` for the margin study, `fit` for regression, `learn` for curve,
# `construct` and `approximate`.
# A cell's file is no output of its batch, since Snakemake deletes a failed job's outputs.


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
        task=asking(CELL_JOBS.assign_task),
    message:
        "Packing {params.task}"
    script:
        "../scripts/job.py"


for study in RUN.studies.values():
    for name, description, output, log in cell_rules(study):

        rule:
            name:
                name
            input:
                asking(cell_inputs, study.name),
            output:
                output,
            log:
                log,
            priority: asking(CELL_JOBS.priority, study.name)
            conda:
                ENV
            resources:
                **batch_resources(study),
            params:
                task=asking(CELL_JOBS.task, study.name),
            message:
                "{params.task}"
            script:
                "../scripts/job.py"

        engine.describe(name, description)
