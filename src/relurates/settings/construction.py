"""The construction study."""

from typing import Annotated

from pydantic import Field

from relurates.settings.base import Axis, Section


class Construction(Section):
    """The error of Theorem 2's classifier against its width, on the `horizon` problem."""

    dims: Axis[Annotated[int, Field(ge=2, le=500)]] = [3, 10, 50]
    """Input dimensions d."""
    gammas: Axis[Annotated[float, Field(gt=0, le=20)]] = [0.5, 1, 2, 5]
    """Margin exponents γ."""
    widths: Axis[Annotated[int, Field(ge=1, le=2**17)]] = [256, 512, 1024, 2048, 4096, 8192, 16384]
    """Neurons N of the horizon's approximant."""
    seeds: Annotated[int, Field(ge=1, le=1000)] = 16
    """Random draws of each approximant."""
    points: Annotated[int, Field(ge=100, le=10**5)] = 1024
    """Fresh points x′ over which the error is averaged."""
