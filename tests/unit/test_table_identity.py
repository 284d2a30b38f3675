"""A table's cells are identified by the table as it was loaded, and by nothing in how it was read."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from relurates.base.errors import ChangedError
from relurates.run.config import load_config
from relurates.run.config_files import over_default
from relurates.sweep.places import Places

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"a": RNG.integers(99, size=60) + 0.5, "c": RNG.choice(["u", "v"], 60), "y": RNG.random(60) > 0.5})
PATHS = """
import sys, pathlib
from relurates.run.config import load_config
from relurates.run.config_files import over_default
from relurates.sweep.places import Places
table = {"path": "data.csv", "label": "y", "sizes": 20, "seeds": 1}
config = over_default({"curve": {"problems": {"t": table}}, "margin": {"run": "t", "problems": {"t": table}}})
config = load_config(config)
for study in (config.curve, config.margin):
    cell = study.cells(Places(pathlib.Path("results"), pathlib.Path("results")))[0]
    cell.source.keep_facts()
    print(cell.path)
"""


def first_cell(folder, file="data.csv", **keys):
    table = {"path": folder / file, "label": "y", "sizes": 20, "seeds": 1} | keys
    return load_config(over_default({"curve": {"problems": {"t": table}}})).curve.cells(Places(folder, folder))[0]


def test_the_same_table_in_another_file_has_the_same_cells(tmp_path):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    FRAME.to_csv(tmp_path / "german.csv", sep=";", decimal=",")
    FRAME.assign(notes="none").to_parquet(tmp_path / "data.parquet")
    paths = [
        first_cell(tmp_path),
        first_cell(tmp_path, "german.csv"),
        first_cell(tmp_path, "data.parquet", ignore="notes"),
    ]
    assert len({cell.path for cell in paths}) == 1


def test_any_change_to_what_is_loaded_gives_other_cells(tmp_path):
    changes = [
        FRAME,
        FRAME[:-1],
        FRAME[::-1],
        FRAME.assign(a=FRAME["a"].mask(FRAME.index == 7)),
        FRAME.assign(c=FRAME["c"].mask(FRAME.index == 7, "w")),
        FRAME.assign(y=FRAME["y"] ^ (FRAME.index == 7)),
    ]
    paths = []
    for frame in changes:
        frame.to_csv(tmp_path / "data.csv", index=False)
        paths.append(first_cell(tmp_path).path)
    paths += [first_cell(tmp_path, **keys).path for keys in ({"categories": "a"}, {"classes": [True, False]})]
    assert len(set(paths)) == len(paths)


def test_an_edit_to_a_reader_counts_only_if_it_changes_the_table(project):
    totals = pd.DataFrame({"a": [FRAME["a"].sum()], "c": "u", "y": True})
    pd.concat([FRAME, totals]).to_csv(project / "data.csv", index=False)

    def paths():
        environment = os.environ | {"PYTHONPATH": str(project / "src")}
        return set(subprocess.check_output([sys.executable, "-c", PATHS], cwd=project.folder, env=environment).split())

    of_60_rows = paths()
    project.insert("data/tabular/loading.py", "drop_totals", "self.is_edited = True")
    project.insert("data/reading/text.py", "read_text", "csv.list_dialects()")
    assert paths() == of_60_rows and len(of_60_rows) == 2
    project.insert("data/tabular/loading.py", "drop_totals", "return")
    assert not (of_61_rows := paths()) & of_60_rows
    project.insert("data/encoders/transformers.py", "as_text", "columns = columns[::-1]")
    assert not paths() & of_61_rows


def test_a_job_that_reads_another_table_than_was_planned_stores_nothing(tmp_path, monkeypatch):
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    first_cell(tmp_path).source.keep_facts()
    source = first_cell(tmp_path).source
    monkeypatch.setattr("relurates.data.tabular.loading.row_of_total", lambda column, decimal: 61)
    with pytest.raises(ChangedError, match="no longer read as it was"):
        source.prepare("pool", 0)
    assert not list(tmp_path.rglob("*.npy"))
