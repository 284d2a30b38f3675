"""Rows that were copied, as opposed to rows that repeat by chance.

A copy on each side of the split lets a learner score by memory. But a table of a few discrete columns repeats rows
by its nature, and keeping those apart would test on other data than the learner will meet.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy  # loads each submodule on first use

from relurates.data.tabular.values import FEW_VALUES

# A row is one that the distribution itself favours if it has this share of the table, and dwarfs the usual count.
COMMON_SHARE = 0.05
COMMON_FACTOR = 10
# Chance explains a row's repeats if it would give this share of them.
EXPLAINED_SHARE = 0.05
SHORTEST_COPY = 20  # characters


def copy_groups(features: pd.DataFrame, labels: pd.Series) -> np.ndarray:
    """A number for each row, which is the same for copies that chance cannot explain, and otherwise its own."""
    own = np.arange(len(labels))
    column_hashes = (column_hash(features, position) for position in range(features.shape[1]))
    row_hashes = sum(column_hashes, np.zeros(len(labels), np.uint64))
    _, first, pattern, counts = np.unique(row_hashes, return_index=True, return_inverse=True, return_counts=True)
    if counts.max() == 1 or features.shape[1] == 1:
        return own

    # Copies agree in their label too.
    disagrees = labels.groupby(pattern).nunique().to_numpy() > 1
    is_common = (counts >= COMMON_SHARE * len(labels)) & (counts >= COMMON_FACTOR * np.median(counts))
    suspects = np.flatnonzero((counts > 1) & ~disagrees & ~is_common)
    expected = expected_repeats(features, row_hashes, first[suspects], counts[suspects])
    copied = suspects[expected < EXPLAINED_SHARE * counts[suspects]]
    return np.where(np.isin(pattern, copied), first[pattern], own)


def long_texts(column: pd.Series) -> pd.Series:
    """Without letter case and spacing. A short one, such as "Thank you", is NaN, since people write it on their own."""
    texts = column.str.casefold().str.replace(r"\s+", " ", regex=True)
    return texts.where(texts.str.len() >= SHORTEST_COPY)


def with_equal(groups: np.ndarray, columns: Sequence[pd.Series]) -> np.ndarray:
    """Join the rows that have the same text or image, whatever else they have. A placeholder is too common to count."""
    if not columns:
        return groups
    rows = np.arange(len(groups))
    links = [groups]
    for column in columns:
        codes, _ = pd.factorize(column, use_na_sentinel=False)
        _, first, counts = np.unique(codes, return_index=True, return_counts=True)
        is_common = (counts >= COMMON_SHARE * len(rows)) & (counts >= COMMON_FACTOR * np.median(counts))
        links.append(np.where(is_common[codes] | column.isna(), rows, first[codes]))
    ends = (np.tile(rows, len(links)), np.concatenate(links))
    graph = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    _, parts = scipy.sparse.csgraph.connected_components(graph, directed=False)
    return np.unique(parts, return_index=True)[1][parts]


def column_hash(features: pd.DataFrame, position: int) -> np.ndarray:
    hashes = pd.util.hash_pandas_object(features.iloc[:, position], index=False).to_numpy()
    return pd.util.hash_array(hashes + np.uint64(position))


def expected_repeats(
    features: pd.DataFrame, row_hashes: np.ndarray, rows: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """How often chance would give each of these rows, which occur `counts` times.

    Two estimates add up. One takes the columns as independent. The other holds where they are not: it counts the
    rows that differ in one column only, and the chance that this column would have matched as well. Neither
    counts for a row that is alone with its value of a fine-grained column.
    """
    size = len(row_hashes)
    log_share = np.zeros(len(rows))
    from_twins = np.zeros(len(rows))
    has_own_value = np.zeros(len(rows), bool)
    for position in range(features.shape[1]):
        hashes = column_hash(features, position)
        same_value, distinct = occurrences(hashes, rows)
        twins = occurrences(row_hashes - hashes, rows)[0] - counts
        log_share += np.log(same_value / size)
        from_twins += twins * (same_value - counts) / np.maximum(1, size - same_value)
        has_own_value |= (same_value == counts) & (distinct > FEW_VALUES)
    return np.where(has_own_value, 0, size * np.exp(log_share) + from_twins)


def occurrences(values: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, int]:
    """How often the value of each of these rows occurs, and how many values there are."""
    codes, distinct = pd.factorize(values)
    return np.bincount(codes)[codes[rows]], len(distinct)
