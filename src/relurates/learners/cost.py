"""What a cell is expected to take."""

from dataclasses import dataclass

from relurates.problems.problem import Workload

# A process before its first cell: with TensorFlow and XLA's compiler, and without.
TRAINER_PROCESS_BYTES = 780 * 10**6
PLAIN_PROCESS_BYTES = 300 * 10**6


@dataclass(frozen=True, kw_only=True)
class Cost:
    """Estimates that pack cells into jobs and size the jobs' requests."""

    memory: int  # bytes, on top of `process`
    cpu_seconds: float
    gpu_seconds: float | None = None  # its share of a full card; None if it runs on the CPU in any case
    gpu_latency: float = 0  # seconds that a GPU needs however small the network; a stack pays them once
    compile_seconds: float = 0
    process: int = PLAIN_PROCESS_BYTES
    width: int = 0  # a network's N, for resources.max_width
    parameters: int = 0

    @property
    def needs(self) -> dict[str, int]:
        """The arguments of `Machine.refusal`."""
        return {"memory": self.process + self.memory, "width": self.width}


def unknown_cost(workload: Workload, is_keras: bool = False) -> Cost:
    """A guess for a user's own learner, on the large side. A job that needs more is tried again with more."""
    values = workload.size * workload.dim
    seconds = 0.2 + 2e-6 * values + 1e-7 * workload.test_points * workload.dim
    memory = 64 * values + workload.pool_bytes + 500 * 10**6
    if is_keras:
        return Cost(memory=memory, cpu_seconds=3 + 5 * seconds, process=TRAINER_PROCESS_BYTES)
    return Cost(memory=memory, cpu_seconds=seconds)
