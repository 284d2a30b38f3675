"""What the benchmarks share."""

import os
import subprocess
import sys
import time
import timeit
from pathlib import Path
from typing import IO

import numpy as np
import psutil
import yaml
from snakemake.utils import update_config
from threadpoolctl import threadpool_limits

from relurates.run.config import Config, load_config
from relurates.sweep.learning import LearningCell
from relurates.sweep.places import Places

ROOT = Path(__file__).resolve().parents[1]
CORES = sorted(psutil.Process().cpu_affinity())
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1") | {"TF_CPP_MIN_LOG_LEVEL": "3"}


def read_config(path: Path, results: Path) -> Config:
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, yaml.safe_load(path.read_text()) | {"results": results})
    config["margin"]["yardsticks"] = []
    return load_config(config)


def grid(config: Config) -> list[LearningCell]:
    return config.margin.cells(Places(config.results, config.results))


def workflow(config: Path, results: Path, *arguments: str, with_yardsticks: bool = False) -> list[str]:
    options = ["--cores", str(len(CORES)), "--configfile", str(config), "--config", f"results={results}"]
    options += [] if with_yardsticks else ["margin={yardsticks: []}"]
    return [sys.executable, "-m", "snakemake", *arguments, *options]


def multiply_rate() -> float:
    """Floating-point operations a second in a large float32 product, on one core."""
    matrix = np.ones((1500, 1500), np.float32)
    with threadpool_limits(1):
        return 2 * 1500**3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=10))


def timed(*commands: list[str], console: IO | int = subprocess.DEVNULL) -> tuple[float, float]:
    """Run the commands side by side. Returns the wall time, and the GB of the largest process."""
    started = time.perf_counter()
    peak = 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": console}
    for process in [subprocess.Popen(c, cwd=ROOT, env=os.environ | ONE_THREAD, **quiet) for c in commands]:
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(process.args)}")
        peak = max(peak, usage.ru_maxrss)
    return time.perf_counter() - started, peak * 1024 / 1e9
