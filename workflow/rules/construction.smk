# The explicit classifier with three hidden layers (margin paper, Theorem 2).


rule construct:
    """Build and test a batch of the unfinished cells: each is one seed's networks of every width."""
    input:
        batch_inputs("construction"),
    output:
        f"{OUTPUT}/construction/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/construction/construct-{{batch}}.log",
    priority: 5
    conda:
        ENV
    threads: batch_threads("construction")
    resources:
        **cell_resources("construction"),
    params:
        study="construction",
        cells=batch_title("construction"),
    message:
        "Constructing {params.cells}"
    script:
        "../scripts/train.py"


rule construct_cell:
    """The same for one cell."""
    input:
        cell_inputs("construction"),
    output:
        f"{RESULTS}/construction/cells/{{problem}}/{{version}}/{{cell}}.json",
    log:
        f"{LOGS}/construction/cells/{{problem}}/{{version}}/{{cell}}.log",
    conda:
        ENV
    resources:
        **cell_resources("construction"),
    params:
        study="construction",
    message:
        "Constructing {wildcards.problem} {wildcards.cell}"
    script:
        "../scripts/train_cell.py"


rule construction_cells:
    """Gather the cells' result files."""
    input:
        finished_cells("construction"),
    output:
        tables("construction", "cells.csv"),
        f"{OUTPUT}/construction/environments.csv",
    log:
        f"{LOGS}/construction/construction_cells.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["construction"],
        code=code_of("construction_cells"),
        missing=missing_cells("construction"),
    script:
        "../scripts/construction_cells.py"


rule construction_rates:
    """Fit each curve's slope."""
    input:
        cells=f"{OUTPUT}/construction/cells.csv",
    output:
        tables("construction", "rates.csv"),
    log:
        f"{LOGS}/construction/construction_rates.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["construction"],
        code=code_of("construction_rates"),
    script:
        "../scripts/construction_rates.py"


rule construction_figures:
    """Draw the errors beside the theory's slopes."""
    input:
        cells=f"{OUTPUT}/construction/cells.csv",
    output:
        figures("construction", "error_vs_width"),
    log:
        f"{LOGS}/construction/construction_figures.log",
    localrule: True
    conda:
        ENV
    params:
        version=RUN.versions["construction"],
        code=code_of("construction_figures"),
        style=STYLE,
    script:
        "../scripts/construction_figures.py"


rule construction:
    """How fast does the error of the explicit three-layer classifier fall with its width?"""
    input:
        rules.construction_cells.output,
        rules.construction_rates.output,
        rules.construction_figures.output,
