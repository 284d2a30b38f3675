"""What a results folder remembers of the configs that made its tables."""

from relurates import load_results
from relurates.base.files import write_json, write_text
from relurates.sweep.stamps import leave_stamp


def test_a_rule_removes_what_it_no_longer_makes_and_nothing_outside_its_folder(tmp_path):
    folder = tmp_path / "results"
    for path in (folder / "kept.png", folder / "dropped.png", tmp_path / "thesis.tex"):
        write_text("", path)
    write_json({"files": ["kept.png", "dropped.png", "../thesis.tex"]}, folder / ".stamps/figures.json")
    leave_stamp(folder, "figures", [folder / "kept.png"], {}, follows_cells=True)
    assert {path.name for path in tmp_path.rglob("*.???")} == {"kept.png", "thesis.tex"}


def test_the_tables_of_release_0_2_0_stay_whole_when_another_study_is_built_beside_them(tmp_path):
    for study in ("margin", "regression"):
        write_text("n\n1\n", tmp_path / study / "cells.csv")
    old = {"version": "0", "files": ["regression/cells.csv"], "config": {"regression/cells.csv": "a"}, "time": 1.0}
    write_json(old | {"receipts": []}, tmp_path / ".stamps/regression_cells.json")
    leave_stamp(tmp_path, "margin_cells", [tmp_path / "margin/cells.csv"], {"margin": "b", "regression": "c"}, True)
    assert load_results(tmp_path).keys() == {"margin", "regression"}
