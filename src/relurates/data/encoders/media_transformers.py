"""The scikit-learn transformers of texts and images. Saved estimators refer to them by name."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from relurates.base.seeding import generator
from relurates.data.vectors.pixels import SIDE, thumbnails
from relurates.data.vectors.pretrained import Pretrained

# Words and other signs, or overlapping pairs of signs in the scripts that have no spaces.
TOKEN = r"(?=([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{2}|\b\w+|[^\w\s]))"
MOST_WORDS = 50_000
# The components are found on at most so many rows, and computed for so many at a time.
CHUNK_ROWS = 10_000
# The root mean squared length of a row of components. Logistic regression's usual penalty suits it.
LENGTH = 3.0


class Words(TransformerMixin, BaseEstimator):
    """TF-IDF of one column."""

    def fit(self, X: pd.Series, y: None = None) -> Self:
        self.vectorizer_ = TfidfVectorizer(
            token_pattern=TOKEN, sublinear_tf=True, max_features=MOST_WORDS, dtype=np.float32
        )
        self.vectorizer_.fit(X.fillna(""))
        return self

    def transform(self, X: pd.Series) -> Any:
        return self.vectorizer_.transform(X.fillna(""))


class Vectors(TransformerMixin, BaseEstimator):
    """One column's embeddings by a `model`, or else its images' pixels from 0 to 1. A missing value gives zeros."""

    def __init__(self, model: str | None = None) -> None:
        self.model = model

    def fit(self, X: pd.Series, y: None = None) -> Self:
        self.pretrained_ = Pretrained(self.model) if self.model else None
        self.length_ = (
            self.pretrained_.embeddings(list(X.dropna()[:1]) or [""]).shape[1] if self.pretrained_ else 3 * SIDE**2
        )
        return self

    def transform(self, X: pd.Series) -> np.ndarray:
        vectors = np.zeros((len(X), self.length_), np.float32)
        if items := list(X.dropna()):
            own = self.pretrained_.embeddings(items) if self.pretrained_ else thumbnails(items) / np.float32(255)
            vectors[X.notna()] = own
        return vectors


class Components(TransformerMixin, BaseEstimator):
    """Each column's `vectors` along their `count` main directions, centred and of about the same length.

    With fewer rows or directions, the last components are zero. Unset, `count` leaves the vectors as they are.
    """

    def __init__(self, vectors: Any, count: int | None) -> None:
        self.vectors = vectors
        self.count = count

    def fit(self, X: pd.DataFrame, y: None = None) -> Self:
        rows = np.sort(generator("components").permutation(len(X))[:CHUNK_ROWS])
        self.vectors_ = {name: clone(self.vectors).fit(column) for name, column in X.items()}
        self.maps_ = {}
        if self.count:
            for name, vectors in self.vectors_.items():
                self.maps_[name] = main_directions(vectors.transform(X[name].iloc[rows]), self.count)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        chunks = (X.iloc[start : start + CHUNK_ROWS] for start in range(0, len(X), CHUNK_ROWS))
        return np.vstack([np.hstack([self.of_column(chunk[name]) for name in self.vectors_]) for chunk in chunks])

    def of_column(self, column: pd.Series) -> np.ndarray:
        vectors = self.vectors_[column.name].transform(column)
        if not self.count:
            return vectors
        matrix, centre = self.maps_[column.name]
        return vectors @ matrix - centre


def main_directions(vectors: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The matrix (length, count) and the centre of `Components`. The vectors may be sparse."""
    matrix = np.zeros((vectors.shape[1], count), np.float32)
    *_, directions = randomized_svd(vectors, min(count, *vectors.shape), n_iter=2, random_state=0)
    matrix[:, : len(directions)] = directions.T
    components = vectors @ matrix
    scale = LENGTH / (np.sqrt(components.var(axis=0).sum()) or 1)
    return matrix * scale, components.mean(axis=0) * scale
