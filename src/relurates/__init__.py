"""How fast does a ReLU network's error fall, and does that match the theory?

docs/api.md describes these names. They load on first use, because every job of the workflow imports this package.
"""

import importlib
from typing import Any

_MODULES = {
    "errors": ["InputError"],
    "tables": ["load_results"],
    "rates": ["fit_rate"],
    "sample_size": ["needed_size"],
    "margin_exponent": ["estimate_margin"],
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
_HOME = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
