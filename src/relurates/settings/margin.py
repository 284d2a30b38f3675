"""The margin study."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from relurates.settings.base import Axis, Fraction, Name, Section, as_list
from relurates.settings.problems import AnyProblem
from relurates.settings.training import Architecture, Training


class Variant(Section):
    """A way to train, as changes to the study's own `network` and `training`."""

    network: Architecture = Architecture()
    """Keys that differ from `margin.network`."""
    training: Training = Training()
    """Keys that differ from `margin.training`."""


class Margin(Section):
    """Classification risk against n, by margin exponent."""

    problems: dict[Name, AnyProblem] = {}
    """The problems by name."""
    run: Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)]
    """The problems to run. It is a list because a later config file merges mappings but replaces lists."""
    network: Architecture = Architecture()
    """The network's shape."""
    training: Training = Training()
    """The training protocol."""
    variants: dict[Name, Variant] = {}
    """Ways to train that are compared on the same samples, by name. `{}` is the study's own way."""
    keep_models: bool = False
    """Also save each network as a `.keras` file with a probability output."""
    target_risks: Axis[Fraction] = [1e-2, 1e-3, 1e-4]
    """Risks for which the needed sample size is estimated."""

    @field_validator("run")
    @classmethod
    def name_problems(cls, run: list[str], info: ValidationInfo) -> list[str]:
        known = info.data.get("problems", run)
        for name in run:
            if name not in known:
                raise ValueError(f"`{name}` is not one of margin.problems ({', '.join(known)})")
        return list(dict.fromkeys(run))

    @field_validator("variants")
    @classmethod
    def inherit(cls, variants: dict[str, Variant], info: ValidationInfo) -> dict[str, Variant]:
        """Fill each variant's unset keys from the study's own."""

        def merged(variant: Variant, key: str) -> Any:
            own = getattr(variant, key)
            return info.data.get(key, own).model_copy(update=own.model_dump(exclude_unset=True))

        return {
            name: Variant(network=merged(variant, "network"), training=merged(variant, "training"))
            for name, variant in (variants or {"default": Variant()}).items()
        }
