"""What the rules that prepare data ask of a run, and their work. The arguments are those rules' wildcards.

One job takes a stage through many seeds, since starting Python and its libraries can take longer than a seed does.
As with cells, its only declared output is a receipt.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from relurates.base.errors import ChangedError
from relurates.base.files import wait_for_files
from relurates.run.run import Run
from relurates.sweep.packing import job_count, split
from relurates.sweep.source import Prepared, Source


@dataclass
class DataJobs:
    run: Run
    receipts_by_seed: dict[tuple[Source, str], dict[int, str]] = field(default_factory=dict)

    def source(self, study: str, problem: str, version: str, **_: str) -> Source:
        return as_planned([source for source in self.run.sources(study) if source.name == problem], problem, version)

    def is_forced(self, source: Source, stage: str) -> bool:
        stages = source.problem.stages
        return self.run.request.forces_all or bool(self.run.request.forced & {*stages[: stages.index(stage) + 1]})

    def open_seeds(self, source: Source, stage: str) -> list[int]:
        """A look reads a sweep's prepared data, but must never make it again."""
        files = [Prepared(source, stage, seed) for seed in range(source.problem.seeds)]
        own = [file for file in files if Path(file.path).is_relative_to(self.run.folder)]
        return [file.seed for file in own if self.is_forced(source, stage) or not file.is_ready]

    def plan(self, source: Source, stage: str) -> dict[int, str]:
        """The receipt of the job that prepares each open seed. Its name tells a cluster node what to do."""
        if (source, stage) not in self.receipts_by_seed:
            seeds = self.open_seeds(source, stage) if self.run.name else []
            jobs = job_count(len(seeds) * source.preparation_seconds(stage), self.run.machine())
            receipts: dict[int, str] = {}
            for own in split(seeds, math.ceil(len(seeds) / jobs)):
                name = f"{own[0]}-{own[-1]}{'-again' if self.is_forced(source, stage) else ''}"
                receipts |= dict.fromkeys(own, self.receipt(source, stage, name))
            self.receipts_by_seed[source, stage] = receipts
        return self.receipts_by_seed[source, stage]

    def receipt(self, source: Source, stage: str, seeds: str) -> str:
        folder = f"{self.run.folder}/{source.study}/data/{source.name}/{source.version}"
        return f"{folder}/{stage}-{self.run.name}-seeds{seeds}.done.json"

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


def seed_range(seeds: str) -> range:
    first, last, *_ = seeds.split("-")
    return range(int(first), int(last) + 1)


def earlier_files(source: Source, stage: str, seeds: Iterable[int]) -> list[Prepared]:
    stages = source.problem.stages
    return [Prepared(source, earlier, seed) for earlier in stages[: stages.index(stage)] for seed in seeds]


def as_planned(sources: Iterable[Source], problem: str, version: str) -> Source:
    """A table has a source for each of its encoders."""
    source = next((source for source in sources if source.version == version), None)
    if not source:
        raise ChangedError(
            f"the data of {problem} is not that of this config, its files and this code. One of them has changed since "
            "this run was planned. Run the same command again."
        )
    return source


def prepare(source: Source, stage: str, seeds: str, latency: float) -> list[int]:
    """Returns the seeds that no earlier attempt had prepared."""
    left = [seed for seed in seed_range(seeds) if "again" in seeds or not Prepared(source, stage, seed).is_ready]
    wait_for_files([file.path for file in earlier_files(source, stage, left)], latency)
    for seed in left:
        source.prepare(stage, seed)
    return left
