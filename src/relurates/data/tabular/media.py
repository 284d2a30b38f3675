"""Which columns hold free text, and which name image files."""

import re
from pathlib import PurePath
from typing import Literal

import pandas as pd

from relurates.data.encoders.kinds.categories import MAX_CATEGORIES
from relurates.data.reading.layout import is_among
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.roles import MIN_ROWS

Medium = Literal["text", "image"]

IMAGE_ENDINGS = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
# Chinese, Japanese and Thai have no spaces, so two of their signs count as a word.
WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,2}|(?<![\w/.@-])[^\W\d_]+(?![\w/@-])")
LEAST_WORDS = 3
# In names, titles and addresses, more than this share of the words start with a capital.
MOST_CAPITALISED = 0.6
NAME_WORD = r"(?i)(^|[\W_])(name|address|author)s?$"
JUDGED_VALUES = 1000


def medium_of(name: str, column: pd.Series, keys: TableKeys) -> Medium | None:
    """The keys overrule the values. A few different sentences are categories."""
    if is_among(name, keys.text):
        return "text"
    if is_among(name, keys.images):
        return "image"
    if column.dtype != "str" or is_among(name, keys.categories):
        return None
    distinct = column.dropna().unique()
    values = list(distinct[:: 1 + len(distinct) // JUDGED_VALUES])
    if sum(PurePath(value).suffix.lower() in IMAGE_ENDINGS for value in values) > len(values) / 2:
        return "image"
    varies = len(distinct) >= MIN_ROWS and len(distinct) > min(MAX_CATEGORIES, column.count() / 2)
    return "text" if varies and not re.search(NAME_WORD, name) and is_prose(values) else None


def is_prose(values: list[str]) -> bool:
    words = [word for value in values for word in WORD.findall(value[:1000])]
    capitalised = sum(word.istitle() for word in words)
    return len(words) >= LEAST_WORDS * len(values) and capitalised <= MOST_CAPITALISED * len(words)
