"""Limits on what jobs use. None of them changes a result beyond round-off."""

from typing import Annotated, Literal

from pydantic import Field

from relurates.base.settings import Count, Positive, Section

Device = Literal["cpu", "gpu", "gpu_only"]


class Resources(Section):
    """Limits on what jobs use. Changing one retrains nothing."""

    device: Device | None = None
    """Where the networks of the margin and curve studies train: `cpu`, `gpu` for those that are faster there, or `gpu_only`. Unset, [`gpu` on a cluster and `cpu` elsewhere](../docs/cluster.md#the-device)."""  # noqa: E501
    memory_gb: Positive | None = None
    """Cells that need more of the host's memory are skipped. Unset, 80% of this machine's, or 80 on a cluster."""
    gpu_memory_gb: Positive | None = None
    """The memory of one card. GPU cells that need more are skipped. Unset, it is `memory_gb`."""
    max_width: Count | None = None
    """Margin cells with a larger N are skipped."""
    job_minutes: Annotated[float, Field(ge=0)] = 240
    """A cluster's jobs are packed to at most this estimated length. 0 gives each cell its own job, on any machine."""
    max_runtime_minutes: Count = 1440
    """No job asks a cluster for more time. A cell that needs more resumes when its job is retried."""
    checkpoint_minutes: Positive = 5
    """Time between checkpoints of a cell."""
    stack: Count | None = None
    """Most seeds that train side by side. Unset, 64 on a GPU, and 1 on a CPU, where more are slower."""
