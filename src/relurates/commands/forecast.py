"""`relurates forecast`: the answer and the report for a curve that was measured elsewhere."""

import argparse
import sys
from pathlib import Path

import pandas as pd

from relurates.base.errors import InputError, Key, worded
from relurates.base.files import write_json
from relurates.base.spreadsheets import as_plain_text
from relurates.commands.curve_options import Options
from relurates.commands.folders import RECORD, Question, folders_for
from relurates.curves.given import NO_SIZES
from relurates.data.reading.formats import read_file
from relurates.data.reading.layout import Layout
from relurates.data.tabular.values import MISSING, as_numbers, cleaned, decimal_mark
from relurates.report.curves import Asked, Curves
from relurates.run.outputs import save

# In the place of a label, so that no folder of `relurates curve` is taken.
QUESTION = "the forecast"


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser("relurates forecast", description="Say what more data would buy a measured curve.")
    add = made.add_argument
    add("file", type=Path, help="a table of `n` and a measure such as `accuracy`; perhaps also `learner` and `seed`")
    add("--target", type=float, action="append", metavar="VALUE", help="a value of the measure that you would like")
    add("--measure", metavar="NAME", help="which of several measures to use, or what a column `score` holds")
    add("--test-size", type=int, metavar="ROWS", help="of the test set that all fits share")
    add("--budget", type=int, metavar="SIZE", help="a number of training rows that you could afford")
    add("--label-cost", type=float, metavar="PRICE", help="what one more row costs")
    add("--results", type=Path, metavar="DIR", help="where to write (default: results/ and the file's name)")
    return made


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    try:
        with worded(Options(vars(options))):
            forecast_file(options)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def forecast_file(options: argparse.Namespace) -> None:
    question = Question.of(options.file, QUESTION, None)
    asked = {key: getattr(options, key) for key in Asked.model_fields}
    curves = Curves.of_frame(read_numbers(options.file), options.file.stem, asked)
    print(curves)
    folders = folders_for(question, options.file, options.results and options.results.expanduser())
    folder = next(filter(question.claim, folders))
    write_json(question.record(folder), folder / RECORD)
    tables = {"curves.csv": curves.table, "forecasts.csv": curves.forecasts, "sample_sizes.csv": curves.sample_sizes}
    save(((name, with_plain_names(table)) for name, table in tables.items()), folder / "curve")
    print(f"\nReport: {curves.report(folder / 'report.html')}")


def with_plain_names(table: pd.DataFrame) -> pd.DataFrame:
    """So that no spreadsheet takes a name for a formula."""
    return table.assign(problem=table["problem"].map(as_plain_text), variant=table["variant"].map(as_plain_text))


def read_numbers(path: Path) -> pd.DataFrame:
    """The file's columns, as numbers wherever most values are."""
    try:
        contents = read_file(Layout(path=path, label="n"))  # by which the header is found
    except InputError as error:
        raise (InputError(f"{path}: {NO_SIZES}") if Key("label") in error.args else error) from None
    columns = [cleaned(column, MISSING) for _, column in contents.frame.items()]
    decimal = decimal_mark(columns, contents.separator)
    return pd.concat([as_numbers_if_most_are(column, decimal) for column in columns], axis="columns")


def as_numbers_if_most_are(column: pd.Series, decimal: str) -> pd.Series:
    """A value that is no number stays, for the message that names it."""
    numbers = as_numbers(column, decimal)
    if column.dtype != "str" or numbers.count() <= column.count() / 2:
        return column
    numbers = numbers.mask(column.str.endswith("%"), numbers / 100)
    return numbers.astype(object).fillna(column.astype(object))
