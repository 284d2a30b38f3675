# Classification risk against n, by margin exponent γ (margin paper, §2.1.2). Its data comes from data.smk.
# A batch's cells are no outputs of its rule, since Snakemake deletes a failed job's outputs.

from relurates.studies.margin.contents import Contents

MARGIN = Contents(RUN.sources("margin"), SETTINGS.margin)
DATA_FIGURES = figures("margin", *MARGIN.data_figures, section="data")


rule margin_exponents:
    """State what is known of each distribution, and measure the margin that it really has."""
    input:
        prepared_data([f"{OUTPUT}/margin/margins.csv"]),
    output:
        tables("margin", "margins.csv"),
        f"{OUTPUT}/margin/margin_mass.csv",
    log:
        f"{LOGS}/margin/margin_exponents.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin/margins.csv"],
        code=code_of("margin_exponents"),
    script:
        "../scripts/margin_exponents.py"


rule data_figures:
    """Draw Figures 1 to 6: each problem's points before and after the filter, for the first seed."""
    input:
        prepared_data(DATA_FIGURES, seeds=1),
    output:
        DATA_FIGURES,
    log:
        f"{LOGS}/margin/data_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin/margins.csv"],
        code=code_of("data_figures"),
        style=STYLE,
    script:
        "../scripts/data_figures.py"


rule train:
    """Train and test a batch of the unfinished cells: one learner for each (d, γ, n, seed)."""
    input:
        batch_inputs("margin"),
    output:
        f"{OUTPUT}/margin/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/margin/train-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("margin")
    resources:
        **cell_resources("margin"),
    params:
        study="margin",
        cells=batch_title("margin"),
    message:
        "Training {params.cells}"
    script:
        "../scripts/train.py"


rule train_cpu:
    """The same for the cells that are faster on a CPU, while `train` has a GPU."""
    input:
        batch_inputs("margin"),
    output:
        f"{OUTPUT}/margin/batches/{{batch}}.cpu.done.json",
    log:
        f"{LOGS}/margin/train-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("margin")
    resources:
        **cell_resources("margin"),
    params:
        study="margin",
        cells=batch_title("margin"),
    message:
        "Training {params.cells}"
    script:
        "../scripts/train.py"


rule train_cell:
    """The same for one cell: if it is asked for, or under `resources.job_minutes: 0`."""
    input:
        cell_inputs("margin"),
    output:
        f"{RESULTS}/margin/cells/{{problem}}/{{version}}/gamma{{gamma}}_n{{n}}_seed{{seed}}.json",
    log:
        f"{LOGS}/margin/cells/{{problem}}/{{version}}/gamma{{gamma}}_n{{n}}_seed{{seed}}.log",
    conda:
        ENV
    resources:
        **cell_resources("margin"),
    params:
        study="margin",
    message:
        "Training {wildcards.problem} γ={wildcards.gamma} n={wildcards.n} seed={wildcards.seed}"
    script:
        "../scripts/train_cell.py"


rule margin_cells:
    """Gather the cells' result files."""
    input:
        finished_cells("margin"),
        margins=f"{OUTPUT}/margin/margins.csv",
    output:
        tables("margin", "cells.csv"),
        f"{OUTPUT}/margin/yardsticks.csv",
        f"{OUTPUT}/margin/environments.csv",
        descriptions("margin") if MARGIN.has_table else [],
    log:
        f"{LOGS}/margin/margin_cells.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin"],
        code=code_of("margin_cells"),
        missing=missing_cells("margin"),
        data_sets=MARGIN.data_sets,
    script:
        "../scripts/margin_cells.py"


rule margin_rates:
    """Average, compare and forecast the curves, and fit their slopes."""
    input:
        cells=f"{OUTPUT}/margin/cells.csv",
        yardsticks=f"{OUTPUT}/margin/yardsticks.csv",
        margins=f"{OUTPUT}/margin/margins.csv",
    output:
        tables("margin", "rates.csv", "rates.tex", "curves.csv", "comparisons.csv"),
        tables("margin", "forecasts.csv", "sample_sizes.csv", "backtest.csv"),
    log:
        f"{LOGS}/margin/margin_rates.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin"],
        code=code_of("margin_rates"),
    script:
        "../scripts/margin_rates.py"


rule margin_figures:
    """Draw Figure 7, the lower bounds, the slopes, and the mass near the boundary."""
    input:
        cells=f"{OUTPUT}/margin/cells.csv",
        curves=f"{OUTPUT}/margin/curves.csv",
        rates=f"{OUTPUT}/margin/rates.csv",
        margin_mass=f"{OUTPUT}/margin/margin_mass.csv",
    output:
        figures("margin", *MARGIN.figures),
    log:
        f"{LOGS}/margin/margin_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin"],
        code=code_of("margin_figures"),
        style=STYLE,
        families=MARGIN.families,
        against_gamma=MARGIN.against_gamma,
        against_dim=MARGIN.against_dim,
        has_lower_bound=MARGIN.has_lower_bound,
        has_data_figures=bool(MARGIN.data_figures),
    script:
        "../scripts/margin_figures.py"


rule margin_curves_figure:
    """Draw the learning curves, with their forecasts."""
    input:
        cells=f"{OUTPUT}/margin/cells.csv",
        yardsticks=f"{OUTPUT}/margin/yardsticks.csv",
    output:
        figures("margin", "learning_curves"),
    log:
        f"{LOGS}/margin/margin_curves_figure.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["margin"],
        code=code_of("margin_curves_figure"),
        style=STYLE,
    script:
        "../scripts/margin_curves_figure.py"


rule margin:
    """How fast does a trained classifier's risk fall with the sample size, at each margin exponent γ?"""
    input:
        rules.margin_exponents.output,
        rules.margin_cells.output,
        rules.margin_rates.output,
        # The report leads with the first figure.
        rules.margin_curves_figure.output if MARGIN.has_table else [],
        rules.margin_figures.output,
        rules.margin_curves_figure.output,
        rules.data_figures.output,
