"""Run the default config in a scratch folder, and say where the time went."""

import json
import re
import resource
import sys
import tempfile
from pathlib import Path

from common import ROOT, timed, workflow
from tabulate import tabulate

from relurates.settings.config import STUDIES


def total(logs: Path, phrase: str) -> float:
    text = "".join(path.read_text() for path in logs.rglob("*.log"))
    return sum(map(float, re.findall(rf"^{phrase} ([\d.]+) s", text, re.M)))


def main(results: Path) -> None:
    wall, peak = timed(workflow(ROOT / "config/config.yaml", results))
    spent, logs = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), results / "logs"
    overhead = {
        "imports": total(logs, "started after") + total(logs, "imported TensorFlow in"),
        "compilation": total(logs, "compiled or found the program in"),
        "Snakemake": spent - total(logs, "finished after"),
    }
    parts = {study: total(logs / study, "finished after") for study in STUDIES}
    parts |= {f"of all these, {name}": seconds for name, seconds in overhead.items()}
    rows = [(name, f"{seconds:.0f}", f"{seconds / spent:.1%}") for name, seconds in parts.items()]
    print(tabulate(rows, ["", "core-seconds", "share"], "github", disable_numparse=True))
    print(f"\nWall time {wall:.0f} s, largest process {peak:.2f} GB, overhead {sum(overhead.values()) / spent:.1%}.")
    for path in sorted(results.glob("*/batches/*.done.json")):
        job = json.loads(path.read_text())
        ratios = {key: round(job[f"estimated_{key}"] / job[key], 2) for key in ("seconds", "memory")}
        print(f"A {path.parts[-3]} job, planned over measured: {ratios}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else folder))
