"""Time one Adam step of the workflow's trainer and of JAX for several shapes, beside the arithmetic floor."""

import timeit
from itertools import pairwise

import jax_trainer
import numpy as np
import psutil
from common import CORES, multiply_rate
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from relurates.learners.network import NetworkLearner
from relurates.learners.network_cost import parameter_count
from relurates.networks.dense import Network
from relurates.training import dense, device, losses, trainer
from relurates.training.settings import Training

SHAPES = [(3, 5), (3, 13), (3, 23), (50, 9), (50, 33), (50, 64), (200, 130), (784, 9), (784, 60), (3, 370)]
SIZE, REPEATS = 2048, 3


def product_seconds(widths: tuple[int, ...]) -> float:
    """The time of one step's own matrix products in BLAS, with no activation, loss or update."""
    layers = [[np.ones(shape, "f4") for shape in ((b, a), (a, 32), (b, 32), (b, a))] for a, b in pairwise(widths)]

    def products() -> None:
        for index, (matrix, inputs, errors, gradient) in enumerate(layers):
            np.matmul(matrix, inputs)
            np.matmul(errors, inputs.T, out=gradient)
            if index:
                np.matmul(matrix.T, errors)

    return min(timeit.repeat(products, number=10, repeat=10)) / 10


def measure(dim: int, width: int, rate: float) -> list:
    widths, rng = NetworkLearner().widths(dim, width), np.random.default_rng(0)
    epochs = max(2, min(300, 10**6 // parameter_count(widths)))
    protocol, x = Training(max_epochs=epochs, patience=epochs), rng.random((SIZE, dim), np.float32)
    y, start = x[:, 0] > 0.5, Network.glorot(widths, rng)

    def ours() -> float:
        sample = dense.Start(
            lambda: Network.glorot(widths, np.random.default_rng(0)), x, y, trainer.shuffles(SIZE, rng)
        )
        return next(dense.fit_networks([sample], losses.objective_for("hinge", 2), protocol))[1].seconds

    def theirs(seeds: int) -> float:
        data = [np.stack([array] * seeds) for array in (x, y)]
        return jax_trainer.train([start] * seeds, *data, [trainer.shuffles(SIZE, rng)] * seeds, protocol)[2] / seeds

    times = np.min([(ours(), theirs(1), theirs(3)) for _ in range(REPEATS)], axis=0) * 1e6 / (epochs * SIZE // 32)
    floor = 6 * 32 * parameter_count(widths) / rate * 1e6
    return [dim, width, *times, 1e6 * product_seconds(widths), floor, times[0] / times[1:].min(), times[0] / floor]


if __name__ == "__main__":
    psutil.Process().cpu_affinity(CORES[:1])  # before JAX starts its threads
    threadpool_limits(1)
    device.claim(gpu=False)
    rate = multiply_rate()
    headers = [
        "d",
        "N",
        "workflow µs",
        "JAX µs",
        "JAX µs, vmap of 3",
        "products µs",
        "floor µs",
        "workflow / JAX",
        "workflow / floor",
    ]
    formats = [".0f"] * 7 + [".2f", ".1f"]
    print(tabulate([measure(*shape, rate) for shape in SHAPES], headers, "github", floatfmt=formats))
    print(f"\nThe floor is 6·32 operations a parameter at {rate / 1e9:.0f} GFLOP/s.")
