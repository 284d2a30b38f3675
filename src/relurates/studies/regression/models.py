"""The names of the regression study's estimators, and their sections of the config."""

from typing import Annotated

from pydantic import AfterValidator, Field

from relurates.base.settings import Axis, Count, Fraction, Positive, Section, Whole
from relurates.theory import limits

MODELS = ("cnn", "kernel_ridge", "norm_constrained", "shallow")


def known_model(name: str) -> str:
    if name not in MODELS:
        raise ValueError(f"should be one of {', '.join(MODELS)}; other learners are `variants`")
    return name


Model = Annotated[str, AfterValidator(known_model)]


def form_name(model: str, layers: int | None, power: int) -> str:
    return model + (f"_L{layers}" if (layers or 1) > 1 else "") + (f"_k{power}" if power > 1 else "")


class Shallow(Section):
    """Theorem 4.2 and Remark 4.3."""

    powers: Axis[Annotated[Whole, Field(ge=1, le=limits.MAX_POWER)]] = [1]
    """Powers k of the activation."""
    width_scale: Positive = 2.0
    """The constant in N_n."""
    norm_scale: Positive = 2.0
    """The constant in M_n."""
    variation_width_scale: Positive = 0.75
    """The constant in N_n for a target of variation norm 1."""
    variation_norm: Annotated[float, Field(ge=1)] = 1.0
    """M_n for such a target."""

    def scales(self, smoothness: float | None) -> dict[str, float]:
        if smoothness is None:
            return {"width_scale": self.variation_width_scale, "norm_scale": self.variation_norm}
        return {"width_scale": self.width_scale, "norm_scale": self.norm_scale}


class NormConstrained(Section):
    """Theorem 4.7."""

    depths: Axis[Annotated[Whole, Field(ge=1, le=16)]] = [1]
    """Hidden layers L."""
    width_scale: Positive = 8.0
    """The constant in the least W_n, for L > 1. At depth 1 the width is unlimited."""
    norm_scale: Positive = 3.0
    """The constant in M_n. The theorem needs at least √(d+1) for a target of variation norm 1."""
    tolerance: Fraction = 0.01
    """A fit of depth 1 is certified if its duality gap is at most this share of its loss."""
    steps: Count = 2000
    """Steps of the trainer, for L > 1."""


class Cnn(Section):
    """Theorem 4.10."""

    filter_length: Annotated[Whole, Field(ge=2, le=64)] = 2
    """The paper's s: a filter has s + 1 taps."""
    depth_scale: Positive = 3.0
    """The constant in L_n."""
    norm_scale: Positive = 1.5
    """The constant in the norm bound of the shallow fit that the CNN starts from."""
    steps: Annotated[Whole, Field(ge=0)] = 10
    """Gradients spent on refining the CNN."""
