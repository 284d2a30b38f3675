"""Two digits of MNIST, or of any images stored in Keras's layout."""

import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from relurates.base.errors import InputError, Place
from relurates.base.locations import WORKFLOW
from relurates.base.seeding import generator
from relurates.base.settings import Count, UserFile, Whole
from relurates.data.tabular.keys import all_different
from relurates.problems.blends import Blends
from relurates.problems.data_file import DataFile
from relurates.problems.dataset import Dataset
from relurates.problems.download import MNIST_SHA256
from relurates.problems.pool import Pool
from relurates.problems.problem import Facts, Workload
from relurates.problems.split import hold_out

SIDE = 28
BUNDLED = WORKFLOW / "resources" / "mnist01.npz"
BUNDLED_DIGITS = {0, 1}
BUNDLED_SHA256 = "f99b47ee5271e72b5a85f371ecbb08a7fc488d4d09118cf5b6dc37047506f525"

Digit = Annotated[Whole, Field(ge=0, le=9)]


class Mnist(Dataset):
    """Two digits of MNIST."""

    kind: str = "mnist"

    classes: Annotated[tuple[Digit, Digit], AfterValidator(all_different)] = (0, 1)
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
            raise InputError(Place(("path",)), f"the bundled {BUNDLED} fails its checksum. Install relurates again.")
        return [bundled]

    @property
    def data_figures(self) -> tuple[str, ...]:
        return "fig2_smote", *super().data_figures

    @property
    def stage_files(self) -> dict[str, str]:
        return super().stage_files | {"pool": "pool.npz"}

    def stage_bytes(self, facts: Facts) -> dict[str, int]:
        """The pool holds the compressed images, and a few bytes for each blend."""
        return super().stage_bytes(facts) | {"pool": 2_100_000 + 6 * facts["rows"]}

    def inspect(self) -> Facts:
        growth = 1.1 * self.smote_factor if self.smote else 1
        return {"dim": SIDE**2, "rows": int(15_000 * growth)}

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> Pool:
        """Pool the file's training and test images, and split them afresh."""
        images, digits = read_images(files[0].path)
        for digit in self.classes:
            if digit not in digits:
                raise InputError(f"{files[0].path} has no image of the digit {digit}")
        wanted = np.isin(digits, self.classes)
        images = images[wanted]
        label = digits[wanted] == self.classes[1]

        rng = generator("split", seed)
        held_out = hold_out(label, self.test_fraction, rng)
        train, test = (self.grown(images, label, np.flatnonzero(side), rng) for side in (~held_out, held_out))
        first, second, step, label = map(np.concatenate, zip(train, test, strict=True))
        return Pool(Blends(images, first, second, step.astype(np.float32)), label, None, len(train[0]))

    def grown(
        self, images: np.ndarray, label: np.ndarray, rows: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, ...]:
        """The fields of one side's `Blends`, and its labels. SMOTE grows each side alone, as in the paper."""
        if not self.smote:
            return rows, rows, np.zeros(len(rows)), label[rows]
        from relurates.problems.smote import oversampled_pairs

        x = images[rows].astype(np.float32) / 255
        first, second, step, labels = oversampled_pairs(x, label[rows], self.smote_factor, rng)
        return rows[first], rows[second], step, labels

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        """About a third of the pixels are black throughout a sample."""
        return replace(super().workload(facts, size, gamma), live_inputs=2 * facts["dim"] // 3)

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
