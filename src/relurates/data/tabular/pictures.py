"""A table's columns of images: where their files are, and what they show."""

from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from relurates.base.errors import InputError, Key
from relurates.data.reading.layout import is_among, quoted
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.table import LEFT_OUT, LoadedTable
from relurates.data.vectors.cache import key_of
from relurates.data.vectors.pixels import thumbnails

CHUNK_IMAGES = 10_000
MEASURED_IMAGES = 25
NO_IMAGES = "names images, but none of those files is there"


def with_pictures(table: LoadedTable, keys: TableKeys) -> LoadedTable:
    """With whole paths, once every image has been read. A column none of whose files exist only names its rows."""
    for name in [name for name in table.features if table.roles[name] == "image"]:
        paths = whole_paths(table.features[name], table.is_test, keys)
        if paths.dropna().map(lambda path: Path(path).is_file()).any():
            table = with_images(table, name, paths)
        elif len(table.features.columns) == 1 or is_among(name, keys.images):
            place = (
                f"{keys.path}: column {quoted(name)} names images, such as {paths.dropna().iloc[0]}, but none exists."
            )
            raise InputError(
                f"{place} Give paths from the table's folder, or list the column under ", Key("ignore"), "."
            )
        else:
            table = without(table, name)
    return table


def whole_paths(column: pd.Series, is_test: np.ndarray, keys: TableKeys) -> pd.Series:
    """A path is from the folder of its table, or else from the working folder."""
    paths: list[str | None] = []
    for value, is_tested in zip(column, is_test, strict=True):
        if pd.isna(value):
            paths.append(None)
            continue
        given = Path(value).expanduser()
        beside = (keys.test if is_tested and keys.test else keys.path).parent / given
        paths.append(str((given if given.is_file() and not beside.is_file() else beside).absolute()))
    return pd.Series(paths, column.index, "str")


def with_images(table: LoadedTable, name: str, paths: pd.Series) -> LoadedTable:
    """Equal pictures get equal hashes, whatever their files' names and formats."""
    distinct = list(paths.dropna().unique())
    pixels = (row for chunk in batched(distinct, CHUNK_IMAGES, strict=False) for row in thumbnails(chunk))
    contents = {path: key_of(row.tobytes().hex()) for path, row in zip(distinct, pixels, strict=True)}
    sides = [shorter_side(path) for path in distinct[:: 1 + len(distinct) // MEASURED_IMAGES]]
    return replace(
        table,
        features=table.features.assign(**{name: paths}),
        pictures=table.pictures.reindex(paths.index).assign(**{name: paths.map(contents).astype("str")}),
        image_side=max(table.image_side, int(np.median(sides))),
    )


def shorter_side(path: str) -> int:
    with Image.open(path) as image:
        return min(image.size)


def without(table: LoadedTable, name: str) -> LoadedTable:
    return replace(
        table,
        features=table.features.drop(columns=name),
        others=table.others.assign(**{name: table.features[name]}),
        roles=table.roles | {name: LEFT_OUT},
        remarks=table.remarks | {name: NO_IMAGES},
    )
