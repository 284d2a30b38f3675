"""The whole config."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from relurates.base.settings import Section, as_list
from relurates.base.validation import validated
from relurates.plots.settings import Figures
from relurates.studies.approximation.study import Approximation
from relurates.studies.construction.study import Construction
from relurates.studies.curve.study import Curve
from relurates.studies.margin.study import Margin
from relurates.studies.regression.study import Regression
from relurates.studies.study import Study
from relurates.sweep.resources import Resources

StudyName = Literal["margin", "construction", "approximation", "regression", "curve"]
STUDIES: tuple[StudyName, ...] = get_args(StudyName)
NO_TABLES = "the `curve` study needs a table under `curve.problems`"


def plain_folder(path: Path) -> Path:
    if set(str(path)) & set("{}<>"):
        raise ValueError("should not hold { } < or >, which Snakemake reads as placeholders")
    path = path.expanduser()
    if path.exists() and not path.is_dir():
        raise ValueError("should be a folder")
    return path


class Config(Section):
    """The top level."""

    results: Annotated[Path, AfterValidator(plain_folder)] = Path("results")
    """The output folder. `<this folder>` is the one that holds the config file, wherever that is moved."""
    studies: Annotated[list[StudyName], Field(min_length=1), BeforeValidator(as_list)] = Field(list(STUDIES))
    """What the default target builds. `curve` counts only if it has a table."""
    partial: bool = False
    """Train nothing, and [look at the cells that have finished](../docs/reruns.md#looking-at-an-unfinished-sweep)."""
    standalone: bool = False
    """Leave the folder's own `config/config.yaml` unread. `relurates curve` sets this in the config that it writes."""
    resources: Resources = Resources()
    """Limits on memory and time."""
    figures: Figures = Figures()
    """The size of figures and their text."""
    margin: Margin
    """The margin study."""
    construction: Construction = Construction()
    """The construction study."""
    approximation: Approximation = Approximation()
    """The approximation study."""
    regression: Regression = Regression()
    """The regression study."""
    curve: Curve = Curve()
    """The curve study, for your own tables."""

    @model_validator(mode="after")
    def has_something_to_build(self) -> Self:
        if not self.chosen_studies:
            raise ValueError(NO_TABLES)
        return self

    @property
    def chosen_studies(self) -> list[str]:
        return [name for name in dict.fromkeys(self.studies) if name != "curve" or self.curve.problems]

    def study(self, name: str) -> Study:
        return getattr(self, name)

    def shown_settings(self) -> dict[str, Any]:
        general = self.model_dump(mode="json", include={"results", "resources", "figures"})
        return general | {name: self.study(name).shown_settings() for name in self.chosen_studies}


def load_config(values: Mapping[str, Any]) -> Config:
    """Validate a parsed config file. The error names each bad key and says what it allows."""
    return validated(Config, values)
