"""The protocols: sets of defaults for `network` and `training`."""

from typing import Any, Literal

Protocol = Literal["paper", "thorough", "table"]

PROTOCOLS: dict[Protocol, dict[str, dict[str, Any]]] = {
    "paper": {"network": {}, "training": {}},
    # The paper's widths, trained to fit their sample. It was chosen on pyramids at other γ and seeds than any config's.
    "thorough": {
        "network": {"standardise": "jointly", "start": "sample"},
        "training": {
            "loss": "logistic",
            "learning_rate": 1.5e-3,
            "schedule": "cosine",
            "batch_size": 128,
            "max_epochs": 300,
            "patience": 300,
        },
    },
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
