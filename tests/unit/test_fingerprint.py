"""Which edits change a fingerprint, on a small package made for the purpose, and what the real ones cover."""

import golden
import pytest

from relurates.base import fingerprint
from relurates.base.errors import ChangedError
from relurates.base.syntax import script_digest

FILES = {
    "maths": "import numpy as np\nRATE = 2\ndef grow(x):\n    return np.exp(RATE * x)",
    "keys": "STEPS = 3",
    "late": "SHIFT = 5",
    "unused": "SIZE = 7",
    "main": """
from relurates import maths
from .keys import STEPS
def run(x: float):
    "Runs."
    import relurates.late
    if x < 0:
        raise ValueError(f"{x} is negative")
    log.info("started")
    return maths.grow(x) * STEPS
""",
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "relurates").mkdir()
    for name, text in FILES.items():
        (tmp_path / f"relurates/{name}.py").write_text(text)
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path / "relurates")
    for name in ("is_own_module", "read_module"):
        monkeypatch.setattr(fingerprint, name, getattr(fingerprint, name).__wrapped__)
    return tmp_path / "relurates"


@pytest.mark.parametrize(
    ("module", "old", "new", "counts"),
    [
        ("maths", "RATE = 2", "RATE = 3", True),
        ("maths", "numpy as np", "cupy as np", True),
        ("keys", "3", "4", True),
        ("late", "5", "6", True),
        ("main", "x < 0", "x <= 0", True),
        ("main", '"started"', "maths.reset()", True),
        ("unused", "7", "8", False),
        ("main", "Runs.", "Goes.", False),
        ("main", "x: float", "x: int", False),
        ("main", "is negative", "is below zero", False),
        ("main", '    log.info("started")\n', "    # quiet\n", False),
    ],
)
def test_an_edit_counts_if_it_can_change_a_number(package, module, old, new, counts):
    planned = fingerprint.fingerprint("relurates.main:run")
    assert old in FILES[module]
    (package / f"{module}.py").write_text(FILES[module].replace(old, new))
    assert (fingerprint.fingerprint("relurates.main:run").value != planned.value) == counts
    if counts:
        with pytest.raises(ChangedError):
            planned.verify()
    else:
        planned.verify()


@pytest.fixture(scope="module")
def parts_by_module(tmp_path_factory):
    found = {}
    for cell in golden.planned_cells(tmp_path_factory.mktemp("results")).values():
        for part in cell.parts:
            for module in part.code.modules:
                found.setdefault(module.name.removeprefix("relurates."), set()).add(part.name)
    return found


@pytest.mark.parametrize(
    ("module", "among", "not_among"),
    [
        ("training.program", {"network learner", "mnist data"}, {"sphere data", "linear learner"}),
        ("training.device", {"network learner", "file learner"}, {"sphere problem"}),
        ("learners.network", {"network learner"}, {"linear learner", "sphere problem"}),
        ("sweep.experiment", {"network learner", "sphere problem"}, {"sphere data"}),
        ("problems.kinds.sphere", {"sphere problem", "ball problem"}, {"horizon problem", "network learner"}),
        ("problems.filter", {"sphere data", "mnist data", "table data"}, {"shallow learner"}),
        ("base.seeding", {"sphere data", "network learner", "curve table data"}, set()),
        ("data.encoders.transformers", {"scores encoder"}, {"network learner"}),
        ("measures.kinds.error", {"error measure", "balanced measure"}, {"mse measure", "sphere problem"}),
    ],
)
def test_a_module_counts_for_the_parts_whose_numbers_it_decides(parts_by_module, module, among, not_among):
    assert among <= parts_by_module[module] and not not_among & parts_by_module[module]


def test_plumbing_readers_and_figures_count_for_no_part(parts_by_module):
    rooms = ("base.files", "learners.network_cost", "data.reading", "data.tabular", "plots", "report", "run")
    assert [module for module in parts_by_module if module.startswith(rooms)] == []


def test_a_users_script_counts_by_its_code_and_its_imports(tmp_path):
    scripts = [
        "from a import f\nf(1)",
        '"""Doc."""\nfrom a import f  # why\nf( 1 )\nprint("done")',
        "from b import f\nf(1)",
        "from a import f\nf(1)\nprint(f(2))",
    ]
    for index, script in enumerate(scripts):
        (tmp_path / f"{index}.py").write_text(script)
    first, reworded, *others = (script_digest(tmp_path / f"{index}.py") for index in range(4))
    assert first == reworded and first not in others
