# Nonparametric regression with three classes of networks (ReLU^k paper, §4).

REGRESSION_RATES_RECIPE = recipe("regression_rates", "regression_rates.py")
REGRESSION_FIGURES_RECIPE = recipe("regression_figures", "regression_figures.py")
TABLE_RECIPE = recipe("table_1_1", "table_1_1.py")
REGRESSION_FIGURES = ["risk_vs_n", "bias_variance"]
if "norm_constrained" in settings.regression.models:
    REGRESSION_FIGURES.append("generalisation_gap")


rule fit:
    """Fit a batch of unfinished cells in one process. Each gets its own result file."""
    output:
        f"{RESULTS}/regression/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/regression/fit-{{batch}}.log",
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: sweep("regression").batch(w.batch).memory_request(attempt),
        runtime=lambda w, attempt: sweep("regression").batch(w.batch).runtime_request(attempt),
    params:
        batch=lambda w: sweep("regression").batch(w.batch),
        order=lambda w: sweep("regression").order(w.batch),
    message:
        "Fitting {params.batch}"
    script:
        "../scripts/fit.py"


rule fit_cell:
    """Fit one cell that was asked for by its path."""
    output:
        f"{RESULTS}/regression/cells/{{cell}}.json",
    log:
        f"{LOGS}/regression/cells/{{cell}}.log",
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: single("regression", w.cell).memory_request(attempt),
        runtime=lambda w, attempt: single("regression", w.cell).runtime_request(attempt),
    params:
        batch=lambda w: single("regression", w.cell),
    message:
        "Fitting {params.batch}"
    script:
        "../scripts/fit.py"


rule regression_cells:
    """Gather the cells' result files, and split the risk into bias and variance."""
    input:
        lambda w: trained("regression"),
        cells_recipe("regression"),
    output:
        cells=table("regression", "cells.csv"),
        parts=table("regression", "bias_variance.csv"),
        environments=f"{RESULTS}/regression/environments.csv",
    log:
        f"{LOGS}/regression/cells.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=cells_recipe("regression"),
        cells=lambda w: untracked(sweep("regression").cells),
    message:
        "Gathering the regression cells"
    script:
        "../scripts/regression_cells.py"


rule regression_rates:
    """Fit each curve's slope."""
    input:
        REGRESSION_RATES_RECIPE,
        cells=rules.regression_cells.output.cells,
        parts=rules.regression_cells.output.parts,
    output:
        table("regression", "rates.csv"),
    log:
        f"{LOGS}/regression/rates.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=REGRESSION_RATES_RECIPE,
    message:
        "Fitting the regression rates"
    script:
        "../scripts/regression_rates.py"


rule regression_figures:
    """Draw the risks, their parts and the generalisation gaps."""
    input:
        REGRESSION_FIGURES_RECIPE,
        cells=rules.regression_cells.output.cells,
        rates=rules.regression_rates.output[0],
        parts=rules.regression_cells.output.parts,
    output:
        [path for name in REGRESSION_FIGURES for path in figure("regression", name, name, "rates")],
    log:
        f"{LOGS}/regression/figures.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=REGRESSION_FIGURES_RECIPE,
    message:
        "Drawing the regression rates"
    script:
        "../scripts/regression_figures.py"


rule table_1_1:
    """The paper's table of rates, with measured slopes."""
    input:
        TABLE_RECIPE,
        approximation=rules.approximation_rates.output.rates,
        regression=rules.regression_rates.output[0],
    output:
        markdown=table("regression", "table_1_1.md"),
        latex=table("regression", "table_1_1.tex"),
    log:
        f"{LOGS}/regression/table_1_1.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=TABLE_RECIPE,
    message:
        "Writing Table 1.1"
    script:
        "../scripts/table_1_1.py"


rule regression:
    input:
        rules.regression_figures.output,
        rules.regression_rates.output,
        rules.regression_cells.output,
        rules.table_1_1.output,
        *PART_RECIPES.values(),
        APPROXIMATION_RATES_RECIPE,
        cells_recipe("regression"),
        REGRESSION_RATES_RECIPE,
        REGRESSION_FIGURES_RECIPE,
        TABLE_RECIPE,
    message:
        "The regression study is up to date"
