# The ReLU^k paper's constructions: build them, and measure their sup errors.

PARTS = ["smoothing", "compression", "holder", "deep", "cnn"]
PART_RECIPES = {
    part: recipe(f"approximation_{part}", "approximation_part.py", settings.approximation.used_by(part))
    for part in PARTS
}
APPROXIMATION_RATES_RECIPE = recipe("approximation_rates", "approximation_rates.py")
APPROXIMATION_FIGURES_RECIPE = recipe("approximation_figures", "approximation_figures.py")
APPROXIMATION_FIGURES = [
    "error_vs_norm",
    "error_vs_degree",
    "norm_vs_degree",
    "variation_error_vs_width",
    "holder_error_vs_width",
    "deep_error_vs_width",
    "cnn_error_vs_depth",
]


rule approximation_part:
    """Measure one theorem's construction."""
    input:
        lambda w: PART_RECIPES[w.part](w),
    output:
        f"{RESULTS}/approximation/parts/{{part}}.csv",
    log:
        f"{LOGS}/approximation/{{part}}.log",
    conda:
        ENV
    params:
        recipe=lambda w: PART_RECIPES[w.part](w),
        settings=lambda w: settings.approximation,
    message:
        "Measuring the approximation part {wildcards.part}"
    script:
        "../scripts/approximation_part.py"


rule approximation_rates:
    """Gather the parts and fit their slopes."""
    input:
        APPROXIMATION_RATES_RECIPE,
        parts=expand(rules.approximation_part.output, part=PARTS),
    output:
        cells=table("approximation", "cells.csv"),
        rates=table("approximation", "rates.csv"),
    log:
        f"{LOGS}/approximation/rates.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=APPROXIMATION_RATES_RECIPE,
    message:
        "Fitting the approximation rates"
    script:
        "../scripts/approximation_rates.py"


rule approximation_figures:
    """Draw each claim."""
    input:
        APPROXIMATION_FIGURES_RECIPE,
        cells=rules.approximation_rates.output.cells,
    output:
        [path for name in APPROXIMATION_FIGURES for path in figure("approximation", name, name, "rates")],
    log:
        f"{LOGS}/approximation/figures.log",
    localrule: True
    conda:
        ENV
    params:
        recipe=APPROXIMATION_FIGURES_RECIPE,
    message:
        "Drawing the approximation rates"
    script:
        "../scripts/approximation_figures.py"


rule approximation:
    input:
        rules.approximation_figures.output,
        rules.approximation_rates.output,
        *PART_RECIPES.values(),
        APPROXIMATION_RATES_RECIPE,
        APPROXIMATION_FIGURES_RECIPE,
    message:
        "The approximation study is up to date"
