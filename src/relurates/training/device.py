"""Where a job computes."""

import os
import platform

import tensorflow as tf

from relurates.errors import InputError
from relurates.sweep.machine import CPU


def claim(gpu: bool) -> str:
    """Set TensorFlow up for one GPU or one CPU core, before its first use, and return the device's name.

    One thread keeps the order of every sum fixed, so results do not depend on `--cores`.
    """
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.config.experimental.enable_tensor_float_32_execution(False)
    if not gpu:
        tf.config.set_visible_devices([], "GPU")
        return CPU
    cards = tf.config.list_physical_devices("GPU")
    if not cards:
        raise InputError(
            f"this job was given a GPU, but TensorFlow sees none on {platform.node()} "
            f"(CUDA_VISIBLE_DEVICES={os.environ.get('CUDA_VISIBLE_DEVICES')}). "
            "Install the `gpu` extra, or set `gpu: 0` in the profile to train on CPUs."
        )
    tf.config.set_visible_devices(cards[0], "GPU")
    tf.config.experimental.set_memory_growth(cards[0], True)
    return f"GPU ({tf.config.experimental.get_device_details(cards[0]).get('device_name')})"
