"""Time the same margin cells through the workflow, JAX and Keras, on all of this machine's cores.

python benchmarks/sweep.py [CONFIG] [--keras-cells 4]
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import CORES, ROOT, grid, multiply_rate, read_config, timed, workflow
from scipy import optimize, stats

from relurates.sweep.learning import LearningCell
from relurates.sweep.packing import grouped

# steps.py shows `vmap` to gain up to this factor, on networks up to this N and d. A stack waits for its slowest seed.
VMAP_GAIN = 1.2
VMAP_WIDTH = 13
VMAP_DIM = 50
# What JAX spends beyond the workflow's training time, for balancing its cores.
COMPILE_SECONDS = 0.5
STEP_SECONDS = 10e-6


def jax_orders(cells: list[LearningCell], ours: pd.DataFrame) -> list[dict]:
    """Share the work between the cores, with hindsight: the workflow's run tells how long each cell trains."""
    seeds = [group[0] for group in grouped(ours.index, lambda n: tuple(cells[n].inputs))]
    orders = [{"prepare": seeds[index :: len(CORES)], "stacks": []} for index in range(len(CORES))]
    loads = np.zeros(len(CORES))
    for group in sorted(grouped(ours.index, lambda n: cells[n].stack_key), key=lambda g: -ours["seconds"][g].sum()):
        own = ours.loc[group]
        core = loads.argmin()
        small = own["width"].max() <= VMAP_WIDTH and own["dim"].max() <= VMAP_DIM
        together = small and own["epochs"].max() < VMAP_GAIN * own["epochs"].mean()
        orders[core]["stacks"] += [group] if together else [[n] for n in group]
        loads[core] += (own["seconds"] + STEP_SECONDS * own["steps"]).sum() + COMPILE_SECONDS
    return orders


def keras_sample(ours: pd.DataFrame, count: int) -> list[int]:
    """A short cell from each of `count` ranges of n, taking the problems in turn."""
    sample: list[int] = []
    for numbers in np.array_split(ours.sort_values("n", kind="stable").index.to_numpy(), count) if count else ():
        taken = ours["problem"][numbers].map(ours["problem"][sample].value_counts()).fillna(0)
        sample.append(int(ours["steps"][numbers][taken == taken.min()].idxmin()))
    return sample


def run_peer(peer: str, config: Path, results: Path, orders: list[dict]) -> tuple[pd.DataFrame, float, float]:
    paths = [results / f"{peer}-{core}.json" for core in CORES]
    for core, path, order in zip(CORES, paths, orders, strict=True):
        path.write_text(json.dumps({"core": core} | order))
    script = [sys.executable, str(ROOT / "benchmarks/peers.py"), peer, str(config), str(results)]
    wall, peak = timed(*([*script, str(path)] for path in paths))
    rows = [row for path in paths for row in json.loads(path.read_text())]
    return pd.DataFrame(rows).set_index("cell"), wall, peak


def main(config: Path, keras_cells: int, results: Path) -> None:
    cells = grid(read_config(config, results))
    table = f"{results}/margin/cells.csv"
    our_wall, peak = timed(workflow(config, results, table))
    ours = pd.read_csv(table)
    per_epoch = np.ceil(ours["n"] / cells[0].learner.training.batch_size)
    ours["steps"] = ours["epochs"] * per_epoch

    def report(name: str, own: pd.DataFrame, wall: float, peak: float) -> None:
        steps = (own["epochs"] * per_epoch[own.index]).sum()
        same = ours.loc[own.index]
        risk = stats.gmean((own["risk"] / same["risk"])[(own["risk"] > 0) & (same["risk"] > 0)])
        row = [name, len(own), f"{wall:,.0f}", f"{wall / our_wall:.2f}", f"{1e6 * own['seconds'].sum() / steps:,.0f}"]
        row += [f"{value:.2f}" for value in (peak, steps / same["steps"].sum(), risk)]
        print(f"| {' | '.join(map(str, row))} |", flush=True)

    print("| | cells run | wall s | × workflow | µs a step | peak GB | steps / workflow's | risk / workflow's |")
    report("workflow", ours, our_wall, peak)
    orders = jax_orders(cells, ours)
    one_by_one = [order | {"stacks": [[number] for stack in order["stacks"] for number in stack]} for order in orders]
    report("plain JAX", *run_peer("jax_plain", config, results, one_by_one))
    jax, jax_wall, peak = run_peer("jax", config, results, orders)
    report("tuned JAX", jax, jax_wall, peak)

    sample = keras_sample(ours, keras_cells)
    orders = [{"prepare": [], "stacks": [[n] for n in sample[index :: len(CORES)]]} for index in range(len(CORES))]
    for peer, name in (("keras", "Keras fit"), ("keras_tuned", "Keras fit, tuned")) if sample else ():
        keras, _, peak = run_peer(peer, config, results, orders)
        # What Keras takes beyond the workflow is a price for each step and one for each epoch, whatever N is.
        same = ours.loc[keras.index]
        counts = ["steps", "epochs"]
        extra = keras["seconds"] * same["epochs"] / keras["epochs"] - same["seconds"]
        prices = optimize.nnls(same[counts], extra)[0]
        report(f"{name} (scaled)", keras, our_wall + ours[counts].sum() @ prices / len(CORES), peak)

    arithmetic = (jax["operations"] * ours["n"] * ours["epochs"]).sum() / multiply_rate()
    print(f"\nCore-seconds: JAX's whole sweep {jax_wall * len(CORES):.0f}, its training {jax['seconds'].sum():.0f},")
    print(f"the workflow's training {ours['seconds'].sum():.0f}, the products alone at NumPy's rate {arithmetic:.0f},")
    print(f"counting test errors {jax['counting'].sum():.0f}, and the weighted risk {jax['weighting'].sum():.0f}.")
    print("Keras trained:", "; ".join(str(cells[number]) for number in sample))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, default=ROOT / "config/config.yaml")
    parser.add_argument("--keras-cells", type=int, default=4, help="how many cells Keras trains")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(arguments.config.resolve(), arguments.keras_cells, Path(folder))
