# Theorem 2 of the margin paper: build the classifier, and measure its error against its width.

CONSTRUCTION_RECIPE = recipe("construction_cells", "construction_cells.py", settings.construction.model_dump())
CONSTRUCTION_FIGURES_RECIPE = recipe("construction_figures", "construction_figures.py")


rule construction_cells:
    """Measure the error for each d, γ, N and seed, and fit the slopes."""
    input:
        CONSTRUCTION_RECIPE,
    output:
        cells=table("construction", "cells.csv"),
        rates=table("construction", "rates.csv"),
    log:
        f"{LOGS}/construction/cells.log",
    conda:
        ENV
    params:
        recipe=CONSTRUCTION_RECIPE,
        settings=lambda w: settings.construction,
    message:
        "Measuring Theorem 2's classifier"
    script:
        "../scripts/construction_cells.py"


rule construction_figures:
    """Draw the errors beside the bound."""
    input:
        CONSTRUCTION_FIGURES_RECIPE,
        cells=rules.construction_cells.output.cells,
    output:
        figure("construction", "error_vs_width", "error_vs_width", "rates"),
    log:
        f"{LOGS}/construction/figures.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=CONSTRUCTION_FIGURES_RECIPE,
    message:
        "Drawing the construction rates"
    script:
        "../scripts/construction_figures.py"


rule construction:
    input:
        rules.construction_figures.output,
        rules.construction_cells.output,
        CONSTRUCTION_RECIPE,
        CONSTRUCTION_FIGURES_RECIPE,
    message:
        "The construction study is up to date"
