"""What the command and the Python call ask of the curve study, as its section of a config."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from relurates.base.errors import faults_under
from relurates.curves.scale import Scale
from relurates.measures.measure import Measure
from relurates.studies.curve.study import Curve

STUDY_KEYS = Curve.model_fields.keys() - {"problems"}


def section_for(name: str, keys: Mapping[str, Any]) -> dict[str, Any]:
    """`keys` are those of one table and of the study, and `target`: a list of scores in the measure's own direction."""
    keys = {key: value for key, value in keys.items() if value is not None}
    if targets := keys.pop("target", None):
        measure = Measure.kinds().get(str(keys.get("measure")))
        scale = measure.scale if measure else Scale("risk")
        with faults_under("curve", "target_risks"):
            keys["target_risks"] = [float(f"{scale.target_risk(target):.15g}") for target in targets]
    table = {key: value for key, value in keys.items() if key not in STUDY_KEYS}
    return {"problems": {name: table}} | {key: value for key, value in keys.items() if key in STUDY_KEYS}


def file_stem(path: Path) -> str:
    """`adult.train` for adult.train.csv and for adult.train.csv.gz."""
    return Path(re.sub(r"(?i)\.(gz|bz2|xz|zip)$", "", path.name)).stem


def problem_name(path: Path) -> str:
    """The file's name, as far as a name in the config may be."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", file_stem(path)).strip("_-")[:50] or "table"
