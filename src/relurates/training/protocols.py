"""The two protocols: the defaults of `network` and `training` for the margin paper's problems, and for tables."""

from typing import Any, Literal

Protocol = Literal["paper", "table"]

PROTOCOLS: dict[Protocol, dict[str, dict[str, Any]]] = {
    "paper": {"network": {}, "training": {}},
    "table": {
        "network": {"width_scale": 16, "width_exponent": 0},
        "training": {
            "loss": "logistic",
            "learning_rate": 1e-3,
            "penalty": 6,
            "held_out": 1 / 6,
            "patience": 20,
            "min_delta": 1e-4,
            "max_epochs": 2000,
        },
    },
}
