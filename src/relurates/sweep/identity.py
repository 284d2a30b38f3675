"""What goes into the hash in a result's path.

Results of format 1 hash every key that existed when the format was fixed, and a name for the first revision of the
code. Both are listed here, and must never change. Any later key is hashed only if it differs from its default, so
adding one leaves every stored result where it is.
"""

from collections.abc import Collection, Sequence
from typing import Any

from relurates.base.digests import digest
from relurates.base.settings import Section
from relurates.sweep.revisions import Part

FIRST_KEYS = {
    "ClassificationProblem": "test_size",
    "GeometricProblem": "train_pool test_pool risk_points",
    "Dataset": "test_fraction smote smote_factor proxy",
    "Proxy": "hidden steps learning_rate band survival",
    "Mnist": "classes",
    "Custom": "radius train_pool test_pool",
    "NetworkLearner": "network training",
    "Architecture": "layers width_scale width_exponent",
    "Optimiser": "learning_rate batch_size patience min_delta max_epochs beta_1 beta_2 epsilon",
    "Training": "loss",
    "LeastSquares": "truncation effort norm_scale",
    "ShallowLearner": "power width_scale",
    "NormConstrainedLearner": "depth width_scale tolerance steps",
    "ConvolutionalLearner": "filter_length depth_scale steps",
}
FIRST_CODE_NAMES = {
    "margin": "7a953c6311",
    "regression": "9296e7fb87",
    "sphere data": "df5fc8c8ff",
    "horizon data": "008760b9e7",
    "mnist data": "dec5fbeea1",
    "custom data": "7965d64474",
}


def hashed_keys(section: Section, exclude: Collection[str] = ()) -> dict[str, Any]:
    """The keys of a section that identify a result, as JSON's values."""
    first = {key for base in type(section).__mro__ for key in FIRST_KEYS.get(base.__name__, "").split()}
    dumped = section.model_dump(mode="json")
    keys = {}
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        is_hashed = name == "kind" or name in first or value != field.get_default(call_default_factory=True)
        if is_hashed and name in dumped and name not in exclude:
            keys[name] = hashed_value(value, dumped[name])
    return keys


def hashed_value(value: Any, dumped: Any) -> Any:
    if isinstance(value, dict) and value.keys() == dumped.keys():
        return {name: hashed_value(inner, dumped[name]) for name, inner in value.items()}
    return hashed_keys(value) if isinstance(value, Section) else dumped


def code_name(subject: str, parts: Sequence[Part]) -> str:
    """A short name for the revisions of the parts that decide a study's cells, or a problem's data."""
    revisions = {part.name: part.revision for part in parts}
    if subject in FIRST_CODE_NAMES and set(revisions.values()) == {1}:
        return FIRST_CODE_NAMES[subject]
    return digest(revisions)
