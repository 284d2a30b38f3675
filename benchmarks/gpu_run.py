"""The second half of the GPU benchmark: python gpu_run.py FOLDER [--default-flags]

It needs only JAX and NumPy. On the device at hand it runs the programs that gpu_export.py wrote, holds their results
against the CPU's, and times a step beside plain JAX and the floor that the memory's bandwidth sets.
"""

import argparse
import json
import os
import sys
import timeit
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import jax
import jax.extend
import jax.numpy as jnp
import numpy as np

BATCH_SIZE = 32
# A step reads the weights for the forward and the backward pass, and reads and writes them and both moments.
BYTES_PER_PARAMETER = 32
# Of how far training moved the weights. Round-off can switch a ReLU, and Adam then moves a weight the other way.
TOLERANCE = 0.02
PROGRESS_FIELDS = 5  # the program's first outputs; the epochs and the loss come first
HEADERS = ["shape", "seeds", "parameters", "deviation", "reruns equal", "trainer µs", "plain JAX µs", "floor µs"]
HEADERS += ["plan's GPU µs", "JAX / trainer", "trainer / floor"]


def best_seconds(work: Callable[[], object]) -> float:
    jax.block_until_ready(work())
    return min(timeit.repeat(lambda: jax.block_until_ready(work()), number=1, repeat=3))


def bandwidth() -> float:
    """Bytes a second, read and written, in an update in place of an array that no cache holds."""
    size = 2**26
    passes = 20
    update = jax.jit(lambda array: jax.lax.fori_loop(0, passes, lambda index, array: array * 0.5 + index, array))
    array = jnp.ones(size, jnp.float32)
    return 8 * size * passes / best_seconds(lambda: update(array))


def load(path: Path) -> list[np.ndarray]:
    with np.load(path) as archive:
        return list(archive.values())


def compiled(text: str, inputs: list[np.ndarray]) -> Callable[[], list[jax.Array]]:
    """The program writes over its variables, so each call gets fresh copies, made on the device."""
    device = jax.devices()[0]
    executable = device.client.compile_and_load(text, [device], jax.extend.backend.get_compile_options(1, 1))
    arrays = [jax.device_put(array, device) for array in inputs]
    return lambda: executable.execute([jnp.array(array) for array in arrays])


def deviation(outputs: list[np.ndarray], inputs: list[np.ndarray], expected: list[np.ndarray], kept: int) -> float:
    """The largest of the loss's relative error, and each layer's error over how far the CPU moved it."""
    outputs, inputs = ([array.ravel()[:: 1 + array.size // kept] for array in own] for own in (outputs, inputs))
    if not np.array_equal(outputs[0], expected[0]):
        return np.inf
    errors = [np.abs(outputs[1] / expected[1] - 1).max()]
    for layer in range((len(outputs) - PROGRESS_FIELDS) // 3):
        ours = outputs[PROGRESS_FIELDS + layer]
        theirs = expected[PROGRESS_FIELDS + layer]
        errors.append(np.linalg.norm(ours - theirs) / np.linalg.norm(theirs - inputs[layer]))
    return float(np.max(errors))


def plain_jax(widths: list[int], seeds: int, size: int, steps: int) -> Callable[[], object]:
    """As many steps of Adam on the same loss, with `jit`, `scan`, `grad` and, for a stack, `vmap`."""

    def loss(layers: list, x: jax.Array, sign: jax.Array) -> jax.Array:
        for weights, bias in layers[:-1]:
            x = jax.nn.relu(x @ weights + bias)
        return jnp.mean(2 * jax.nn.sigmoid(-sign * (x @ layers[-1][0] + layers[-1][1])[:, 0]))

    def train(layers: list, x: jax.Array, sign: jax.Array, batches: jax.Array) -> list:
        def step(adam: tuple, rows: jax.Array) -> tuple:
            layers, mean, square, count = adam
            gradient = jax.grad(loss)(layers, x[rows], sign[rows])
            rate = 1e-5 * jnp.sqrt(1 - 0.999**count) / (1 - 0.9**count)
            mean = jax.tree.map(lambda m, g: m + 0.1 * (g - m), mean, gradient)
            square = jax.tree.map(lambda v, g: v + 0.001 * (g * g - v), square, gradient)
            layers = jax.tree.map(lambda p, m, v: p - rate * m / (jnp.sqrt(v) + 1e-7), layers, mean, square)
            return (layers, mean, square, count + 1), None

        zeros = jax.tree.map(jnp.zeros_like, layers)
        return jax.lax.scan(step, (layers, zeros, zeros, jnp.float32(1)), batches)[0][0]

    rng = np.random.default_rng(0)
    stack = (seeds,) if seeds > 1 else ()
    layers = [
        (rng.standard_normal((*stack, *shape), np.float32) / shape[0] ** 0.5, np.zeros((*stack, shape[1]), np.float32))
        for shape in pairwise(widths)
    ]
    x = rng.random((*stack, size, widths[0]), np.float32)
    batches = rng.integers(size, size=(*stack, steps, BATCH_SIZE), dtype=np.int32)
    arguments = jax.device_put((layers, x, np.sign(x[..., 0] - 0.5), batches))
    run = jax.jit(jax.vmap(train) if stack else train)
    return lambda: run(*arguments)


def measure(folder: Path, name: str, shape: dict, kept: int, bytes_per_second: float) -> list:
    inputs = load(folder / f"{name}-inputs.npz")
    run = compiled((folder / f"{name}.mlir").read_text(), inputs)
    first, second = ([np.asarray(array) for array in run()] for _ in range(2))
    error = deviation(first, inputs, load(folder / f"{name}-outputs.npz"), kept)
    is_repeatable = all(map(np.array_equal, first, second, strict=False))

    ours = best_seconds(run) / shape["steps"]
    theirs = best_seconds(plain_jax(shape["widths"], shape["seeds"], shape["size"], shape["steps"])) / shape["steps"]
    floor = BYTES_PER_PARAMETER * shape["parameters"] * shape["seeds"] / bytes_per_second
    times = [f"{1e6 * seconds:,.1f}" for seconds in (ours, theirs, floor, shape["planned_gpu_seconds"])]
    ratios = [f"{theirs / ours:.2f}", f"{ours / floor:.1f}"]
    return [name, shape["seeds"], f"{shape['parameters']:,}", error, is_repeatable, *times, *ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--default-flags", action="store_true", help="leave out the trainer's XLA flags for a GPU")
    options = parser.parse_args()
    description = json.loads((options.folder / "programs.json").read_text())
    if not options.default_flags:  # XLA reads them when JAX first looks for a device
        os.environ["XLA_FLAGS"] = " ".join([*description["gpu_flags"], os.getenv("XLA_FLAGS", "")])
    jax.config.update("jax_enable_x64", True)  # the trainer sums its losses in float64
    jax.config.update("jax_default_matmul_precision", "float32")

    bytes_per_second = bandwidth()
    print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}, {bytes_per_second / 1e9:,.0f} GB/s\n")
    print(f"| {' | '.join(HEADERS)} |\n|{' --- |' * len(HEADERS)}")
    wrong = []
    for name, shape in description["programs"].items():
        row = measure(options.folder, name, shape, description["kept"], bytes_per_second)
        if not row[3] <= TOLERANCE:
            wrong.append(name)
        print(f"| {' | '.join(f'{value:.1e}' if isinstance(value, float) else str(value) for value in row)} |")
    if wrong:
        sys.exit(f"These differ from the CPU's results by more than {TOLERANCE:.0%}: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
