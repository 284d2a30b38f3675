"""The jobs that prepare data. Their arguments are the wildcards of workflow/rules/data.smk.

One job takes a stage through many seeds, since starting Python and its libraries can take longer than a seed does.
As with cells, its only declared output is a receipt.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from relurates.base.errors import ChangedError
from relurates.base.files import wait_for_files, write_json
from relurates.problems.download import MNIST_SHA256, MNIST_URL, download
from relurates.problems.stages import STAGES
from relurates.run.job import Task
from relurates.run.run import Run
from relurates.sweep.packing import job_count, split
from relurates.sweep.source import Prepared, Source


@dataclass
class DataJobs:
    run: Run
    receipts_by_seed: dict[tuple[Source, str], dict[int, str]] = field(default_factory=dict)

    def source(self, study: str, problem: str, version: str, **_: str) -> Source:
        source = self.run.sources.get((study, problem))
        if not (source and source.version == version):
            raise ChangedError(
                f"{problem}/{version} is not data of this config, its files and this code. If this is a queued job, "
                "one of them has changed since this run was planned. Run the same command again."
            )
        return source

    def is_forced(self, source: Source, stage: str) -> bool:
        stages = source.problem.stages
        return self.run.request.forces_all or bool(self.run.request.forced & {*stages[: stages.index(stage) + 1]})

    def open_seeds(self, source: Source, stage: str) -> list[int]:
        """A look reads a sweep's prepared data, but must never make it again."""
        files = [Prepared(source, stage, seed) for seed in range(source.problem.seeds)]
        own = [file for file in files if Path(file.path).is_relative_to(self.run.folder)]
        return [file.seed for file in own if self.is_forced(source, stage) or not file.is_whole]

    def plan(self, source: Source, stage: str) -> dict[int, str]:
        """The receipt of the job that prepares each open seed. Its name tells a cluster node what to do."""
        if (source, stage) not in self.receipts_by_seed:
            seeds = self.open_seeds(source, stage) if self.run.name else []
            receipts: dict[int, str] = {}
            for own in split(seeds, math.ceil(len(seeds) / self.job_count(source, stage, len(seeds)))):
                name = f"{own[0]}-{own[-1]}{'-again' if self.is_forced(source, stage) else ''}"
                receipts |= dict.fromkeys(own, self.receipt(source, stage, self.run.name, name))
            self.receipts_by_seed[source, stage] = receipts
        return self.receipts_by_seed[source, stage]

    def job_count(self, source: Source, stage: str, seeds: int) -> int:
        """Each job imports its libraries anew, so there are no more than the run's other studies leave cores for."""
        machine = self.run.machine()
        share = math.ceil(machine.workers / len(self.run.config.chosen_studies))
        return min(share, job_count(seeds * source.preparation_seconds(stage), machine))

    def receipt(self, source: Source, stage: str, run: str | None, seeds: str) -> str:
        folder = f"{self.run.folder}/{source.study}/data/{source.name}/{source.version}"
        return f"{folder}/{stage}-{run}-seeds{seeds}.done.json"

    def minutes(self, stage: str, attempt: int, seeds: str, **wildcards: str) -> int:
        seconds = len(seed_range(seeds)) * self.source(**wildcards).preparation_seconds(stage)
        return self.run.machine().runtime_request(seconds, attempt)

    def receipts(self, needed: Iterable[Prepared]) -> list[str]:
        """Of this run's jobs that make these files."""
        receipts = {self.plan(source, stage).get(seed) for source, stage, seed in needed}
        return sorted(filter(None, receipts))

    def inputs(self, stage: str, seeds: str, **wildcards: str) -> list[str]:
        """A user's files are not among them: their hashes are in the `version`, and their paths may hold braces."""
        source = self.source(**wildcards)
        if stage == "pool":
            downloads = [file.path for file in source.files if file.is_download]
            return [str(path) for path in downloads if path.is_relative_to(self.run.folder)]
        return self.receipts(earlier_files(source, stage, seed_range(seeds)))

    def task(self, stage: str, run: str, seeds: str, **wildcards: str) -> Task:
        source = self.source(**wildcards)
        numbers = seed_range(seeds)
        receipt = self.receipt(source, stage, run, seeds)
        work = partial(prepare, source, stage, numbers, "again" in seeds, self.run.request.latency_seconds, receipt)
        return Task(f"{STAGES[stage].activity} {source.name}, seeds {numbers[0]} to {numbers[-1]}", work)

    def download_task(self) -> Task:
        return Task("MNIST", partial(download, MNIST_URL, MNIST_SHA256, self.run.folder / "downloads" / "mnist.npz"))


def seed_range(seeds: str) -> range:
    first, last, *_ = seeds.split("-")
    return range(int(first), int(last) + 1)


def earlier_files(source: Source, stage: str, seeds: Iterable[int]) -> list[Prepared]:
    stages = source.problem.stages
    return [Prepared(source, earlier, seed) for earlier in stages[: stages.index(stage)] for seed in seeds]


def prepare(source: Source, stage: str, seeds: Sequence[int], again: bool, latency: float, receipt: str) -> None:
    seeds = [seed for seed in seeds if again or not Prepared(source, stage, seed).is_whole]
    wait_for_files([file.path for file in earlier_files(source, stage, seeds)], latency)
    for seed in seeds:
        source.prepare(stage, seed)
    write_json({"seeds": seeds}, receipt)
