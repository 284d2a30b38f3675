"""The least risk with which any estimator can learn a random sum of spline bumps. docs/regression.md derives it."""

import numpy as np
from scipy import linalg, sparse

from relurates.functions.spline_bumps import FISHER_INFORMATION, SplineBumps

BLOCK = 4096


def bayes_risk_bound(prior: SplineBumps, x: np.ndarray, fresh: np.ndarray, noise: float) -> float:
    """No estimator that sees noisy values at `x` (n, d) has a lower expected squared error at `fresh` (m, d).

    By van Trees' inequality, this is the posterior variance that Gaussian coefficients of the same Fisher information
    would leave. The best linear estimator's risk is at most `VARIANCE`·`FISHER_INFORMATION` = 1.058 times as large.
    """
    gram = kernel(prior, x, x)
    gram[np.diag_indices(len(x))] += FISHER_INFORMATION * noise**2
    factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True)
    total = 0.0
    for start in range(0, len(fresh), BLOCK):
        points = fresh[start : start + BLOCK]
        prior_squares = sum(np.sum(level.heights**2) for level in prior.covering(points))
        explained = linalg.solve_triangular(factor, kernel(prior, points, x).T, lower=True, overwrite_b=True)
        total += prior_squares - np.einsum("ij,ij->", explained, explained)
    return float(total / len(fresh) / FISHER_INFORMATION)


def kernel(prior: SplineBumps, x: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Σ φ(x)·φ(x′) over all bumps φ, of shape (n, m) for points (n, d) and (m, d)."""
    total = np.zeros((len(x), len(other)))
    for names, heights in prior.covering(np.vstack([x, other])):
        bumps, columns = np.unique(names.ravel(), return_inverse=True)
        starts = np.arange(0, names.size + 1, prior.overlap)
        features = sparse.csr_array((heights.ravel(), columns, starts))
        left = features[: len(x)]
        right = features[len(x) :]
        if len(bumps) < 20 * prior.overlap:  # so coarse that many pairs of points share a bump
            total += left.toarray() @ right.toarray().T
        else:
            shared = (left @ right.T).tocoo()
            total[shared.coords] += shared.data
    return total
