# The margin study's tables and figures.

PREPARED = [path for source in SOURCES.values() for seed in range(source.problem.seeds) for path in source.files(seed)]
GRID = {name: [source.folder, source.problem.gammas, source.problem.seeds] for name, source in SOURCES.items()}
EXPONENTS_RECIPE = recipe("margin_exponents", "margin_exponents.py", list(GRID.items()))
RATES_RECIPE = recipe("margin_rates", "margin_rates.py", settings.margin.target_risks)
FIGURES_RECIPE = recipe("margin_figures", "margin_figures.py")


rule margin_cells:
    """Gather the cells' result files."""
    input:
        lambda w: trained("margin"),
        cells_recipe("margin"),
    output:
        cells=table("margin", "cells.csv"),
        environments=f"{RESULTS}/margin/environments.csv",
    log:
        f"{LOGS}/margin/cells.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=cells_recipe("margin"),
        cells=lambda w: untracked(sweep("margin").cells),
    message:
        "Gathering the margin cells"
    script:
        "../scripts/margin_cells.py"


rule margin_exponents:
    """Measure the margin that the filtered data really has."""
    input:
        PREPARED,
        EXPONENTS_RECIPE,
    output:
        margins=table("margin", "margins.csv"),
        mass=f"{RESULTS}/margin/margin_mass.csv",
    log:
        f"{LOGS}/margin/exponents.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=EXPONENTS_RECIPE,
        sources=lambda w: untracked(SOURCES.values()),
    message:
        "Measuring the margin exponents"
    script:
        "../scripts/margin_exponents.py"


rule margin_rates:
    """Fit each curve's slope, and the sample sizes that follow from it."""
    input:
        RATES_RECIPE,
        cells=rules.margin_cells.output.cells,
        margins=rules.margin_exponents.output.margins,
    output:
        rates=table("margin", "rates.csv"),
        sizes=table("margin", "sample_sizes.csv"),
        backtest=table("margin", "backtest.csv"),
    log:
        f"{LOGS}/margin/rates.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=RATES_RECIPE,
        target_risks=settings.margin.target_risks,
    message:
        "Fitting the margin rates"
    script:
        "../scripts/margin_rates.py"


rule margin_figures:
    """Figure 7, and the mass near the boundary."""
    input:
        FIGURES_RECIPE,
        cells=rules.margin_cells.output.cells,
        rates=rules.margin_rates.output.rates,
        mass=rules.margin_exponents.output.mass,
    output:
        figure("margin", "fig7_risk", "fig7_risk", "rates"),
        figure("margin", "fig7_test_error", "fig7_test_error", "rates"),
        figure("margin", "margin_mass", "margin_mass", "rates"),
        figure("margin", "variants", "variants", "rates") if len(settings.margin.variants) > 1 else [],
    log:
        f"{LOGS}/margin/figures.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=FIGURES_RECIPE,
    message:
        "Drawing the margin rates"
    script:
        "../scripts/margin_figures.py"


DATA_FIGURES = [(f"{name}_{source.name}", name) for source in SOURCES.values() for name in source.figures]
DATA_FIGURES_RECIPE = recipe("data_figures", "data_figures.py", GRID)


rule data_figures:
    """Figures 1 to 6: each problem's points before and after the filter, for the first seed."""
    input:
        [path for source in SOURCES.values() for path in source.files(0)],
        [f"{source.seed_folder(0)}/proxy.npz" for source in SOURCES.values() if isinstance(source.problem, Dataset)],
        DATA_FIGURES_RECIPE,
    output:
        [path for name, caption in DATA_FIGURES for path in figure("margin", name, caption, "data")],
    log:
        f"{LOGS}/margin/data_figures.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=DATA_FIGURES_RECIPE,
        sources=lambda w: untracked(SOURCES.values()),
    message:
        "Drawing the data"
    script:
        "../scripts/data_figures.py"


rule margin:
    input:
        rules.margin_figures.output,
        rules.margin_rates.output,
        rules.margin_cells.output,
        rules.margin_exponents.output,
        rules.data_figures.output,
        cells_recipe("margin"),
        EXPONENTS_RECIPE,
        RATES_RECIPE,
        FIGURES_RECIPE,
        DATA_FIGURES_RECIPE,
    message:
        "The margin study is up to date"
