# Train and test a network for each (problem, γ, n, seed) (margin paper, §2.1.2).


rule train:
    """Train a batch of unfinished cells in one process. Each gets its own result file."""
    input:
        lambda w: sweep("margin").batch(w.batch).inputs,
    output:
        f"{RESULTS}/margin/batches/{{batch}}.done.json",
    log:
        f"{LOGS}/margin/train-{{batch}}.log",
    priority: 1
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: sweep("margin").batch(w.batch).memory_request(attempt),
        runtime=lambda w, attempt: sweep("margin").batch(w.batch).runtime_request(attempt),
    params:
        batch=lambda w: sweep("margin").batch(w.batch),
        order=lambda w: sweep("margin").order(w.batch),
    message:
        "Training {params.batch}"
    script:
        "../scripts/train.py"


rule train_cell:
    """Train one cell that was asked for by its path."""
    input:
        lambda w: ancient(single("margin", w.cell).inputs),
    output:
        f"{RESULTS}/margin/cells/{{cell}}.json",
    log:
        f"{LOGS}/margin/cells/{{cell}}.log",
    conda:
        ENV
    resources:
        mem_mb=lambda w, attempt: single("margin", w.cell).memory_request(attempt),
        runtime=lambda w, attempt: single("margin", w.cell).runtime_request(attempt),
    params:
        batch=lambda w: single("margin", w.cell),
    message:
        "Training {params.batch}"
    script:
        "../scripts/train.py"
