"""The network's shape and how it is trained."""

import platform
from typing import Annotated, Literal

from pydantic import Field

from relurates.base.settings import Count, Positive, Section, Whole
from relurates.networks.activations import Activation

CPU = f"CPU ({platform.machine()})"  # the name of this device in results

Decay = Annotated[float, Field(ge=0, lt=1)]


class Optimiser(Section):
    """Adam or SGD with early stopping, as in Keras."""

    optimiser: Literal["adam", "sgd"] = "adam"
    """`sgd` is stochastic gradient descent with `momentum`. It needs a larger `learning_rate`, such as 0.01."""
    learning_rate: Positive = 1e-5
    """The step size."""
    schedule: Literal["constant", "cosine"] = "constant"
    """With `cosine`, the step size falls to zero over `max_epochs`."""
    batch_size: Count = 32
    """Points in a step. The last batch of an epoch may be short."""
    patience: Count = 1
    """Stop after this many epochs in a row without improvement."""
    min_delta: Annotated[float, Field(ge=0)] = 1e-7
    """An epoch improves if its mean loss is more than this below the best so far."""
    max_epochs: Annotated[Whole, Field(ge=1, lt=2**31)] = 50_000
    """Stop here in any case."""
    beta_1: Decay = 0.9
    """Decay of Adam's first moment."""
    beta_2: Decay = 0.999
    """Decay of Adam's second moment."""
    epsilon: Positive = 1e-7
    """Added to Adam's denominator."""
    momentum: Decay = 0.9
    """Decay of SGD's velocity."""
    penalty: Annotated[float, Field(ge=0)] = 0.0
    """Half the squared weights, times this over n, is added to the mean loss. An n below 200 counts as 200."""


class Training(Optimiser):
    """The defaults here are the margin paper's. [A table has others](../docs/learners.md#the-network)."""

    loss: Literal["hinge", "logistic", "squared"] = "hinge"
    """The paper's φ, cross-entropy, or the squared error. Regression always uses the last."""
    held_out: Annotated[float, Field(ge=0, le=0.5)] = 0.0
    """Stop by the loss on this share of the sample, then train on all of it for the best number of epochs."""


class Architecture(Section):
    """Hidden widths `layers` × N, with N = ⌈`width_scale` · n^`width_exponent`⌉."""

    layers: Annotated[list[Count], Field(min_length=1, max_length=32)] = [3, 2, 1]
    """Width of each hidden layer in units of N. Its length is the depth."""
    width_scale: Annotated[float, Field(gt=0, le=1e6)] = 1.0
    """Factor in N."""
    width_exponent: Annotated[float, Field(ge=0, le=2)] | None = None
    """Exponent in N; unset, it is the paper's 2/(γ+2). With 0, N is `width_scale` for every n."""
    activation: Activation = "relu"
    """That of the hidden layers, as Keras defines it."""
    standardise: bool | Literal["jointly"] = False
    """Train on inputs with the mean 0 and the variance 1. `jointly` scales them all by one factor, to keep angles."""
    start: Literal["glorot", "sample"] = "glorot"
    """The first weights: Keras's default, or those [fitted to the sample's inputs](../docs/learners.md#the-network)."""
