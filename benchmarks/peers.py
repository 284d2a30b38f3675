"""One process of a peer's sweep: peers.py PEER CONFIG RESULTS ORDER

ORDER is a JSON file with the process's `core`, the data that it is to `prepare`, and its `stacks` of numbered cells.
The peer has the workflow's samples, starts and evaluation. Its rows replace the file.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from common import grid, read_config

from relurates.base.seeding import generator
from relurates.networks.dense import Network
from relurates.problems.population import FilteredPopulation
from relurates.problems.risk import count_errors, weighted_risk
from relurates.problems.stages import write_stage
from relurates.sweep.learning import LearningCell
from relurates.sweep.packing import grouped
from relurates.training.settings import Training


def prepare(cell: LearningCell) -> None:
    """Spend the time of making a seed's data. Φ0 is a gift from the workflow, so that all train on the same points."""
    source = cell.source
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for stage, name in source.problem.stage_files.items():
            if stage == "proxy":
                (folder / name).symlink_to(source.stage_file(stage, cell.seed))
            else:
                write_stage(stage, source.problem, source.files, folder, cell.seed, folder / name)


def batch_orders(cell: LearningCell) -> Iterator[np.ndarray]:
    """The workflow's own."""
    rng = generator("order", cell.gamma, cell.size, cell.seed)
    while True:
        yield rng.permutation(cell.size)


def with_jax(cells: list[LearningCell], starts: list[Network], samples: list[tuple]) -> tuple:
    import jax_trainer

    x, y = map(np.stack, zip(*samples, strict=True))
    return jax_trainer.train(starts, x, y, list(map(batch_orders, cells)), cells[0].learner.training)


def with_plain_jax(cell: LearningCell, start: Network, x: np.ndarray, y: np.ndarray) -> tuple:
    import jax_plain

    return jax_plain.train(start, x, y, batch_orders(cell), cell.learner.training)


def with_keras(start: Network, x: np.ndarray, y: np.ndarray, protocol: Training, tuned: bool) -> tuple:
    import keras
    import tensorflow as tf

    keras.utils.set_random_seed(0)
    model = start.to_keras("sigmoid")
    adam = keras.optimizers.Adam(**protocol.model_dump(include={"learning_rate", "beta_1", "beta_2", "epsilon"}))
    # All the whole batches of an epoch go in one call.
    options = {"jit_compile": True, "steps_per_execution": max(1, len(y) // protocol.batch_size)} if tuned else {}
    model.compile(adam, lambda y, p: keras.ops.relu(1 - (2 * y - 1) * (2 * p - 1)), **options)
    stop = keras.callbacks.EarlyStopping("loss", min_delta=protocol.min_delta, patience=protocol.patience)
    # Given arrays, the pinned Keras repeats one order in every epoch. Its loss is then smoother, and it stops later.
    rows = tf.data.Dataset.from_tensor_slices((x, y[:, None].astype("f4")))
    batches = rows.shuffle(len(y)).batch(protocol.batch_size)
    started = time.perf_counter()
    history = model.fit(batches, epochs=protocol.max_epochs, verbose=0, callbacks=[stop], shuffle=False).history
    weights = model.get_weights()
    return [Network(weights[::2], weights[1::2])], [len(history["loss"])], time.perf_counter() - started


def least_operations(network: Network, x: np.ndarray) -> int:
    """The multiplications and additions that one point needs in a step. Dead inputs need none, and x no gradient."""
    first, *others = network.weights
    return 4 * int(x.any(axis=0).sum()) * first.shape[1] + 6 * sum(matrix.size for matrix in others)


def train(peer: str, cells: list[LearningCell], populations: dict[tuple, FilteredPopulation]) -> list[tuple]:
    learner = cells[0].learner
    widths = learner.widths(cells[0].source.dim, cells[0].cost.width)
    starts = [Network.glorot(widths, generator("start", cell.gamma, cell.size, cell.seed)) for cell in cells]
    samples = [(drawn.x, drawn.y) for drawn in (populations[cell.test_set].sample(cell.size) for cell in cells)]
    if peer == "jax":
        networks, epochs, seconds = with_jax(cells, starts, samples)
    elif peer == "jax_plain":
        networks, epochs, seconds = with_plain_jax(cells[0], starts[0], *samples[0])
    else:
        networks, epochs, seconds = with_keras(starts[0], *samples[0], learner.training, tuned=peer == "keras_tuned")
    return [
        (network, {"epochs": own, "seconds": seconds / len(cells), "operations": least_operations(network, x)})
        for network, own, (x, _) in zip(networks, epochs, samples, strict=True)
    ]


def test(network: Network, points: FilteredPopulation, size: int) -> dict[str, float]:
    started = time.perf_counter()
    count_errors(network, points.test_set(size))
    counted = time.perf_counter()
    risk = weighted_risk(network, points.weighted_set(size))["risk"]
    return {"risk": risk, "counting": counted - started, "weighting": time.perf_counter() - counted}


def main(peer: str, config: str, results: str, order: str) -> None:
    work = json.loads(Path(order).read_text())
    psutil.Process().cpu_affinity([work["core"]])
    cells = grid(read_config(Path(config), Path(results)))
    for number in work["prepare"]:
        prepare(cells[number])
    # As in the workflow, each seed's filter is drawn once, and so is each test set.
    numbers = sorted((number for stack in work["stacks"] for number in stack), key=lambda n: cells[n].test_set)
    groups = grouped(numbers, lambda number: cells[number].test_set)
    firsts = [cells[group[0]] for group in groups]
    populations = {cell.test_set: cell.source.population(cell.seed, cell.gamma) for cell in firsts}

    trained = {}
    for stack in work["stacks"]:
        trained |= zip(stack, train(peer, [cells[number] for number in stack], populations), strict=True)
    rows = []
    for group, first in zip(groups, firsts, strict=True):
        points = populations.pop(first.test_set)
        for number in group:
            network, row = trained[number]
            rows.append(row | {"cell": number} | test(network, points, cells[number].size))
    Path(order).write_text(json.dumps(rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
