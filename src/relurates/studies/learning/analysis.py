"""What turning a study's cells into curves needs to know of its config."""

from dataclasses import dataclass, field

from relurates.curves.scale import Scale


@dataclass(frozen=True, kw_only=True)
class Analysis:
    scale: Scale  # of the problems that name no measure of their own
    # The share of its rows that each data set tests on.
    test_fractions: dict[str, float] = field(default_factory=dict)
    # The problems whose cells of one seed share their data.
    correlated: list[str] = field(default_factory=list)
    target_risks: list[float] | None = None
    budget: int | None = None
    label_cost: float | None = None
