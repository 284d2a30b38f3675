"""Starting TensorFlow in a job."""

import importlib
import os
from functools import cache

from relurates.base.imports import importing


@cache
def start_trainer(gpu: bool, stack_size: int) -> str:
    """Import TensorFlow, set it up for one GPU or one CPU core, and return the device's name."""
    # XLA uses none of oneDNN's operations. With them comes an allocator that never gives memory back, so that a job
    # would take half as much again as planned. They are on by default on CPUs with AVX-512.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
    # With this switch, TensorFlow does not load Keras 3, which the trainer has no use for.
    users_choice = os.getenv("TF_USE_LEGACY_KERAS", "0")
    os.environ["TF_USE_LEGACY_KERAS"] = "1"
    with importing():
        importlib.import_module("tensorflow")
    os.environ["TF_USE_LEGACY_KERAS"] = users_choice

    from relurates.training.device import claim

    # Loading all of the trainer now lets a job check its code once, before it trains.
    for module in ("dense", "losses"):
        importlib.import_module(f"relurates.training.{module}")
    return claim(gpu, tunes_xla=stack_size == 1)
