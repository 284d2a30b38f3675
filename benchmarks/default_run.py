"""Run the default config, and say where the time went: python benchmarks/default_run.py [FOLDER]"""

import json
import os
import re
import resource
import sys
import tempfile
from pathlib import Path

from common import ROOT, timed, workflow
from tabulate import tabulate

from relurates.run.config import STUDIES


def total(folder: Path, pattern: str) -> float:
    text = "".join(path.read_text() for path in folder.rglob("*.log"))
    return sum(map(float, re.findall(pattern, text, re.M)))


def main(results: Path) -> None:
    # Each job reports its imports: to the console until its log is open. -E keeps Snakemake itself from doing so.
    os.environ["PYTHONPROFILEIMPORTTIME"] = "1"
    python, *arguments = workflow(ROOT / "config/config.yaml", results, with_yardsticks=True)
    (logs := results / "logs").mkdir(parents=True)
    with (logs / "console.log").open("w") as console:
        wall, peak = timed([python, "-E", *arguments], console=console)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    spent = usage.ru_utime + usage.ru_stime
    finished = r"^finished after ([\d.]+) s"
    overhead = {
        "the jobs' imports": total(logs, r"import time: +(\d+) \|") / 1e6,
        "compilation": total(logs, r"^compiled or found the program in ([\d.]+) s"),
        "Snakemake, and the jobs' exits": spent - total(logs, finished),
    }
    parts = {study: total(logs / study, finished) for study in STUDIES if (logs / study).exists()} | overhead
    rows = [(name, f"{seconds:.0f}", f"{seconds / spent:.1%}") for name, seconds in parts.items()]
    print(tabulate(rows, ["", "core-seconds", "share"], "github", disable_numparse=True))
    print(f"\nWall time {wall:.0f} s, largest process {peak:.2f} GB, overhead {sum(overhead.values()) / spent:.1%}.")
    disk = sum(path.stat().st_size for path in results.rglob("*") if path.is_file() and path.suffix != ".log")
    print(f"The results take {disk / 1e6:.0f} MB.")
    for path in sorted(results.glob("*/batches/*.done.json")):
        job = json.loads(path.read_text())
        ratios = {key: round(job[f"estimated_{key}"] / job[key], 2) for key in ("seconds", "memory")}
        print(f"A {path.parts[-3]} job, planned over measured: {ratios}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1] if sys.argv[1:] else folder))
