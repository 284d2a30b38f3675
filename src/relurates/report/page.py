"""The report: one page that holds its own figures and opens offline."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
import pandas as pd
import yaml

from relurates.report.texts import TEMPLATE
from relurates.sweep.store import versions

MAX_TROUBLES = 200


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: bytes

    @property
    def data(self) -> str:
        return base64.b64encode(self.png).decode()


@dataclass(frozen=True, kw_only=True)
class Section:
    """What the page shows of one study, in this order. Its first picture follows the headline."""

    name: str
    incomplete: str = ""
    question: str
    headline: list[str]
    opening: list[str] = field(default_factory=list)
    data_tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    findings: list[str]
    backtest: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame]
    troubles: pd.DataFrame = field(default_factory=pd.DataFrame)  # the cells without a sound result
    pictures: list[Picture] = field(default_factory=list)
    environments: pd.DataFrame = field(default_factory=pd.DataFrame)
    aside: str = ""  # how to read it, for the top of the page
    is_decision: bool = False  # then its cautions stand open, and all its tables are folded


def render(sections: Sequence[Section], settings: Mapping[str, Any]) -> str:
    """Every value is escaped."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.filters |= {"as_shown": as_shown, "shortened": shortened}
    settings_text = yaml.safe_dump(settings, sort_keys=False, default_flow_style=None, allow_unicode=True)
    template = environment.from_string(TEMPLATE.read_text("utf-8"))
    return template.render(studies=sections, settings=settings_text, versions=versions())


def as_shown(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(object).fillna("")


def shortened(troubles: pd.DataFrame) -> pd.DataFrame:
    """A long list ends with a count of the rest."""
    if len(troubles) <= MAX_TROUBLES:
        return troubles
    rest = pd.DataFrame({"reason": [f"and {len(troubles) - MAX_TROUBLES:,} more, in cells.csv"]})
    return pd.concat([troubles[:MAX_TROUBLES].astype(object), rest])
