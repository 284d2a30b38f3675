"""Two digits of MNIST, or of any images stored in Keras's layout."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from relurates.base.errors import InputError
from relurates.base.locations import WORKFLOW
from relurates.base.settings import Count, UserFile, Whole
from relurates.problems.data_file import DataFile
from relurates.problems.dataset import Dataset
from relurates.problems.download import MNIST_SHA256
from relurates.problems.problem import Workload
from relurates.reading.layout import two_different

SIDE = 28
BUNDLED = WORKFLOW / "resources" / "mnist01.npz"
BUNDLED_DIGITS = {0, 1}
BUNDLED_SHA256 = "f99b47ee5271e72b5a85f371ecbb08a7fc488d4d09118cf5b6dc37047506f525"

Digit = Annotated[Whole, Field(ge=0, le=9)]


class Mnist(Dataset):
    """Two digits of MNIST."""

    kind: str = "mnist"
    data_figures = ("fig2_smote", *Dataset.data_figures)

    classes: Annotated[tuple[Digit, Digit], AfterValidator(two_different)] = (0, 1)
    """The two digits. 0 and 1 are bundled; others are downloaded unless `path` is set."""
    path: UserFile | None = None
    """A `.npz` file in Keras's layout: `x_train`, `y_train`, `x_test`, `y_test`."""
    smote: bool = True
    """Grow each class of each side with SMOTE."""
    test_size: Count | None = 4_837
    """Errors are counted on at most this many test points; unset, on all that survive the filter."""

    def files(self, downloads: Path) -> list[DataFile]:
        if self.path:
            return [DataFile.read(self.path, "path")]
        if set(self.classes) != BUNDLED_DIGITS:
            return [DataFile(downloads / "mnist.npz", MNIST_SHA256, is_download=True)]
        bundled = DataFile.read(BUNDLED, "path")
        if bundled.digest != BUNDLED_SHA256:
            raise InputError(f"path: the bundled {BUNDLED} fails its checksum. Install relurates again.")
        return [bundled]

    def dimension(self) -> int:
        return SIDE**2

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> np.ndarray:
        """Pool the file's training and test images, and split them afresh."""
        images, digits = read_images(files[0].path)
        for digit in self.classes:
            if digit not in digits:
                raise InputError(f"{files[0].path} has no image of the digit {digit}")
        wanted = np.isin(digits, self.classes)
        x = images[wanted].astype(np.float32) / 255
        return self.split(x, digits[wanted] == self.classes[1], seed)

    def pool_rows(self, dim: int) -> int:
        return self.grown(15_000)

    def workload(self, dim: int, size: int, gamma: float) -> Workload:
        """About a third of the pixels are black throughout a sample."""
        return replace(super().workload(dim, size, gamma), live_inputs=2 * dim // 3)

    def class_names(self) -> tuple[int, int]:
        return self.classes


def read_images(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """All images (n, 784) of the file, and their digits (n,)."""
    try:
        with np.load(path) as archive:
            images = np.concatenate([archive["x_train"], archive["x_test"]])
            digits = np.concatenate([archive["y_train"], archive["y_test"]]).ravel()
        images = images.reshape(len(digits), SIDE**2)
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is not a .npz file of {SIDE}×{SIDE} images in x_train and x_test with labels in "
            f"y_train and y_test: {error}"
        ) from None
    if not (images.min() >= 0 and 1 < images.max() <= 255):
        raise InputError(f"{path}: pixels should run from 0 to 255, not {images.min()} to {images.max()}")
    return images, digits
