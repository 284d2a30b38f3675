# A measure against n on your own tables. The rule `pool` of data.smk splits and encodes them.


rule learn:
    """Fit and test a batch of the unfinished cells: one learner for each (table, n, seed)."""
    input:
        batch_inputs("curve"),
    output:
        f"{OUTPUT}/curve/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/curve/learn-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("curve")
    resources:
        **cell_resources("curve"),
    params:
        study="curve",
        cells=batch_title("curve"),
    message:
        "Fitting {params.cells}"
    script:
        "../scripts/train.py"


rule learn_cpu:
    """The same for the cells that are faster on a CPU, while `learn` has a GPU."""
    input:
        batch_inputs("curve"),
    output:
        f"{OUTPUT}/curve/batches/{{batch}}.cpu.done.json",
    log:
        f"{LOGS}/curve/learn-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("curve")
    resources:
        **cell_resources("curve"),
    params:
        study="curve",
        cells=batch_title("curve"),
    message:
        "Fitting {params.cells}"
    script:
        "../scripts/train.py"


rule learn_cell:
    """The same for one cell."""
    input:
        cell_inputs("curve"),
    output:
        f"{RESULTS}/curve/cells/{{problem}}/{{version}}/{{cell}}.json",
    log:
        f"{LOGS}/curve/cells/{{problem}}/{{version}}/{{cell}}.log",
    conda:
        ENV
    resources:
        **cell_resources("curve"),
    params:
        study="curve",
    message:
        "Fitting {wildcards.problem} {wildcards.cell}"
    script:
        "../scripts/train_cell.py"


rule curve_cells:
    """Gather the cells' result files."""
    input:
        finished_cells("curve"),
    output:
        tables("curve", "cells.csv"),
        f"{OUTPUT}/curve/yardsticks.csv",
        f"{OUTPUT}/curve/environments.csv",
        descriptions("curve"),
    log:
        f"{LOGS}/curve/curve_cells.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["curve"],
        code=code_of("curve_cells"),
        missing=missing_cells("curve"),
    script:
        "../scripts/curve_cells.py"


rule curve_rates:
    """Average, compare and forecast the curves, and fit their slopes."""
    input:
        cells=f"{OUTPUT}/curve/cells.csv",
        yardsticks=f"{OUTPUT}/curve/yardsticks.csv",
    output:
        tables("curve", "rates.csv", "curves.csv", "comparisons.csv"),
        tables("curve", "forecasts.csv", "sample_sizes.csv", "backtest.csv"),
    log:
        f"{LOGS}/curve/curve_rates.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["curve"],
        code=code_of("curve_rates"),
    script:
        "../scripts/curve_rates.py"


rule curve_figures:
    """Draw the learning curves, with their forecasts."""
    input:
        **{Path(path).stem: path for path in descriptions("curve")},
        cells=f"{OUTPUT}/curve/cells.csv",
        yardsticks=f"{OUTPUT}/curve/yardsticks.csv",
    output:
        figures("curve", "learning_curves"),
    log:
        f"{LOGS}/curve/curve_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["curve"],
        code=code_of("curve_figures"),
        style=STYLE,
    script:
        "../scripts/curve_figures.py"


rule curve:
    """How does each learner do with more data?"""
    input:
        rules.curve_cells.output,
        rules.curve_rates.output,
        rules.curve_figures.output,
