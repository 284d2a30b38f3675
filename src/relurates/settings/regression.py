"""The regression study."""

from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from relurates import schedules
from relurates.constructions import limits
from relurates.settings.base import Axis, Count, Fraction, Positive, Section

Model = Literal["shallow", "norm_constrained", "cnn", "kernel_ridge"]


class Shallow(Section):
    """Theorem 4.2 and Remark 4.3."""

    powers: Axis[Annotated[int, Field(ge=1, le=limits.MAX_POWER)]] = [1]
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

    depths: Axis[Annotated[int, Field(ge=1, le=16)]] = [1]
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

    filter_length: Annotated[int, Field(ge=2, le=64)] = 2
    """The paper's s: a filter has s + 1 taps."""
    depth_scale: Positive = 3.0
    """The constant in L_n."""
    norm_scale: Positive = 1.5
    """The constant in the norm bound of the shallow fit that the CNN starts from."""
    steps: Annotated[int, Field(ge=0)] = 10
    """Gradients spent on refining the CNN."""


class Regression(Section):
    """Excess risk against n on the unit ball."""

    models: Axis[Model] = ["shallow", "norm_constrained", "cnn", "kernel_ridge"]
    """The estimators. `kernel_ridge` is the yardstick."""
    targets: Axis[Literal["holder", "variation", "zero"]] = ["holder", "variation"]
    """The target classes. `zero` is a control: h = 0 under the schedules of each α."""
    dims: Axis[Annotated[int, Field(ge=1, le=50)]] = [1, 2]
    """Dimensions d."""
    alphas: Axis[Positive] = [0.5, 1.5]
    """Hölder smoothness α, below (d + 3)/2; for `shallow` alone, below (d + 2k + 1)/2."""
    sizes: Axis[Annotated[int, Field(ge=8, le=2**20)]] = [128, 256, 512, 1024, 2048]
    """Training sizes n."""
    seeds: Annotated[int, Field(ge=1, le=1000)] = 3
    """Samples of each size. Bias and variance need at least 2."""
    target_seed: Annotated[int, Field(ge=0)] = 0
    """Chooses the targets, which all seeds share."""
    noise: Annotated[float, Field(ge=0, le=100)] = 0.1
    """Standard deviation V of the Gaussian noise. Hölder targets have a root mean square of about ½."""
    effort: Positive = 1.0
    """Scales the most work that a fit's search for neurons may take. At 1 it reaches about 800 neurons."""
    truncation: Positive = 2.0
    """The constant in B_n = c·log n."""
    test_size: Annotated[int, Field(ge=1024, le=10**7)] = 4096
    """Fresh points on which the excess risk is measured."""
    shallow: Shallow = Shallow()
    """The shallow estimator."""
    norm_constrained: NormConstrained = NormConstrained()
    """The over-parameterised estimator."""
    cnn: Cnn = Cnn()
    """The convolutional estimator."""

    @property
    def classes(self) -> list[tuple[str, float | None]]:
        """Each target class with its α."""
        return [
            (target, alpha) for target in self.targets for alpha in ([None] if target == "variation" else self.alphas)
        ]

    @model_validator(mode="after")
    def within_the_theorems(self) -> Self:
        size = self.sizes[-1]
        for dim, (_, alpha) in product(self.dims, self.classes):
            for power in self.shallow.powers if "shallow" in self.models else []:
                with limits.for_key("`alphas` and `sizes` for shallow"):
                    width = schedules.shallow(size, dim, alpha, power)[0]
                    schedules.checked_width(self.shallow.scales(alpha)["width_scale"] * width)
            if "norm_constrained" in self.models:
                with limits.for_key("`alphas` and `sizes` for norm_constrained"):
                    width = schedules.norm_constrained(size, dim, alpha)[0]
                    if self.norm_constrained.depths[-1] > 1:
                        schedules.checked_width(self.norm_constrained.width_scale * width)
            if "cnn" in self.models:
                with limits.for_key("`alphas` and `sizes` for cnn"):
                    schedules.cnn_shape(size, dim, alpha, self.cnn.depth_scale, self.cnn.filter_length)
        return self
