"""Both halves of the GPU benchmark, on the CPU, and the flags that a GPU job gives XLA."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from project import ROOT

from relurates.training.device import GPU_FLAGS


def run(script, *arguments):
    return subprocess.run([sys.executable, ROOT / "benchmarks" / script, *arguments], capture_output=True, text=True)


def test_jax_gets_the_trainers_results_from_its_exported_programs_and_notices_others(tmp_path):
    pytest.importorskip("jax")
    assert run("gpu_export.py", tmp_path).returncode == 0
    assert [bool(re.search(r"mhlo\.\w+ %", path.read_text())) for path in tmp_path.glob("*.mlir")] == [False] * 3
    measured = run("gpu_run.py", tmp_path)
    assert measured.returncode == 0, measured.stderr
    rows = [line.split(" | ") for line in measured.stdout.splitlines()[-3:]]
    assert [row[0] for row in rows] == ["| narrow", "| stacked", "| wide"]
    assert all(float(row[3]) < 1e-3 and row[4] == "True" for row in rows)

    description = json.loads((tmp_path / "programs.json").read_text())
    description["programs"] = {"narrow": description["programs"]["narrow"]}
    (tmp_path / "programs.json").write_text(json.dumps(description))
    outputs = list(np.load(tmp_path / "narrow-outputs.npz").values())
    outputs[6] *= 1.01  # the second layer
    np.savez(tmp_path / "narrow-outputs.npz", *outputs)
    assert "differ from the CPU's results" in run("gpu_run.py", tmp_path).stderr


@pytest.mark.parametrize(("extra", "is_known"), [("", True), ("--xla_gpu_enable_command_buffer=+LOOP", False)])
def test_tensorflows_xla_knows_the_flags_for_a_gpu(extra, is_known):
    """It reads them on any device, and refuses one that it does not know."""
    code = "import tensorflow as tf; tf.function(tf.sin, jit_compile=True)(1.0)"
    env = os.environ | {"XLA_FLAGS": " ".join([*GPU_FLAGS, extra])}
    assert (subprocess.run([sys.executable, "-c", code], env=env, capture_output=True).returncode == 0) == is_known
