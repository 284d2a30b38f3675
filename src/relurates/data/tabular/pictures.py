"""A table's columns of images."""

from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.table import LoadedTable


def with_pictures(table: LoadedTable, keys: TableKeys) -> LoadedTable:
    return table
