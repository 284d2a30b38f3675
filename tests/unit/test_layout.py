"""The package's rooms, and what importing them does."""

import ast
import re
import subprocess
import sys

from project import ROOT

PACKAGE = ROOT / "src/relurates"


def in_new_python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, stderr=subprocess.DEVNULL).split()


def test_each_room_imports_only_from_those_below_it():
    page = (ROOT / "docs/development.md").read_text()
    rooms = re.findall(r"^\| `(\w+)` \|", page, re.M)
    assert sorted(rooms) == sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))
    upwards = []
    for path in PACKAGE.glob("*/**/*.py"):
        allowed = rooms[rooms.index(path.relative_to(PACKAGE).parts[0]) :]
        for node in ast.walk(ast.parse(path.read_text())):
            module = getattr(node, "module", None) or "" if isinstance(node, ast.ImportFrom) else ""
            if module.startswith("snakemake") or (
                module.startswith("relurates.") and module.split(".")[1] not in allowed
            ):
                upwards.append(f"{path} imports {module}")
    assert upwards == []


def test_importing_every_module_leaves_the_garbage_collector_and_keras_alone():
    code = """
import gc, pkgutil, relurates, importlib
for module in pkgutil.walk_packages(relurates.__path__, "relurates."):
    importlib.import_module(module.name)
import tensorflow
print(gc.isenabled(), tensorflow.keras.layers.Dense.__name__)
"""
    assert in_new_python(code) == ["True", "Dense"]


def test_planning_a_run_loads_no_large_library():
    code = """
import sys, relurates.run.step_jobs, relurates.run.data_jobs, relurates.run.config_files
relurates.learners.learner.Learner.kinds(), relurates.problems.classification.ClassificationProblem.kinds()
print(*{"tensorflow", "pandas", "matplotlib", "sklearn", "pyarrow", "scipy.stats"} & sys.modules.keys())
"""
    assert in_new_python(code) == []
