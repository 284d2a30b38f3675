"""A user's boundary file: its faults, and the files that it depends on."""

import sys
from pathlib import Path

import numpy as np
import pytest

from relurates.base.errors import InputError
from relurates.problems.data_file import unchanged
from relurates.problems.kinds.custom import Custom
from relurates.sweep.files_read import files_read
from relurates.sweep.places import Places
from relurates.sweep.source import Source

PLANE = "def signed_distance(x):\n    return x[:, 0] - level()\n"


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    files_read.cache_clear()


def boundary(folder, code, **keys):
    (folder / "own.py").write_text(code)
    return Custom(path=folder / "own.py", dim=2, gammas=1, sizes=1, **{"train_pool": 100, "test_pool": 100} | keys)


def names_read(folder, problem):
    """The further files on which the pool depends, once it is drawn."""
    source = Source.resolve("margin", "own", problem, Places(folder / "results", folder / "results"))
    source.prepare("pool", 0)
    return [Path(path).name for path in source.files_read(0)]


@pytest.mark.parametrize(
    "level",
    [
        "import numpy\ndef level(): return numpy.loadtxt(__file__.replace('own.py', 'lev') + 'el.txt')",
        "import pathlib\nL = float(next(pathlib.Path(__file__).parent.glob('*.txt')).read_text())\nlevel = lambda: L",
        # Compiled code opens this one.
        "import pyarrow, pathlib\nF = str(pathlib.Path(__file__).with_name('level.txt'))\n"
        "def level(): return float(pyarrow.OSFile(F).read())",
    ],
)
def test_a_data_file_is_found_and_libraries_are_not(tmp_path, level):
    (tmp_path / "level.txt").write_text("0.5")
    assert names_read(tmp_path, boundary(tmp_path, f"import sklearn\n{level}\n{PLANE}")) == ["level.txt"]


def test_a_file_that_the_code_writes_is_no_dependency(tmp_path):
    log = tmp_path / "log.txt"
    log.write_text("old")
    code = f"def level():\n    open({str(log)!r}, 'a').write('more')\n    return 0.5\n{PLANE}"
    assert names_read(tmp_path, boundary(tmp_path, code)) == []


def test_a_file_that_is_opened_for_many_points_only_is_found(tmp_path):
    np.save(tmp_path / "late.npy", 0.5)
    code = """
import numpy
def signed_distance(x):
    return x[:, 0] - (numpy.load(__file__.replace("own.py", "la" + "te") + ".npy") if len(x) > 1000 else 0.5)
"""
    assert names_read(tmp_path, boundary(tmp_path, code, test_pool=2000)) == ["late.npy"]


def test_a_file_that_changes_while_it_is_read_is_refused(tmp_path):
    files = boundary(tmp_path, PLANE).files(tmp_path)
    with unchanged(files):
        (tmp_path / "own.py").write_text(f"# A remark.\n{PLANE}")
    with pytest.raises(InputError, match="has changed since this run was planned"), unchanged(files):
        (tmp_path / "own.py").write_text(PLANE.replace("0]", "1]"))


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def distance(x): return x", "should define signed_distance"),
        ("def signed_distance(x):\n    return x[:, 5]", "own.py, line 2: IndexError"),
        ("def signed_distance(x) return x", "SyntaxError"),
        ("def signed_distance(x): return x", r"should return numbers of shape \(100,\)"),
        ("def signed_distance(x): return x[:, 0]", "negative for the other"),
        ("def signed_distance(x): return x[:, 0] * float('nan')", "not finite, in row 0"),
    ],
)
def test_a_faulty_boundary_file_is_named(tmp_path, code, message):
    with pytest.raises(InputError, match=message):
        boundary(tmp_path, code).draw_pool([], 0)
