# From raw points to the margin filter, for several seeds of a problem at a time (margin paper, §2.1.1).

from relurates.problems.stages import STAGES


rule download:
    """Fetch all of MNIST, for digits other than 0 and 1."""
    output:
        f"{OUTPUT}/downloads/mnist.npz",
    log:
        f"{LOGS}/download.log",
    localrule: True
    conda:
        ENV
    params:
        task=asking(DATA_JOBS.download_task),
    message:
        "Downloading MNIST"
    script:
        "../scripts/job.py"


for stage in STAGES:

    rule:
        name:
            stage
        input:
            asking(DATA_JOBS.inputs, stage),
        output:
            f"{OUTPUT}/{{study}}/data/{{problem}}/{{version}}/{stage}-{{run}}-seeds{{seeds}}.done.json",
        log:
            f"{LOGS}/{{study}}/{stage}-{{problem}}-{{version}}-{{run}}-seeds{{seeds}}.log",
        priority: 10
        # The filter is too quick for a queue, and a look at an unfinished sweep submits nothing.
        localrule: stage == "filter" or SETTINGS.partial
        conda:
            ENV
        resources:
            **stage_resources(stage),
        params:
            task=asking(DATA_JOBS.task, stage),
        message:
            "{params.task}"
        script:
            "../scripts/job.py"

    engine.describe(stage, STAGES[stage].description)
