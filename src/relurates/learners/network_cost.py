"""Estimates of a network's time and memory. docs/performance.md holds them against measurements."""

import math
from itertools import pairwise

from relurates.learners.cost import TRAINER_PROCESS_BYTES, Cost, GpuCost
from relurates.problems.problem import Workload
from relurates.training.settings import Training

# The weights, their gradients and Adam's two moments, in float32.
BYTES_PER_PARAMETER = 16
# Beside a card, the host holds up to three copies of the weights as they pass to and from it.
HOST_BYTES_PER_PARAMETER = 12
# The least that the trainer's buffers of data and batch orders take.
BUFFER_BYTES = 6 * 10**6
# The test set, or chunks of a larger one, and their activations.
EVALUATION_BYTES = 170 * 10**6
# Unmeasured, for one step: a card that streams 40 bytes a parameter at 1.5 TB/s, and its kernel launches.
GPU_PARAMETER_SECONDS = 27e-12
GPU_LAUNCH_SECONDS = 100e-6


def parameter_count(widths: tuple[int, ...]) -> int:
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(widths))


def expected_steps(width: int, workload: Workload, optimiser: Training) -> float:
    """A power law fitted to about 400 cells under the paper's protocol. Single cells scatter by a factor of 1.5."""
    if optimiser.held_out:  # about 60 epochs and the refit, and more of them on a small sample
        return min(1000 + 3 * workload.size, 2 * optimiser.max_epochs * math.ceil(workload.size / optimiser.batch_size))
    epoch = math.ceil(workload.size / optimiser.batch_size)
    if optimiser.patience >= optimiser.max_epochs:
        return optimiser.max_epochs * epoch
    pace = (1e-5 / min(optimiser.learning_rate, 1e-4)) ** 0.7
    steps = 22_000 * width**-0.52 * workload.dim**-0.12 * workload.size**0.33 * pace
    return min(max(steps, 5 * epoch), optimiser.max_epochs * epoch)


def network_cost(widths: tuple[int, ...], width: int, workload: Workload, optimiser: Training) -> Cost:
    """The cost of training and testing a network whose layers have these `widths`, for N = `width`."""
    parameters = parameter_count(widths)
    live_parameters = parameter_count((workload.live_inputs, *widths[1:]))
    batch_size = min(optimiser.batch_size, workload.size)
    steps = expected_steps(width, workload, optimiser)

    cpu_step = 3e-6 + live_parameters * (0.7e-9 + 0.08e-9 * batch_size)
    tested_parameters = workload.test_points * parameters
    drawing = 8e-9 * workload.test_points * workload.dim

    sample_bytes = 16 * workload.dim * workload.size
    activation_bytes = 12 * batch_size * sum(widths)
    training_bytes = BYTES_PER_PARAMETER * parameters + activation_bytes
    gpu = GpuCost(
        seconds=steps * parameters * GPU_PARAMETER_SECONDS + tested_parameters * 0.2e-12 + drawing + 0.05,
        latency=steps * GPU_LAUNCH_SECONDS,
        card_memory=training_bytes + sample_bytes + BUFFER_BYTES,
        host_memory=HOST_BYTES_PER_PARAMETER * parameters + sample_bytes + BUFFER_BYTES,
    )
    return Cost(
        memory=training_bytes + sample_bytes,
        shared_memory=workload.pool_bytes + EVALUATION_BYTES,
        process=TRAINER_PROCESS_BYTES,
        cpu_seconds=steps * cpu_step + tested_parameters * 30e-12 + drawing,
        compile_seconds=1.5 if optimiser.held_out else 0.6,
        gpu=gpu,
        width=width,
        parameters=parameters,
    )
