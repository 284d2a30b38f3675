"""Numbers that each released part of the code is known to give.

After a change to code that decides numbers, run one of these and commit what it writes:

    python tests/golden/golden.py                      # the numbers hold, so the revisions stay
    python tests/golden/golden.py "network learner"    # these parts give new numbers, and get a new revision
"""

import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml
from PIL import Image
from snakemake.utils import update_config

from relurates.run.config import load_config
from relurates.sweep.local_pool import compute_here
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.resources import Resources
from relurates.sweep.revisions import DECLARATIONS
from relurates.sweep.store import read_record, result_rows

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
GRIDS = {
    HERE / "config.yaml": ("margin", "construction", "approximation", "regression"),
    HERE / "tables.yaml": ("margin", "curve"),
    HERE / "dates.yaml": ("curve",),
    HERE / "media.yaml": ("curve",),
}
NUMBERS = HERE / "numbers.json"
UNCHECKED = {"seconds", "errors", "class_errors"}
# What another processor's round-off may do. Columns of regression fits that are not listed here are not checked:
# those are local searches, which round-off sends to another minimum.
TOLERANCES = {"margin": 2e-3, "construction": 1e-6, "approximation": 1e-4}
REGRESSION_TOLERANCES = {"train_loss": 0.004, "start_loss": 0.004, "risk": 0.12, "norm": 1e-3, "norm_bound": 1e-9}
# Fits to noise have more minima. Other kernels of OpenBLAS moved a risk by up to 23%, and a loss by 3%.
NOISY_TOLERANCES = {"train_loss": 0.04, "start_loss": 0.04, "risk": 0.3, "norm": 0.01, "norm_bound": 1e-9}


def write_media(folder):
    """Sixty rows, each with a sentence and a picture."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["note,picture,is_even"]
    for row in range(60):
        pixels = (np.arange(16) * (row + 1) + 90 * (row % 2)) % 251
        Image.fromarray(np.uint8(pixels.reshape(4, 4))).save(folder / f"{row}.png")
        lines.append(f"the count is {row} and leaves {row % 4} of four,{row}.png,{row % 2 == 0}")
    (folder / "notes.csv").write_text("\n".join(lines))


def planned_cells(results):
    """The grids' cells by name."""
    cells = {}
    write_media(results / "media")
    for path, studies in GRIDS.items():
        values = yaml.safe_load((ROOT / "config/config.yaml").read_text())
        text = path.read_text().replace("path: ", f"path: {ROOT}/").replace(f"{ROOT}/MEDIA", str(results / "media"))
        update_config(values, yaml.safe_load(text))
        config = load_config(values)
        for study in studies:
            cells |= {f"{study}: {cell}": cell for cell in config.study(study).cells(Places(results, results))}
    return cells


def compute(results):
    """Run the grids, and return each cell's rows. This process trains Φ0, so it must not have used TensorFlow."""
    cells = planned_cells(results)
    compute_here(list(cells.values()), Machine.local(Resources(), 2), results / "workers.log")
    numbers = {}
    for name, cell in cells.items():
        rows = result_rows(read_record(cell.path)["result"])
        numbers[name] = [{key: value for key, value in row.items() if key not in UNCHECKED} for row in rows]
    return numbers


def differences(name, rows, expected_rows):
    """Where a cell's rows are not the expected ones, beyond round-off."""
    study = name.partition(":")[0]
    if len(rows) != len(expected_rows):
        return [f"{name}: {len(rows)} rows, not {len(expected_rows)}"]
    found = []
    for row, expected_row in zip(rows, expected_rows, strict=True):
        for column, expected in expected_row.items():
            tolerance = TOLERANCES.get(study) or regression_tolerance(name, column)
            value = row.get(column)
            if isinstance(expected, str) or value is None:
                holds = value == expected
            else:
                holds = tolerance is None or math.isclose(value, expected, rel_tol=tolerance, abs_tol=1e-12)
            if not holds:
                found.append(f"{name}: {column} is {value}, not {expected}")
    return found


def regression_tolerance(name, column):
    if not any(model in name for model in ("shallow", "norm_constrained", "cnn")):
        return 1e-3
    is_mostly_noise = any(target in name for target in ("zero", "mass", "bumps"))
    return (NOISY_TOLERANCES if is_mostly_noise else REGRESSION_TOLERANCES).get(column)


def declare(new_revisions):
    declared = json.loads(DECLARATIONS.read_text())
    golden = json.loads(NUMBERS.read_text())
    with tempfile.TemporaryDirectory() as folder:
        cells = planned_cells(Path(folder))
        parts = {part.name: part for cell in cells.values() for part in cell.parts}
        if unknown := set(new_revisions) - parts.keys():
            sys.exit(f"No part is called {', '.join(unknown)}. The parts are: {', '.join(parts)}.")
        numbers = compute(Path(folder))

    faults = []
    for name, cell in cells.items():
        if name not in golden or any(part.name in new_revisions for part in cell.parts):
            golden[name] = numbers[name]
        faults += differences(name, numbers[name], golden[name])
    if faults:
        edited = [name for name, part in parts.items() if isinstance(part.revision, str)]
        sys.exit("\n".join([*faults, f"Name the parts that give new numbers. These were edited: {', '.join(edited)}."]))

    for name, part in parts.items():
        revision = declared[name]["revision"] + (name in new_revisions) if name in declared else 1
        declared[name] = {"revision": revision, "fingerprint": part.code.value}
    write_lines(DECLARATIONS, {name: declared[name] for name in sorted(parts)})
    write_lines(NUMBERS, {name: golden[name] for name in cells})


def write_lines(path, entries):
    lines = [f" {json.dumps(key, ensure_ascii=False)}: {json.dumps(value)}" for key, value in entries.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    declare(sys.argv[1:])
