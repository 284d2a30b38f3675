"""Hold the planned memory against the measured peak, up to the largest network that this machine admits.

Each network takes four steps and writes a checkpoint, which needs 12 bytes of scratch disk a parameter.
"""

import json
import math
import tempfile
from pathlib import Path

import yaml
from common import timed, workflow
from tabulate import tabulate

from relurates.learners.network_cost import BYTES_PER_PARAMETER, parameter_count
from relurates.sweep.machine import GB, Machine
from relurates.sweep.resources import Resources


def measure(width: int) -> list:
    problem = {"gammas": 1, "sizes": 64, "seeds": 1, "test_size": 100, "risk_points": 100}
    margin = {"run": "sphere50", "problems": {"sphere50": problem}, "training": {"max_epochs": 2, "patience": 2}}
    margin["network"] = {"width_scale": width, "width_exponent": 0}
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_text(yaml.safe_dump({"margin": margin, "resources": {"checkpoint_minutes": 1e-9}}))
        timed(workflow(config, Path(folder), f"{folder}/margin/cells.csv"))
        [job] = (json.loads(path.read_text()) for path in Path(folder).glob("margin/batches/*.done.json"))
    parameters = parameter_count((50, 3 * width, 2 * width, width, 1))
    return [width, parameters, job["estimated_memory"] / GB, job["memory"] / GB]


if __name__ == "__main__":
    largest = math.floor(math.sqrt((Machine.local(Resources(), 1).memory - 1.2 * GB) / BYTES_PER_PARAMETER / 8))
    rows = [measure(width) for width in (100, 1000, largest)]
    print(tabulate(rows, ["N", "parameters", "planned GB", "measured GB"], "github", floatfmt=".2f", intfmt=","))
    print(f"\nBytes for each further parameter: {GB * (rows[-1][3] - rows[0][3]) / (rows[-1][1] - rows[0][1]):.1f}")
