"""The first half of the GPU benchmark: python benchmarks/gpu_export.py FOLDER

It writes the trainer's own programs as StableHLO, with their inputs and what they give on this CPU. gpu_run.py then
needs only that folder, JAX and NumPy.
"""

import json
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

from relurates.learners.network import NetworkLearner
from relurates.learners.network_cost import GPU_LAUNCH_SECONDS, GPU_PARAMETER_SECONDS, parameter_count
from relurates.networks.dense import Network
from relurates.training import dense, device, losses, program, state, trainer
from relurates.training.settings import Training

# For each name: d, N, the seeds in the stack, and the epochs of one call.
SHAPES = {"narrow": (3, 13, 1, 200), "stacked": (520, 30, 16, 10), "wide": (3, 600, 1, 2)}
SIZE = 512
# Of each output, at most this many entries are kept.
KEPT = 20_000


def member(widths: tuple[int, ...], seed: int) -> state.Member:
    rng = np.random.default_rng(seed)
    x = (rng.integers(0, 4, (SIZE, widths[0])) / 3).astype(np.float32)  # few values, so that the file is small
    start = dense.Start(
        lambda: Network.glorot(widths, np.random.default_rng(seed)), x, x[:, 0] > 0.5, trainer.shuffles(SIZE, rng)
    )
    return dense.as_member(start, np.arange(widths[0]))


def export(folder: Path, name: str, dim: int, width: int, seeds: int, epochs: int) -> dict:
    widths = NetworkLearner().widths(dim, width)
    members = [member(widths, seed) for seed in range(seeds)]
    training = Training(max_epochs=epochs, patience=epochs)
    stack = state.TrainingState(members, losses.objective_for("hinge", classes=2), training, bound=0)
    arguments = stack.arguments(epochs)
    text = program.run_epochs.experimental_get_compiler_ir(*arguments)(stage="stablehlo")
    # JAX's CUDA compiler refuses this one operation from outside StableHLO. A conversion to the same type is a copy.
    (folder / f"{name}.mlir").write_text(text.replace("mhlo.copy", "stablehlo.convert"))

    # The program takes the tensors in this order, and gives the progress and then each variable that it updates.
    inputs = [tensor.numpy() for tensor in tf.nest.flatten(arguments[2:])]
    outputs = [tensor.numpy() for tensor in (*program.run_epochs(*arguments), *stack.every_variable)]
    np.savez_compressed(folder / f"{name}-inputs.npz", *inputs)
    np.savez_compressed(
        folder / f"{name}-outputs.npz", *(array.ravel()[:: 1 + array.size // KEPT] for array in outputs)
    )
    parameters = parameter_count(widths)
    return {
        "widths": widths,
        "seeds": seeds,
        "size": SIZE,
        "steps": epochs * stack.steps_per_epoch,
        "parameters": parameters,
        "planned_gpu_seconds": GPU_LAUNCH_SECONDS + seeds * parameters * GPU_PARAMETER_SECONDS,
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    device.claim(gpu=False, tunes_xla=False)
    programs = {name: export(folder, name, *shape) for name, shape in SHAPES.items()}
    description = {"programs": programs, "kept": KEPT, "gpu_flags": device.GPU_FLAGS}
    (folder / "programs.json").write_text(json.dumps(description, indent=1))
