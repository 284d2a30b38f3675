"""The options of `relurates curve`, and how its messages name them."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from relurates.base.errors import Key, Place, Wording
from relurates.data.reading.layout import Format
from relurates.data.splits.split import Split
from relurates.measures.measure import Measure

# The options that stand for keys of other names.
OPTION_FOR_KEY = {"target_risks": "target", "variants": "learner"}


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        "relurates curve", description="Measure a table's learning curve, and write a report."
    )
    add = made.add_argument
    add("file", type=Path, help="a table, such as CSV, Excel, Parquet or Stata, or a folder of images")
    add("--label", metavar="COLUMN", help="the column to predict; its number if there is no header")
    add("--target", type=float, action="append", metavar="VALUE", help="a value of the measure that you would like")
    add("--budget", type=int, metavar="SIZE", help="a number of training rows or subjects that you could afford")
    add("--label-cost", type=float, metavar="PRICE", help="what one more row or subject costs")
    add("--results", type=Path, metavar="DIR", help="where to write (default: results/ and the file's name)")
    add("--task", choices=["classification", "regression"], help="default: by the label's values")
    add("--measure", choices=Measure.kinds(), help="default: `error`, `mse`, or `auc` for a rare outcome")
    add("--group", metavar="COLUMN", help="the column of the subjects, of whom none is on both sides")
    add("--time", metavar="COLUMN", help="the column of the time: train on the past, and test on what follows")
    add("--test", metavar="FILE", help="test on the rows of this file")
    add("--split", choices=Split.kinds(), help="default: by the table's ids, and how alike its neighbouring rows are")
    add("--test-fraction", type=float, metavar="SHARE", help="how much is held out (default: 0.2)")
    add("--learner", action="append", metavar="NAME_OR_FILE", help="such as sklearn.svm.SVC, or my_model.py")
    add("--encoder", action="append", metavar="MODEL", help="also embed text or images with this pretrained model")
    add("--all-models", action="store_true", help="for numbers, also fit kernel ridge and the ReLU^k estimators")
    add("--header", action=argparse.BooleanOptionalAction, help="without one, the columns are named 1, 2, ...")
    add("--header-rows", nargs="+", type=int, metavar="NUMBER", help="the rows of the header, counted from 1")
    add("--sheet", metavar="NAME", help="default: the first visible sheet that holds a table with the label")
    add("--quotes", action=argparse.BooleanOptionalAction, help="whether quotation marks enclose fields")
    add("--format", choices=get_args(Format), help="default: by the file's ending")
    add("--classes", nargs="+", metavar="LABEL", help="keep only these classes")
    add("--ignore", nargs="+", action="extend", metavar="COLUMN", help="leave these columns out")
    add("--keep", nargs="+", action="extend", metavar="COLUMN", help="use these although they look like ids or codes")
    add("--categories", nargs="+", action="extend", metavar="COLUMN", help="read these as names, as they are written")
    add("--text", nargs="+", action="extend", metavar="COLUMN", help="read these as free text")
    add("--images", nargs="+", action="extend", metavar="COLUMN", help="read these as paths of images")
    add("--missing", action="append", metavar="TEXT", help="another way in which the file writes a missing value")
    add("--missing-codes", nargs="+", action="extend", metavar="COLUMN", help="in these, a far 99 or 999 is missing")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if the numbers leave it open")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February")
    add("--last-year", type=int, metavar="YEAR", help="the latest year that two digits may stand for")
    add("--encoding", help="default: UTF-8")
    add("--cores", type=core_count, help="default: all")
    return made


def core_count(text: str) -> int | None:
    if text != "all" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("should be a positive whole number, or `all`")
    return None if text == "all" else int(text)


class Options(Wording):
    """A key that is none of these `options` keeps the config's spelling."""

    def __init__(self, options: Iterable[str]) -> None:
        self.options = set(options)

    def key(self, key: Key) -> str:
        name = OPTION_FOR_KEY.get(key.name, key.name)
        if name not in self.options:
            return super().key(key)
        option = name.replace("_", "-")
        if isinstance(key.value, str):
            return f"--{option} {key.value}" if key.value.isalpha() else f"--{option} '{key.value}'"
        return f"--no-{option}" if key.value is False else f"--{option}"

    def place(self, place: Place) -> str:
        name = next(iter(place.within_problem), "")
        return f"{self.key(Key(name))}: " if OPTION_FOR_KEY.get(name, name) in self.options else ""
