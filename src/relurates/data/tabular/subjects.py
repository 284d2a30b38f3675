"""The columns that say whose rows these are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from relurates.data.tabular.roles import ID_WORD
from relurates.data.tabular.values import FEW_VALUES

# The words for a subject, with their plurals.
SUBJECTS = {"mouse": "mice", "person": "people", "child": "children", "subj": "subjects", "pat": "patients"} | {
    word: f"{word}s"
    for word in (
        *("subject", "patient", "participant", "individual", "respondent", "volunteer", "donor", "animal", "rat"),
        *("speaker", "writer", "student", "employee", "user", "customer", "client", "household"),
    )
}
SUBJECT_NAME = rf"(?:.* )?({'|'.join(SUBJECTS)}) ?(?:id|no|nr|nbr|num|number|code|key|name|#)|({'|'.join(SUBJECTS)})"
# Such as 309_1 or S01-visit2.
STEM = r"^(.*\w)[_./ :#-]+[^\W\d_]{0,10}\d+$"
MIN_SUBJECTS = 5
# An id repeats if at least this share of the rows has that of an earlier row.
REPEATS = 0.05


class Subjects(NamedTuple):
    column: str
    numbers: np.ndarray  # of each row's subject, from 0
    is_stem: bool = False

    @property
    def total(self) -> int:
        return int(self.numbers.max()) + 1


def subject_word(name: str) -> str | None:
    """`patient` for PatientID, patient_no or Patient, but not for patient_age."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)
    match = re.fullmatch(SUBJECT_NAME, " ".join(words).lower())
    return match and (match[1] or match[2])


def plural(name: str) -> str:
    """What the groups of this column are called."""
    return SUBJECTS.get(subject_word(name) or "", "subjects")


def subjects_of(column: pd.Series, originals: np.ndarray) -> Subjects:
    """The column's values or, if those do not repeat among the `originals`, their stems."""
    whole = Subjects(str(column.name), numbered(column))
    if repeats(whole, originals) or column.dtype != "str":
        return whole
    stems = column.str.extract(STEM)[0]
    endings = column.str.extract(r"(\d+)$")[0]
    # A counter after a prefix, as in 2020-0001, has no ending twice.
    has_stems = stems.count() >= 0.9 * column.count() and endings.nunique() <= len(column) / 2
    by_stem = Subjects(whole.column, numbered(stems.fillna(column)), is_stem=True)
    return by_stem if has_stems and by_stem.total >= MIN_SUBJECTS else whole


def numbered(column: pd.Series) -> np.ndarray:
    """A row that names no subject is one of its own."""
    numbers = pd.factorize(column.str.casefold() if column.dtype == "str" else column)[0]
    is_unnamed = numbers < 0
    numbers[is_unnamed] = numbers.max() + 1 + np.arange(is_unnamed.sum())
    return numbers


def repeats(subjects: Subjects, originals: np.ndarray) -> bool:
    return len(np.unique(subjects.numbers[originals])) <= (1 - REPEATS) * len(originals)


def repeated_ids(columns: dict[str, pd.Series], originals: np.ndarray) -> Iterator[Subjects]:
    """Each of these columns that is an id, and whose values or stems repeat."""
    for name, column in columns.items():
        is_text = column.dtype == "str"
        if not (is_text or (column.dtype == float and not (column.dropna() % 1).any())):
            continue
        values = column.nunique()
        is_called_id = bool(re.search(ID_WORD, name))
        if subject_word(name):  # a few plain words, such as school subjects, are categories
            is_id = is_called_id or values > FEW_VALUES or not is_text or column.str.contains(r"\d").any()
        else:
            is_id = is_called_id and values > FEW_VALUES
        if values < MIN_SUBJECTS or not (is_id or (is_text and values > len(originals) / 2)):
            continue
        subjects = subjects_of(column, originals)
        if (is_id or subjects.is_stem) and repeats(subjects, originals):
            yield subjects
