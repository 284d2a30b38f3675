# From raw points to the margin filter, once for each problem and seed (margin paper, §2.1.1).
# A look at an unfinished sweep submits nothing, so there these rules are local.

DATA = f"{OUTPUT}/{{study}}/data/{{problem}}/{{version}}/seed{{seed}}"
DATA_LOG = f"{LOGS}/{{study}}/{{problem}}-{{version}}-seed{{seed}}"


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


rule pool:
    """Draw the points, or load, split and oversample them."""
    input:
        asking(stage_inputs, "pool"),
    output:
        f"{DATA}/pool.npy",
    log:
        f"{DATA_LOG}-pool.log",
    priority: 10
    localrule: SETTINGS.partial
    conda:
        ENV
    resources:
        **stage_resources(),
    params:
        task=asking(DATA_JOBS.task, "pool"),
    message:
        "Drawing the points of {wildcards.problem}, seed {wildcards.seed}"
    script:
        "../scripts/job.py"


rule proxy:
    """Train Φ0, whose output stands in for the distance to an unknown boundary."""
    input:
        asking(stage_inputs, "proxy"),
    output:
        f"{DATA}/proxy.npz",
    log:
        f"{DATA_LOG}-proxy.log",
    priority: 10
    localrule: SETTINGS.partial
    conda:
        ENV
    resources:
        **stage_resources(),
    params:
        task=asking(DATA_JOBS.task, "proxy"),
    message:
        "Training Φ0 for {wildcards.problem}, seed {wildcards.seed}"
    script:
        "../scripts/job.py"


rule filter:
    """Decide up to which γ each point survives."""
    input:
        asking(stage_inputs, "filter"),
    output:
        f"{DATA}/filter.npy",
    log:
        f"{DATA_LOG}-filter.log",
    priority: 10
    localrule: True
    conda:
        ENV
    resources:
        **local_share(),
    params:
        task=asking(DATA_JOBS.task, "filter"),
    message:
        "Filtering {wildcards.problem}, seed {wildcards.seed}"
    script:
        "../scripts/job.py"
