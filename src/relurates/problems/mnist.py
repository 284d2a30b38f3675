"""Two digits of MNIST, or of any images stored in Keras's layout."""

import zipfile
from pathlib import Path

import numpy as np

from relurates.errors import InputError
from relurates.problems.split import split_pool
from relurates.settings.problems import Mnist

SIDE = 28


def dimension(problem: Mnist, source: Path) -> int:
    return SIDE**2


def draw_pool(problem: Mnist, source: Path, seed: int) -> np.ndarray:
    """Pool the file's training and test images, and split them afresh."""
    try:
        with np.load(source) as archive:
            images, digits = (np.concatenate([archive[f"{v}_train"], archive[f"{v}_test"]]) for v in "xy")
        images = images.reshape(digits.size, SIDE**2)
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source} is not a .npz file of {SIDE}×{SIDE} images in x_train and x_test with labels in "
            f"y_train and y_test: {error}"
        ) from None
    if not (images.min() >= 0 and 1 < images.max() <= 255):
        raise InputError(f"{source}: pixels should run from 0 to 255, not {images.min()} to {images.max()}")
    for digit in problem.classes:
        if digit not in digits:
            raise InputError(f"{source} has no image of the digit {digit}")
    digits = digits.ravel()
    wanted = np.isin(digits, problem.classes)
    x = images[wanted].astype(np.float32) / 255
    return split_pool(x, digits[wanted] == problem.classes[1], problem, seed, scale=False)
