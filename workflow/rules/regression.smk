# Excess risk against n, for three classes of networks (ReLU^k paper, §4 and Table 1.1).

REGRESSION = SETTINGS.regression


rule fit:
    """Fit and test a batch of the unfinished cells: one estimator for each (target, d, n, seed)."""
    input:
        batch_inputs("regression"),
    output:
        f"{OUTPUT}/regression/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/regression/fit-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("regression")
    resources:
        **cell_resources("regression"),
    params:
        study="regression",
        cells=batch_title("regression"),
    message:
        "Fitting {params.cells}"
    script:
        "../scripts/train.py"


rule fit_cell:
    """The same for one cell."""
    input:
        cell_inputs("regression"),
    output:
        f"{RESULTS}/regression/cells/{{problem}}/{{version}}/{{cell}}.json",
    log:
        f"{LOGS}/regression/cells/{{problem}}/{{version}}/{{cell}}.log",
    conda:
        ENV
    resources:
        **cell_resources("regression"),
    params:
        study="regression",
    message:
        "Fitting {wildcards.problem} {wildcards.cell}"
    script:
        "../scripts/train_cell.py"


rule regression_floors:
    """Bound every estimator's risk from below, on each sample of the `bumps` targets."""
    output:
        f"{OUTPUT}/regression/floors.csv",
    log:
        f"{LOGS}/regression/regression_floors.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("regression_floors"),
    script:
        "../scripts/regression_floors.py"


rule regression_cells:
    """Gather the cells' result files."""
    input:
        finished_cells("regression"),
        floors=f"{OUTPUT}/regression/floors.csv" if REGRESSION.has_floors else [],
    output:
        tables("regression", "cells.csv", "bias_variance.csv"),
        f"{OUTPUT}/regression/yardsticks.csv",
        f"{OUTPUT}/regression/environments.csv",
    log:
        f"{LOGS}/regression/regression_cells.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("regression_cells"),
        missing=missing_cells("regression"),
    script:
        "../scripts/regression_cells.py"


rule regression_rates:
    """Average, compare and forecast the curves, and fit their slopes."""
    input:
        cells=f"{OUTPUT}/regression/cells.csv",
        yardsticks=f"{OUTPUT}/regression/yardsticks.csv",
        bias_variance=f"{OUTPUT}/regression/bias_variance.csv",
    output:
        tables("regression", "rates.csv", "curves.csv", "comparisons.csv"),
        tables("regression", "forecasts.csv", "sample_sizes.csv", "backtest.csv"),
    log:
        f"{LOGS}/regression/regression_rates.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("regression_rates"),
        theories=lambda wildcards: REGRESSION.theories(RUN.cells["regression"]),
    script:
        "../scripts/regression_rates.py"


rule regression_figures:
    """Draw the risks beside the theory's slopes, and their bias and variance."""
    input:
        cells=f"{OUTPUT}/regression/cells.csv",
        rates=f"{OUTPUT}/regression/rates.csv",
        bias_variance=f"{OUTPUT}/regression/bias_variance.csv",
    output:
        figures("regression", "risk_vs_n", "bias_variance"),
        figures("regression", "generalisation_gap") if "norm_constrained" in REGRESSION.models else [],
    log:
        f"{LOGS}/regression/regression_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("regression_figures"),
        style=STYLE,
    script:
        "../scripts/regression_figures.py"


rule regression_curves_figure:
    """Draw the learning curves, with their forecasts."""
    input:
        cells=f"{OUTPUT}/regression/cells.csv",
        yardsticks=f"{OUTPUT}/regression/yardsticks.csv",
    output:
        figures("regression", "learning_curves"),
    log:
        f"{LOGS}/regression/regression_curves_figure.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("regression_curves_figure"),
        style=STYLE,
        titles=lambda wildcards: REGRESSION.titles(RUN.cells["regression"]),
    script:
        "../scripts/regression_curves_figure.py"


rule table_1_1:
    """Write the ReLU^k paper's table of rates, with measured slopes."""
    input:
        regression=f"{OUTPUT}/regression/rates.csv",
        approximation=if_wanted("approximation", "rates.csv"),
    output:
        tables("regression", "table_1_1.md", "table_1_1.tex"),
    log:
        f"{LOGS}/regression/table_1_1.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["regression"],
        code=code_of("table_1_1"),
        approximation=if_wanted("approximation", "rates.csv"),
    script:
        "../scripts/table_1_1.py"


rule regression:
    """How fast does the risk of each regression estimator fall with the sample size?"""
    input:
        rules.regression_cells.output,
        rules.regression_rates.output,
        rules.regression_figures.output,
        rules.regression_curves_figure.output,
        rules.table_1_1.output,
