"""Which edits change a fingerprint, on a small package made for the purpose."""

from functools import cache

import pytest

from relurates.base import fingerprint
from relurates.base.syntax import script_digest

FILES = {
    "__init__": "",
    "base/__init__": "",
    "base/settings": "class Section: pass",
    "maths": "import numpy as np\nRATE = 2\ndef grow(x):\n    return np.exp(RATE * x)\ndef unused(): return 1",
    "keys": """
from relurates.base.settings import Section
class Keys(Section):
    steps: int = 3
    colour: str = "red"
    def cost(self): return 1
    def scale(self): return 5
class Layer(object):
    def call(self): return 7
""",
    "main": """
from relurates import maths
from .keys import Keys, Layer
def run(x: float):
    "Runs."
    if x < 0:
        raise ValueError(f"{x} is negative")
    log.info("started")
    return maths.grow(x) * Keys().steps * Keys().scale(), Layer()
""",
}


@pytest.fixture
def fingerprint_of(tmp_path, monkeypatch):
    def compute(files):
        package = tmp_path / str(len(list(tmp_path.iterdir()))) / "relurates"
        (package / "base").mkdir(parents=True)
        for name, text in files.items():
            (package / f"{name}.py").write_text(text)
        monkeypatch.setattr(fingerprint, "PACKAGE", package)
        return fingerprint.Walk(cache(fingerprint.Module)).run(("relurates.main:run",)).value

    monkeypatch.setattr(fingerprint, "is_own_module", fingerprint.is_own_module.__wrapped__)
    return compute


@pytest.mark.parametrize(
    ("module", "old", "new", "counts"),
    [
        ("maths", "RATE = 2", "RATE = 3", True),
        ("maths", "numpy as np", "cupy as np", True),
        ("maths", "RATE = 2", "RATE = 2\nnp.seterr(all='raise')", True),
        ("maths", "RATE = 2", "RATE = 2\nRATE += 1", True),
        ("__init__", "", "import os\nos.environ['XLA_FLAGS'] = 'fast'", True),
        ("keys", "= 3", "= 4", True),
        ("keys", "return 5", "return 6", True),
        ("keys", "return 7", "return 8", True),  # a library may call it
        ("main", "x < 0", "x <= 0", True),
        ("maths", "return 1", "return 2", False),
        ("keys", "red", "blue", False),
        ("keys", "return 1", "return 2", False),
        ("keys", "    colour", "    noise: float = 0\n    colour", False),
        ("main", "Runs.", "Goes.", False),
        ("main", "x: float", "x: int", False),
        ("main", "is negative", "is below zero", False),
        ("main", '    log.info("started")\n', "    # quiet\n", False),
    ],
)
def test_an_edit_counts_if_it_can_change_a_number(fingerprint_of, module, old, new, counts):
    assert old in FILES[module]
    edited = FILES | {module: FILES[module].replace(old, new)}
    assert (fingerprint_of(edited) != fingerprint_of(FILES)) == counts


def test_moving_a_definition_to_another_file_does_not_count(fingerprint_of):
    moved = {"maths": FILES["maths"].replace("RATE = 2", "from relurates.rate import RATE"), "rate": "RATE = 2"}
    assert fingerprint_of(FILES | moved) == fingerprint_of(FILES)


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
