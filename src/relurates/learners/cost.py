"""What a cell is expected to take."""

from dataclasses import dataclass

from relurates.problems.problem import Workload

# A process before its first cell: with TensorFlow and XLA's compiler, and without.
TRAINER_PROCESS_BYTES = 880 * 10**6
PLAIN_PROCESS_BYTES = 300 * 10**6
# Unmeasured: what CUDA's libraries add to a process, on the host and on the card.
CUDA_HOST_BYTES = 3 * 10**9
CUDA_CARD_BYTES = 10**9


@dataclass(frozen=True, kw_only=True)
class GpuCost:
    """What each cell of a stack takes on a GPU."""

    seconds: float  # its share of a card that is kept busy
    latency: float = 0  # seconds that the card needs however small the network is; a stack pays them once
    card_memory: int
    host_memory: int


@dataclass(frozen=True, kw_only=True)
class Cost:
    """Estimates that pack cells into jobs and size the jobs' requests. Memory is in bytes."""

    memory: int  # for each cell of a stack, on a CPU
    shared_memory: int = 0  # once for a stack, on either device: the data in hand and the test points
    process: int = PLAIN_PROCESS_BYTES
    cpu_seconds: float
    compile_seconds: float = 0
    gpu: GpuCost | None = None  # None if it cannot use a card
    width: int = 0  # a network's N, for resources.max_width
    parameters: int = 0


def unknown_cost(workload: Workload, is_keras: bool = False) -> Cost:
    """A guess for a user's own learner, on the large side. A job that needs more is tried again with more.

    A Keras model is taken to gain from a card, since it may be of any size.
    """
    values = workload.size * workload.dim
    seconds = 0.2 + 2e-6 * values + 1e-7 * workload.test_points * workload.dim
    memory = 64 * values
    shared = workload.pool_bytes + 500 * 10**6
    if not is_keras:
        return Cost(memory=memory, shared_memory=shared, cpu_seconds=seconds)
    gpu = GpuCost(seconds=3 + seconds, card_memory=0, host_memory=memory)
    return Cost(
        memory=memory, shared_memory=shared, cpu_seconds=3 + 5 * seconds, process=TRAINER_PROCESS_BYTES, gpu=gpu
    )
