"""How fast does a ReLU network's error fall, and does that match the theory?

docs/api.md describes these names. They load on first use, because every job of the workflow imports this package.
"""

import importlib
from typing import Any

__version__ = "0.2.0"

_MODULES = {
    "base.errors": ["InputError"],
    "base.locations": ["SNAKEFILE"],
    "studies.curve.call": ["learning_curve"],
    "report.curves": ["Curves"],
    "stored.loading": ["load_cells", "load_results"],
    "stored.notebook": ["open_cell"],
    "data.tabular.api": ["load_table"],
    "data.encoders.keras_encoder": ["model_inputs"],
    "curves.rate": ["fit_rate"],
    "curves.one_curve": ["forecast", "needed_size"],
    "curves.margin_exponent": ["estimate_margin"],
    "networks.dense": ["Network"],
    "networks.shallow": ["ShallowNetwork", "kappa"],
    "constructions.classifier": ["Piece", "build_classifier", "sphere_cover"],
    "constructions.bounds": ["Hypotheses", "entropy_bound"],
    "constructions.harmonics": ["activation_coefficients"],
    "constructions.smoothing": ["approximate", "smooth"],
    "constructions.compression": ["compress", "sample_neurons"],
    "constructions.convolution": ["compile_cnn"],
    "estimators.regressors": ["ConvolutionalRegressor", "NormConstrainedRegressor", "ShallowRegressor"],
}
_HOMES = {name: f"{__name__}.{module}" for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
