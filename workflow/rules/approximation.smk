# Sup errors of the explicit shallow, deep and convolutional networks (ReLU^k paper, §2, Corollaries 4.5 and 4.9).


rule approximate:
    """Compute a batch of the unfinished cells: each is one random target, approximated at every size."""
    input:
        batch_inputs("approximation"),
    output:
        f"{OUTPUT}/approximation/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/approximation/approximate-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("approximation")
    resources:
        **cell_resources("approximation"),
    params:
        study="approximation",
        cells=batch_title("approximation"),
    message:
        "Approximating {params.cells}"
    script:
        "../scripts/train.py"


rule approximate_cell:
    """The same for one cell."""
    input:
        cell_inputs("approximation"),
    output:
        f"{RESULTS}/approximation/cells/{{problem}}/{{version}}/{{cell}}.json",
    log:
        f"{LOGS}/approximation/cells/{{problem}}/{{version}}/{{cell}}.log",
    conda:
        ENV
    resources:
        **cell_resources("approximation"),
    params:
        study="approximation",
    message:
        "Approximating {wildcards.problem} {wildcards.cell}"
    script:
        "../scripts/train_cell.py"


rule approximation_cells:
    """Gather the cells' result files."""
    input:
        finished_cells("approximation"),
    output:
        tables("approximation", "cells.csv"),
        f"{OUTPUT}/approximation/environments.csv",
    log:
        f"{LOGS}/approximation/approximation_cells.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["approximation"],
        code=code_of("approximation_cells"),
        missing=missing_cells("approximation"),
    script:
        "../scripts/approximation_cells.py"


rule approximation_rates:
    """Fit each curve's slope."""
    input:
        cells=f"{OUTPUT}/approximation/cells.csv",
    output:
        tables("approximation", "rates.csv"),
    log:
        f"{LOGS}/approximation/approximation_rates.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["approximation"],
        code=code_of("approximation_rates"),
    script:
        "../scripts/approximation_rates.py"


rule approximation_figures:
    """Draw the errors and norms against the degree of smoothing."""
    input:
        cells=f"{OUTPUT}/approximation/cells.csv",
    output:
        figures("approximation", "error_vs_norm", "error_vs_degree", "norm_vs_degree"),
    log:
        f"{LOGS}/approximation/approximation_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["approximation"],
        code=code_of("approximation_figures"),
        style=STYLE,
    script:
        "../scripts/approximation_figures.py"


rule approximation_width_figures:
    """Draw the errors against the networks' width and depth."""
    input:
        cells=f"{OUTPUT}/approximation/cells.csv",
    output:
        figures("approximation", "variation_error_vs_width", "holder_error_vs_width"),
        figures("approximation", "deep_error_vs_width", "cnn_error_vs_depth"),
    log:
        f"{LOGS}/approximation/approximation_width_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["approximation"],
        code=code_of("approximation_width_figures"),
        style=STYLE,
    script:
        "../scripts/approximation_width_figures.py"


rule approximation:
    """How fast does the sup error of the explicit ReLU^k, deep and convolutional networks fall?"""
    input:
        rules.approximation_cells.output,
        rules.approximation_rates.output,
        rules.approximation_figures.output,
        rules.approximation_width_figures.output,
