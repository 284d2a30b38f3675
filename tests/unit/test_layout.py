"""The package's rooms, and what importing them does."""

import ast
import graphlib
import re
import subprocess
import sys

from project import ROOT

PACKAGE = ROOT / "src/relurates"


def in_new_python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, stderr=subprocess.DEVNULL).split()


def imports_by_module():
    """What each module imports, inside functions and for type checking too."""
    paths = {".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")}
    imports = {}
    for module, path in paths.items():
        imports[module] = set()
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imports[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                submodules = {f"{node.module}.{alias.name}" for alias in node.names} & paths.keys()
                imports[module] |= {node.module, *submodules}
    return imports


def test_each_room_imports_only_from_those_below_it():
    page = (ROOT / "docs/development.md").read_text()
    rooms = re.findall(r"^\| `(\w+)` \|", page, re.M)
    assert sorted(rooms) == sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))
    upwards = []
    for module, imported in imports_by_module().items():
        room = module.split(".")[1]
        above = [f"relurates.{other}" for other in rooms[: rooms.index(room)]] if room in rooms else []
        forbidden = tuple(f"{name}." for name in [*above, "snakemake"])
        upwards += [f"{module} imports {name}" for name in imported if f"{name}.".startswith(forbidden)]
    assert upwards == []


def test_no_modules_import_each_other():
    order = list(graphlib.TopologicalSorter(imports_by_module()).static_order())
    assert order.index("relurates.sweep.experiment") < order.index("relurates.sweep.learning")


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
import sys, relurates.run.cell_jobs, relurates.run.job, relurates.run.config_files
relurates.learners.learner.Learner.kinds(), relurates.problems.classification.ClassificationProblem.kinds()
relurates.measures.measure.Measure.kinds(), relurates.data.splits.split.Split.kinds()
relurates.data.encoders.encoder.Encoder.kinds()
print(*{"tensorflow", "pandas", "matplotlib", "sklearn", "pyarrow", "scipy.stats"} & sys.modules.keys())
"""
    assert in_new_python(code) == []
