# From raw points to the margin filter (margin paper, §2.1.1). A job takes several seeds of one problem, and writes
# seedS/pool.npy, proxy.npz or filter.npy for each. Its output is a receipt beside them, so that a failure keeps them.
# Spheres, balls and horizons are drawn where they are used, and have no such jobs.

DATA = f"{OUTPUT}/{{study}}/data/{{problem}}/{{version}}"


rule download:
    """Fetch all of MNIST, for digits other than 0 and 1."""
    output:
        f"{OUTPUT}/downloads/mnist.npz",
    log:
        f"{LOGS}/download.log",
    localrule: True
    conda:
        ENV
    message:
        "Downloading MNIST"
    script:
        "../scripts/download.py"


rule pool:
    """Draw the points, or load, split and oversample them."""
    input:
        asking(DATA_JOBS.inputs, "pool"),
    output:
        f"{DATA}/pool-{{run}}-seeds{{seeds}}.done.json",
    log:
        f"{LOGS}/{{study}}/pool-{{problem}}-{{version}}-{{run}}-seeds{{seeds}}.log",
    priority: 10
    localrule: SETTINGS.partial  # a look submits nothing
    conda:
        ENV
    resources:
        **stage_resources("pool"),
    message:
        "Drawing the points of {wildcards.problem}, seeds {wildcards.seeds}"
    script:
        "../scripts/pool.py"


rule proxy:
    """Train Φ0, whose output stands in for the distance to an unknown boundary."""
    input:
        asking(DATA_JOBS.inputs, "proxy"),
    output:
        f"{DATA}/proxy-{{run}}-seeds{{seeds}}.done.json",
    log:
        f"{LOGS}/{{study}}/proxy-{{problem}}-{{version}}-{{run}}-seeds{{seeds}}.log",
    priority: 10
    localrule: SETTINGS.partial
    conda:
        ENV
    resources:
        **stage_resources("proxy"),
    message:
        "Training Φ0 for {wildcards.problem}, seeds {wildcards.seeds}"
    script:
        "../scripts/proxy.py"


rule filter:
    """Decide up to which γ each point survives."""
    input:
        asking(DATA_JOBS.inputs, "filter"),
    output:
        f"{DATA}/filter-{{run}}-seeds{{seeds}}.done.json",
    log:
        f"{LOGS}/{{study}}/filter-{{problem}}-{{version}}-{{run}}-seeds{{seeds}}.log",
    priority: 10
    localrule: True  # too quick for a queue
    conda:
        ENV
    message:
        "Filtering {wildcards.problem}, seeds {wildcards.seeds}"
    script:
        "../scripts/filter.py"
