"""Hide a curve's larger sizes, and hold the forecast from the others against the risk at the largest."""

from typing import Any

import numpy as np

from relurates.curves.forecast import MIN_SIZES
from relurates.curves.outlook import Outlook

BACKTEST_COLUMNS = ["variant", "seen_n", "hidden_n", "hidden_risk", "risk", "risk_low", "risk_high", "width", "covered"]


def last_seen(whole: Outlook) -> float | None:
    """The largest size that is at most an eighth of the last. A short curve keeps its three smallest sizes.

    There is no test if that leaves less than a doubling, or no error.
    """
    sizes = whole.sizes
    if len(sizes) <= MIN_SIZES:
        return None
    seen = max(sizes[MIN_SIZES - 1], sizes[sizes <= sizes[-1] / 7.9].max(initial=0))
    has_errors = whole.means[-1] and whole.means[sizes <= seen].any()
    return float(seen) if has_errors and sizes[-1] >= 1.99 * seen else None


def backtest(seen: Outlook, whole: Outlook) -> dict[str, Any]:
    expected = seen.expected(whole.sizes[-1])
    hidden_risk = whole.means[-1]
    return {
        "seen_n": seen.sizes[-1],
        "hidden_n": whole.sizes[-1],
        "hidden_risk": hidden_risk,
        "risk": expected.estimate,
        "risk_low": expected.low,
        "risk_high": expected.high,
        "width": expected.high / expected.low if expected.low else np.inf,
        "covered": bool(expected.low <= hidden_risk <= expected.high),
    }
