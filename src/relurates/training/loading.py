"""Starting TensorFlow in a job."""

import importlib
import sys
from functools import cache

from relurates.base.imports import importing


@cache
def start_trainer(gpu: bool, stack_size: int) -> str:
    """Import TensorFlow, set it up for one GPU or one CPU core, and return the device's name.

    TensorFlow imports Keras and JAX if it can, which takes longer than most cells train, and it needs neither.
    They are hidden during the import, so this is for the workflow's own processes only.
    """
    hidden = {"keras", "jax"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        with importing():
            importlib.import_module("tensorflow")
    finally:
        for name in hidden:
            del sys.modules[name]

    from relurates.training.device import claim

    # Loading all of the trainer now lets a job check its code once, before it trains.
    for module in ("dense", "losses"):
        importlib.import_module(f"relurates.training.{module}")
    return claim(gpu, tunes_xla=stack_size == 1)
