"""Packing and result files."""

import json
import threading
from concurrent.futures import Future

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT

from relurates.base.csv_files import read_csv, write_csv
from relurates.base.errors import InputError
from relurates.base.files import atomic, wait_for_files
from relurates.run.config import load_config
from relurates.sweep import local_pool
from relurates.sweep.machine import Machine
from relurates.sweep.packing import pack
from relurates.sweep.places import Places
from relurates.sweep.resources import Resources
from relurates.sweep.runner import Outcome
from relurates.sweep.store import read_record, write_result


def paper_cells(keys, **study_keys):
    config = yaml.safe_load((ROOT / "config/paper.yaml").read_text())
    usual = yaml.safe_load((ROOT / "config/config.yaml").read_text())["margin"]["problems"]
    problems = {name: usual[name] | own | keys for name, own in config["margin"]["problems"].items()}
    config["margin"] |= study_keys | {"problems": problems}
    return load_config(config).margin.cells(Places(ROOT / "results", ROOT / "results"))


@pytest.fixture(scope="module")
def cells():
    return paper_cells({"seeds": 4})


@given(
    st.integers(1, 300),
    st.sampled_from(["cpu", "gpu", "gpu_only"]),
    st.floats(5, 600),
    st.floats(2, 100),
    st.integers(1, 40),
)
def test_every_cell_is_packed_once_within_the_limits(cells, jobs, device, minutes, memory, stride):
    machine = Machine.remote(Resources(job_minutes=minutes, memory_gb=memory), jobs, device)
    batches = pack(cells[::stride], machine)
    assert sorted(cell.path for batch in batches for cell in batch.cells) == sorted(c.path for c in cells[::stride])
    for batch in batches:
        assert len(batch.stacks) == 1 or batch.seconds <= 60 * minutes
        assert all(len({(c.setup.source.name, c.gamma, c.size) for c in stack}) == 1 for stack in batch.stacks)
        assert batch.memory < batch.memory_request(1) * 10**6 < batch.memory_request(2) * 10**6


def test_seeds_stack_on_a_gpu_and_the_largest_cells_get_their_own_job(cells):
    on_gpu, on_cpu = (pack(cells, Machine.remote(Resources(), 200, device)) for device in ("gpu", "cpu"))
    assert {len(stack) for batch in on_cpu for stack in batch.stacks} == {1}
    assert max(len(stack) for batch in on_gpu for stack in batch.stacks) == 4
    largest = [batch for batch in on_gpu if any(c.gamma == 0.1 and c.size == 28_038 for c in batch.cells)]
    assert [len(batch.cells) for batch in largest] == [1] * 8


def test_the_papers_grid_is_a_few_long_jobs_whose_host_memory_is_not_the_cards():
    batches = pack(paper_cells({}), Machine.remote(Resources(), 200, "gpu"))
    on_cards = [batch for batch in batches if batch.machine.gpu]
    assert 5 < len(on_cards) < 40 and np.median([batch.seconds for batch in on_cards]) > 300
    assert np.median([batch.memory_request(1) for batch in on_cards]) < 16_000


def test_each_cell_goes_where_it_is_faster_and_scikit_learn_never_to_a_card():
    cells = paper_cells({"seeds": 1}, yardsticks=["linear"])
    for batch in pack(cells, Machine.remote(Resources(), 200, "gpu")):
        for cell in batch.cells:
            gpu = cell.cost.gpu
            assert (gpu is None) == cell.setup.is_yardstick
            assert batch.machine.gpu == bool(gpu and gpu.latency + gpu.seconds < cell.cost.cpu_seconds)


def test_a_small_card_skips_what_the_host_could_hold(cells):
    machine = Machine.remote(Resources(memory_gb=500, gpu_memory_gb=16), 200, "gpu")
    cell = next(cell for cell in cells if cell.gamma == 0.1 and cell.size == 28_038)
    assert "39 GB on the card; resources.gpu_memory_gb allows 16" in machine.refusal(**machine.needs(cell.cost))
    assert machine.without_gpu.admits(cell.cost)


def test_cells_that_are_all_skipped_still_get_a_job(cells):
    [batch] = pack(cells[:5], Machine.local(Resources(max_width=1), 8))
    assert len(batch.cells) == 5 and batch.seconds == 0


@given(st.integers(1, 16), st.integers(1, 40), st.integers(4, 200))
def test_a_laptops_pools_have_every_cell_once_and_fit_its_cores_and_memory(cells, cores, stride, memory_gb):
    machine = Machine(Resources(), cluster=False, device="cpu", slots=cores, memory=memory_gb * 10**9)
    batches = pack(cells[::stride], machine)
    assert sorted(cell.path for batch in batches for cell in batch.cells) == sorted(c.path for c in cells[::stride])
    assert len(batches) <= cores
    for batch in batches:
        assert batch.workers == 1 or (batch.workers <= cores and batch.workers * batch.memory <= machine.memory)


def test_one_large_cell_does_not_take_the_cores_from_the_small_ones(cells):
    small = [cell for cell in cells if cell.cost.width < 60]
    large = next(cell for cell in cells if cell.gamma == 0.1 and cell.size == 28_038)
    batches = pack([large, *small], Machine(Resources(), cluster=False, device="cpu", slots=8, memory=50 * 10**9))
    assert {len(batch.cells): batch.workers for batch in batches} == {1: 1, len(small): 8}


def test_the_table_waits_for_a_cell_that_shows_late(cells, tmp_path, monkeypatch):
    monkeypatch.setattr(cells[1], "path", str(tmp_path / "late" / "cell.json"))
    with pytest.raises(InputError, match="cannot be read after 0 s"):
        wait_for_files([cells[1].path], 0, read_record)
    threading.Timer(0.2, write_result, [cells[1], {"status": "converged"}, "a node"]).start()
    wait_for_files([cells[1].path], 60, read_record)
    assert read_record(cells[1].path)["device"] == "a node"


def test_a_result_records_where_it_came_from(cells, tmp_path, monkeypatch):
    monkeypatch.setattr(cells[1], "path", str(tmp_path / "cell.json"))
    write_result(cells[1], {"status": "converged"}, "a device")
    record = read_record(cells[1].path)
    assert (record["format"], record["device"], record["cell"]["seed"]) == (1, "a device", 1)
    assert record["settings"]["training"]["learning_rate"] == 1e-5
    assert record["revisions"].keys() == {"sphere data", "sphere problem", "network learner"}
    assert {"python", "relurates", "tensorflow", "numpy"} <= record["versions"].keys()
    (tmp_path / "cell.json").write_text(json.dumps(record | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade"):
        read_record(cells[1].path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a.txt").write_text("old")
    with pytest.raises(OSError, match="No space"), atomic(tmp_path / "a.txt") as scratch:
        scratch.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_table_keeps_every_digit_and_every_name(tmp_path):
    table = pd.DataFrame({"problem": ["007", "NA"] * 500, "risk": np.random.default_rng(0).lognormal(0, 20, 1000)})
    write_csv(table, tmp_path / "cells.csv")
    pd.testing.assert_frame_equal(read_csv(tmp_path / "cells.csv"), table, check_exact=True)


@pytest.mark.parametrize(("slots", "memory_gb", "most_workers"), [(1, 16, 1), (8, 16, 8), (8, 2, 2)])
def test_the_local_pool_fills_its_cores_within_its_memory_and_hands_out_each_cell_once(
    tmp_path, monkeypatch, slots, memory_gb, most_workers
):
    tasks = []

    class Noting:
        def __init__(self):
            self.started = set()
            self.programs = set()

        def submit(self, task, batch, *_):
            tasks.append((self, task.__name__, batch))
            future = Future()
            future.set_result(Outcome())
            return future

        def close(self):
            pass

    monkeypatch.setattr(local_pool, "Worker", Noting)
    monkeypatch.setattr(local_pool, "_kept", [])
    grid = paper_cells({"seeds": 2}, yardsticks=["linear"])
    cells = [cell for cell in grid if cell.gamma == 5 and cell.source.name == "sphere3"]
    machine = Machine(Resources(), cluster=False, device="cpu", slots=slots, memory=memory_gb * 15 * 10**8)
    local_pool.compute_here(cells, machine, tmp_path / "log")

    computed = [cell.path for _, name, batch in tasks if name == "compute" for cell in batch.cells]
    assert sorted(computed) == sorted(cell.path for cell in cells)
    assert len({worker for worker, _, _ in tasks}) == most_workers
    if slots > 1:  # TensorFlow loads in one worker while another starts on the baselines
        assert [(name, batch.process) for _, name, batch in tasks[:2]] == [
            ("load_libraries", "trainer"),
            ("load_libraries", "plain"),
        ]
