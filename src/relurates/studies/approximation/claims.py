"""What the ReLU^k paper claims of each construction: the curves that a target gives, and their slopes."""

from typing import Any

from relurates.theory import slopes

Curve = dict[str, Any]

CURVE = ["claim", "method", "target", "dim", "k", "alpha"]
# The columns of cells.csv that each claim relates, as (size, measured value).
CLAIMS = {
    "error_vs_norm": ("norm", "error"),
    "error_vs_degree": ("degree", "error"),
    "norm_vs_degree": ("degree", "norm"),
    "norm_vs_log_degree": ("log_degree", "norm"),
    "variation_error_vs_width": ("width", "error"),
    "holder_error_vs_width": ("width", "error"),
    "deep_error_vs_width": ("width", "error"),
    "deep_error_vs_norm": ("norm", "error"),
    "cnn_error_vs_depth": ("depth", "error"),
}


def curves(part: str, dim: int, power: int, alpha: float | None) -> list[Curve]:
    """An `alpha` of None is a target of variation norm 1."""

    def curve(claim: str, theory: float, method: str = "construction") -> Curve:
        return {"claim": claim, "method": method, "target": "holder" if alpha else "variation", "theory": theory}

    by_width = slopes.width_slope(dim, alpha, power)
    match part:
        case "smoothing":
            assert alpha is not None
            return [curve(claim, theory) for claim, theory in smoothing_claims(dim, power, alpha).items()]
        case "compression":
            return [curve("variation_error_vs_width", by_width), curve("variation_error_vs_width", -0.5, "sampling")]
        case "holder":
            return [curve("holder_error_vs_width", by_width)]
        case "deep":
            by_norm = [curve("deep_error_vs_norm", slopes.holder_norm_slope(dim, alpha))] if alpha else []
            return [curve("deep_error_vs_width", by_width), *by_norm]
    return [curve("cnn_error_vs_depth", by_width)]


def smoothing_claims(dim: int, power: int, alpha: float) -> dict[str, float]:
    """Theorem 2.1. Error against norm is a power law only below the critical α; the other claims hold for all."""
    critical = slopes.critical_smoothness(dim, power)
    claims = {"error_vs_degree": -alpha}
    if alpha == critical:
        claims["norm_vs_log_degree"] = 0.5
    else:
        claims["norm_vs_degree"] = max(0, critical - alpha)
    if alpha < critical:
        claims["error_vs_norm"] = slopes.holder_norm_slope(dim, alpha, power)
    return claims
