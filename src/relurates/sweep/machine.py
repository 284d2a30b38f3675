"""What a run may use."""

from dataclasses import dataclass
from typing import Self

import joblib
import psutil

from relurates.sweep.resources import Resources

GB = 10**9


@dataclass(frozen=True)
class Machine:
    """The config's limits, with those that it leaves unset filled in for a laptop or a cluster."""

    limits: Resources
    cluster: bool
    gpu: bool
    workers: int  # jobs that run at once
    memory: int  # bytes for one job on a cluster, and for all jobs together elsewhere

    @classmethod
    def local(cls, limits: Resources, cores: int, gpu: bool = False) -> Self:
        memory = limits.memory_gb * GB if limits.memory_gb else 0.8 * psutil.virtual_memory().total
        workers = 1 if gpu else min(cores, joblib.cpu_count())
        return cls(limits, cluster=False, gpu=gpu, workers=workers, memory=int(memory))

    @classmethod
    def remote(cls, limits: Resources, jobs: int, gpu: bool) -> Self:
        return cls(limits, cluster=True, gpu=gpu, workers=jobs, memory=int((limits.memory_gb or 80) * GB))

    @property
    def stack_size(self) -> int:
        return self.limits.stack or (64 if self.gpu else 1)

    def refusal(self, memory: int, width: int = 0) -> str | None:
        """Why a cell with these needs is skipped, if it is."""
        if memory > self.memory:
            return f"needs {memory / GB:.3g} GB of memory; resources.memory_gb allows {self.memory / GB:.3g}"
        if self.limits.max_width and width > self.limits.max_width:
            return f"N = {width} is above resources.max_width = {self.limits.max_width}"
        return None
