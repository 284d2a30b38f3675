"""Limits on what jobs use. None of them changes a result beyond round-off."""

from relurates.base.settings import Count, Positive, Section


class Resources(Section):
    """Limits on what jobs use. Changing one retrains nothing."""

    memory_gb: Positive | None = None
    """Cells that need more are skipped. Unset, 80% of this machine's memory, or 80 on a cluster."""
    max_width: Count | None = None
    """Margin cells with a larger N are skipped."""
    job_minutes: Positive = 240
    """Cells are packed into jobs of at most this estimated length. A longer cell gets its own job."""
    max_runtime_minutes: Count = 1440
    """No job asks a cluster for more time. A cell that needs more resumes when its job is retried."""
    checkpoint_minutes: Positive = 5
    """Time between checkpoints of a cell."""
    stack: Count | None = None
    """Most seeds that train side by side. Unset, 64 on a GPU, and 1 on a CPU, where more are slower."""
