"""What a model gives for some points, checked and read as numbers, classes or a column for each class."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relurates.base.errors import InputError


class DivergedError(Exception):
    """A model's outputs are not finite, so its cell has the status `diverged`. The message is the reason."""


def as_rows(outputs: Any, size: int, method: str = "predict") -> np.ndarray:
    """Finite numbers (size, columns) from what this method of a model gave for `size` points."""
    try:
        numbers = np.asarray(outputs)
        if numbers.dtype.kind != "f":
            numbers = numbers.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the model's `{method}` should give numbers, as its labels are in `fit`: {error}") from None
    if outputs is None or not (numbers.shape[:1] == (size,) or numbers.size == size or size == 1):
        given = "None" if outputs is None else f"the shape {numbers.shape}"
        raise InputError(f"the model's `{method}` gave {given} for {size} points, and should give a row for each")
    if not np.isfinite(numbers).all():
        raise DivergedError(f"the model's `{method}` gave values that are not finite")
    return numbers.reshape(size, -1)


def as_numbers(outputs: Any, size: int) -> np.ndarray:
    """A regression's predictions (size,)."""
    rows = as_rows(outputs, size)
    if rows.shape[1] != 1:
        raise InputError(f"the model's `predict` gave {rows.shape[1]} numbers for each point, and should give one")
    return rows[:, 0]


@dataclass
class ClassReader:
    """Reads one model's predictions. A value means the same class whichever points are predicted with it."""

    classes: int
    present: np.ndarray  # the class numbers that the model was fitted to
    signs: set[str] = field(default_factory=set)  # the ways in which it has said "class 0" so far

    def __call__(self, outputs: Any, size: int) -> np.ndarray:
        rows = as_rows(outputs, size)
        if rows.shape[1] > 1:
            return self.columns(rows.shape[1])[rows.argmax(axis=1)]
        values = rows[:, 0]
        if self.classes == 2:
            return self.of_two(values)
        self.refuse(values[~np.isin(values, np.arange(self.classes))])
        return values.astype(int)

    def of_two(self, values: np.ndarray) -> np.ndarray:
        """Other numbers could be logits, which turn at 0, or a regression on the labels, which turns at 0.5."""
        is_minus_one = values == -1
        others = values[~is_minus_one]
        self.refuse(others[(others < 0) | (others > 1)])
        if is_minus_one.any():
            self.signs.add("-1")
        if (others < 1).any():
            self.signs.add("0")
        if len(self.signs) > 1:
            raise InputError("the model's `predict` gave both -1 and values from 0 to below 1, so -1 names no class")
        return (values >= 0.5).astype(int)

    def refuse(self, strays: np.ndarray) -> None:
        if len(strays):
            raise InputError(
                f"the model's `predict` gave {strays[0]:g}, and the classes are numbered 0 to {self.classes - 1}. "
                "Let it give classes, and put logits or other scores in `decision_function`."
            )

    def columns(self, count: int) -> np.ndarray:
        """The class that each of so many columns stands for."""
        if count == len(self.present):
            return self.present
        if count == self.classes:
            return np.arange(count)
        raise InputError(f"the model's `predict` gave {count} columns for {len(self.present)} classes")
