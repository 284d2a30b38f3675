"""The yardstick: kernel ridge regression with its kernel and penalty tuned for each sample."""

import math

import numpy as np
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import Pipeline, make_pipeline

MAX_CENTRES = 1500


def tuned_kernel_ridge(x: np.ndarray, y: np.ndarray, length_scale: float = 1.0) -> Pipeline:
    """The Matérn kernel and the penalty with the least leave-one-out error.

    Nyström's method on 6√n centres keeps the cost at n², and is far finer than the fit's effective dimension.
    """
    centres = min(len(x), MAX_CENTRES, math.ceil(6 * math.sqrt(len(x))))
    models = (
        make_pipeline(
            Nystroem(Matern(length_scale=length_scale, nu=roughness), n_components=centres, random_state=0),
            RidgeCV(np.geomspace(1e-4, 10, 11)),
        ).fit(x, y)
        for roughness in (0.5, 1.5, 2.5)
    )
    return max(models, key=lambda model: model[-1].best_score_)
