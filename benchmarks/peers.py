"""One process of a peer's sweep: peers.py PEER CONFIG RESULTS CORE OUTPUT CELL...

It trains the numbered cells from the workflow's prepared data, with the same samples and starts, and measures them
with the workflow's own evaluation.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import psutil
from common import grid, read_config

from relurates.networks.dense import Network
from relurates.problems.population import Population
from relurates.seeding import generator
from relurates.settings.training import Training
from relurates.studies.margin.risk import count_errors, weighted_risk
from relurates.studies.margin.width import hidden_widths


def with_jax(start: Network, x: np.ndarray, y: np.ndarray, rng: np.random.Generator, protocol: Training) -> tuple:
    import jax_trainer

    orders = (rng.permutation(len(y)) for _ in iter(int, 1))
    [network], [epochs], seconds = jax_trainer.train([start], x[None], y[None], [orders], protocol)
    return network, epochs, seconds


def with_keras(start: Network, x: np.ndarray, y: np.ndarray, protocol: Training, tuned: bool) -> tuple:
    import keras

    keras.utils.set_random_seed(0)
    model = start.to_keras("sigmoid")
    adam = keras.optimizers.Adam(**protocol.model_dump(include={"learning_rate", "beta_1", "beta_2", "epsilon"}))
    # All the whole batches of an epoch go in one call.
    options = {"jit_compile": True, "steps_per_execution": max(1, len(y) // protocol.batch_size)} if tuned else {}
    model.compile(adam, lambda y, p: keras.ops.relu(1 - (2 * y - 1) * (2 * p - 1)), **options)
    stop = keras.callbacks.EarlyStopping("loss", min_delta=protocol.min_delta, patience=protocol.patience)
    started = time.perf_counter()
    history = model.fit(x, y[:, None].astype("f4"), protocol.batch_size, protocol.max_epochs, 0, [stop]).history
    weights = model.get_weights()
    return Network(weights[::2], weights[1::2]), len(history["loss"]), time.perf_counter() - started


def main(peer: str, config: str, results: str, core: str, output: str, *numbers: str) -> None:
    psutil.Process().cpu_affinity([int(core)])
    cells, rows = grid(read_config(Path(config), Path(results))), []
    for number in map(int, numbers):
        cell = cells[number]
        source, variant, axes = cell.setup.source, cell.setup.variant, (cell.gamma, cell.size, cell.seed)
        population = Population(source.problem, source.seed_folder(cell.seed), cell.seed, cell.gamma)
        x, y = population.training_sample(cell.size)
        widths = (source.dim, *hidden_widths(cell.planned_width, variant.network), 1)
        start = Network.glorot(widths, generator("start", *axes))
        if peer == "jax":
            network, epochs, seconds = with_jax(start, x, y, generator("order", *axes), variant.training)
        else:
            network, epochs, seconds = with_keras(start, x, y, variant.training, tuned=peer == "keras_tuned")
        started = time.perf_counter()
        count_errors(network, population.test_set())
        counted = time.perf_counter()
        risk = weighted_risk(network, population.weighted_set(cell.size))["risk"]
        timings = {"seconds": seconds, "counting": counted - started, "weighting": time.perf_counter() - counted}
        rows.append({"cell": number, "epochs": epochs, "risk": risk} | timings)
    Path(output).write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
