"""Rough fits to the approximation cells' timings on one core."""

from typing import Any

from relurates.learners.cost import Cost


def estimate(part: str, dim: int, alpha: float | None, arguments: dict[str, Any]) -> Cost:
    return Cost(memory=10**8, cpu_seconds=0.2)
