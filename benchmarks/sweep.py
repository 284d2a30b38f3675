"""Time the same margin cells through the workflow, Keras and JAX, on all of this machine's cores.

python benchmarks/sweep.py [CONFIG] [--keras-cells 4]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import CORES, ROOT, grid, read_config, timed, workflow
from scipy import stats

from relurates.studies.margin.grid import MarginCell
from relurates.sweep.packing import grouped


def shares(cells: list[MarginCell], numbers: list[int], seconds: pd.Series) -> list[list[int]]:
    """Split cells between the cores by their measured times, and keep those that share a JAX program together."""
    parts: list[list[int]] = [[] for _ in CORES]
    for group in sorted(grouped(numbers, lambda number: cells[number].stack), key=lambda g: -seconds[g].sum()):
        min(parts, key=lambda part: seconds[part].sum() + len(part) / 2).extend(group)
    return parts


def run_peer(peer: str, config: Path, results: Path, parts: list[list[int]]) -> tuple[pd.DataFrame, float, float]:
    outputs = {core: results / f"{peer}-{core}.json" for core, part in zip(CORES, parts, strict=True) if part}
    script = [sys.executable, str(ROOT / "benchmarks/peers.py"), peer, str(config), str(results)]
    pairs = zip(outputs.items(), parts, strict=False)
    wall, peak = timed(*([*script, str(core), str(path), *map(str, part)] for (core, path), part in pairs))
    return pd.concat(map(pd.read_json, outputs.values())).set_index("cell"), wall, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", nargs="?", type=Path, default=ROOT / "config/config.yaml")
    parser.add_argument("--keras-cells", type=int, default=4, help="how many cells Keras trains")
    arguments = parser.parse_args()
    config = arguments.config.resolve()
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder)
        cells, table = grid(read_config(config, results)), f"{results}/margin/cells.csv"
        preparing, _ = timed(workflow(config, results, table, "--until", "filter"))
        training, peak = timed(workflow(config, results, table))
        ours = pd.read_csv(table)
        per_epoch = np.ceil(ours["n"] / cells[0].setup.variant.training.batch_size)
        steps = ours["epochs"] * per_epoch

        def report(name: str, own: pd.DataFrame, wall: float, peak: float) -> dict:
            own_steps, same = (own["epochs"] * per_epoch[own.index]).sum(), ours.loc[own.index]
            both = (own["risk"] > 0) & (same["risk"] > 0)
            row = {"": name, "cells run": len(own), "wall s": preparing + wall}
            row["× workflow"] = (preparing + wall) / (preparing + training)
            row |= {"µs a step": 1e6 * own["seconds"].sum() / own_steps, "peak GB": peak}
            row["steps / workflow's"] = own_steps / steps[own.index].sum()
            return row | {"risk / workflow's": stats.gmean((own["risk"] / same["risk"])[both])}

        rows = [report("workflow", ours, training, peak)]
        jax, wall, peak = run_peer("jax", config, results, shares(cells, list(ours.index), ours["seconds"]))
        rows.append(report("JAX", jax, wall, peak))

        # Keras gets cells spread evenly over n, from those of at most the median number of steps.
        by_size = ours[steps <= steps.median()].sort_values(["n", "problem"], kind="stable").index
        sample = list(
            by_size[((np.arange(arguments.keras_cells) + 0.5) * len(by_size) / arguments.keras_cells).astype(int)]
        )
        for peer, name in (("keras", "Keras fit"), ("keras_tuned", "Keras fit, tuned")):
            keras, _, peak = run_peer(peer, config, results, shares(cells, sample, steps))
            # Its time for the whole grid is the workflow's plus its extra time a step, which hardly depends on N.
            sampled = (keras["epochs"] * per_epoch[sample]).sum()
            extra = keras["seconds"].sum() / sampled - ours["seconds"][sample].sum() / steps[sample].sum()
            rows.append(report(f"{name} (scaled)", keras, training + extra * steps.sum() / len(CORES), peak))

    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=["", "", ",.0f", ".2f", ",.0f", ".2f", ".2f", ".2f"]))
    print(f"\nCore-seconds of training: workflow {ours['seconds'].sum():.0f}, JAX {jax['seconds'].sum():.0f}.")
    print(
        f"In every row: {preparing:.0f} s of preparing the data, and core-seconds of {jax['counting'].sum():.0f} ",
        end="",
    )
    print(f"for counting test errors and {jax['weighting'].sum():.0f} for the weighted risk.")
    print("Keras trained:", "; ".join(str(cells[number]) for number in sample))


if __name__ == "__main__":
    main()
