"""A user's own rows, labelled with numbers."""

from pathlib import Path
from typing import Any, Literal

import numpy as np

from relurates.base.seeding import generator
from relurates.problems.pool import training_count
from relurates.problems.problem import Population, Predictor, Sample, ShortageError
from relurates.problems.user_table import UserTable


class RegressionTable(UserTable):
    """Your own rows, labelled with numbers. The risk is the mean squared error on the held-out rows."""

    is_regression = True

    kind: Literal["table"] = "table"
    """The only kind, so it may be left out."""

    @property
    def title(self) -> str:
        return "regression table"

    @property
    def risk_name(self) -> str:
        return "mean squared error"

    @property
    def stages(self) -> tuple[str, ...]:
        return ("pool",)

    def training_side(self, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        return x, y

    def population(self, folder: Path, seed: int, gamma: float) -> Population:
        return HeldOutRows(folder, seed)


class HeldOutRows(Population):
    def __init__(self, folder: Path, seed: int) -> None:
        pool = np.load(folder / "pool.npy", mmap_mode="r")
        self.train, self.test = np.split(pool, [training_count(pool)])
        self.seed = seed

    def check_size(self, size: int) -> None:
        if size > len(self.train):
            raise ShortageError(f"only {len(self.train)} rows are not held out")
        if size < 2:
            raise ShortageError("a regression needs at least 2 rows")

    def sample(self, size: int) -> Sample:
        axes = (0, size, self.seed)
        rows = self.train[generator("sample", *axes).choice(len(self.train), size, replace=False)]
        return Sample(rows["x"], rows["label"], self.seed, axes, classes=0, is_standardised=True)

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        squares = (predict(np.ascontiguousarray(self.test["x"])) - self.test["label"]) ** 2
        return {
            "train_loss": float(np.mean((predict(sample.x) - sample.y) ** 2)),
            "risk": float(squares.mean()),
            "risk_se": float(squares.std() / np.sqrt(len(squares))),
        }
