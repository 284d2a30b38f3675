"""A user's boundary file: its faults, and the files that it depends on."""

import sys
from pathlib import Path

import numpy as np
import pytest

from relurates.base.errors import InputError
from relurates.learners.kinds.file import FileLearner
from relurates.problems.data_file import unchanged
from relurates.problems.kinds.custom import Custom
from relurates.problems.problem import Sample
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


SWEPT = """
import numpy as np
def signed_distance(x, *, level):
    return x[:, 0] - level
def sample(count, dim, rng, gamma, level):
    x = rng.random((count, dim))
    x[:, 0] = level + rng.choice([-0.2, 0.2], count) * rng.random(count) ** (1 / gamma)
    return x
def true_exponent(gamma):
    return gamma
theoretical_slope = -1
def risk_lower_bound(size, dim):
    return 1 / (dim * size)
"""


def resolved(folder, problem):
    return Source.resolve("margin", "own", problem, Places(folder / "results", folder / "results"))


def test_one_boundary_file_serves_a_sweep_and_declares_what_it_knows(tmp_path):
    source = resolved(tmp_path, boundary(tmp_path, SWEPT, params={"level": "3e-1"}, test_pool=20_000))
    for gamma in (0.5, 3.0):
        population = source.population(0, gamma)
        sample = population.sample(100)
        assert np.array_equal(sample.y, sample.x[:, 0] > 0.3)
        assert population.measured.exponent == pytest.approx(gamma, rel=0.1)
        assert vars(source.problem.known(gamma)) == {"bayes_risk": 0, "true_exponent": gamma, "theoretical_slope": -1}
    assert source.problem.has_lower_bound and source.problem.lower_bound(50, 3.0) == 0.01


def test_what_a_boundary_reads_for_one_gamma_is_noted(tmp_path):
    (tmp_path / "level2.0").write_text("0.5")
    code = "import numpy\ndef signed_distance(x, gamma, at): return x[:, 0] - numpy.loadtxt(f'{at}/level{gamma}')"
    source = resolved(tmp_path, boundary(tmp_path, code, params={"at": str(tmp_path)}))
    source.population(0, 2.0)
    assert [Path(path).name for path in source.read_here()] == ["level2.0"]


@pytest.mark.parametrize(
    ("code", "params", "message"),
    [
        (SWEPT, {"level": 0.5, "levle": 0.4}, "no function takes `levle`"),
        (SWEPT, {}, "level"),
        (SWEPT.replace("gamma, level", "level, gamma=2"), {"level": 0.5}, "is the argument `gamma` of sample"),
        (SWEPT + "def flip_probability(x): return x[:, 1]", {"level": 0.5}, "flip_probability should be from 0 to ½"),
        (SWEPT + "theoretical_slope = 0.5", {"level": 0.5}, "theoretical_slope should be a number from -inf to 0"),
    ],
)
def test_a_fault_in_a_sweep_is_named(tmp_path, code, params, message):
    source = resolved(tmp_path, boundary(tmp_path, code, params=params))
    with pytest.raises(InputError, match=message):
        source.prepare("pool", 0)
        source.problem.known(1.0)


@pytest.mark.parametrize(
    ("signature", "params", "exponent", "expected"),
    [
        ("gamma, C", {"C": 3}, 2.5, (2.5, 3)),
        ("gamma=None, C=1", {}, 2.5, (2.5, 1)),
        ("gamma=0.1, C=1", {}, None, (0.1, 1)),
        ("gamma=0.1, C=1", {"gamma": 7}, 2.5, (7, 1)),
    ],
)
def test_a_model_file_takes_params_and_the_margin_exponent(tmp_path, signature, params, exponent, expected):
    (tmp_path / "model.py").write_text(
        f"from sklearn.svm import SVC\ndef build({signature}): return SVC(gamma=gamma, C=C)"
    )
    sample = Sample(np.eye(2), np.arange(2), 0, (), margin_exponent=exponent)
    model = FileLearner(path=tmp_path / "model.py", params=params).build(sample)
    assert (model.gamma, model.C) == expected
