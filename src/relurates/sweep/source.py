"""A problem of the config, resolved against the disk: its files, and where its prepared data goes."""

import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from relurates.base.digests import digest
from relurates.base.files import atomic
from relurates.problems.data_file import DataFile
from relurates.problems.problem import Facts, Population
from relurates.problems.stages import write_stage
from relurates.problems.user_code import reading_only
from relurates.sweep.byte_hashes import note_hashes, stored_hashes
from relurates.sweep.identity import code_name, hashed_keys
from relurates.sweep.places import Places
from relurates.sweep.revisions import Part


@dataclass(frozen=True, eq=False)
class Source:
    study: str
    name: str
    problem: Any
    facts: Facts
    places: Places
    files: tuple[DataFile, ...] = ()
    hashes: tuple[str | None, ...] = ()  # of the files

    @classmethod
    def resolve(cls, study: str, name: str, problem: Any, places: Places, needs_exponent: bool = False) -> Self:
        files = problem.files(places.folder_for("downloads", ["mnist.npz"]))
        hashes = stored_hashes(files, places.results / study / "cells" / name)
        facts = problem.inspect()
        return cls(study, name, problem.with_facts(facts, needs_exponent), facts, places, tuple(files), tuple(hashes))

    @property
    def dim(self) -> int:
        return self.facts["dim"]

    @property
    def data(self) -> Any:
        """What its pools are drawn from."""
        return self.files

    @property
    def description(self) -> Facts | None:
        """The facts that the report tells of a user's data."""
        return None

    @property
    def labels(self) -> dict[str, Any]:
        """Columns of cells.csv that all its cells have, beside their place in the grid."""
        return {}

    @property
    def testing_parts(self) -> list[Part]:
        """The code that decides its cells' numbers, apart from that of the problem and of the learner."""
        return []

    def keep_facts(self) -> None:
        """Store the facts, if they are slow to find."""

    @cached_property
    def parts(self) -> list[Part]:
        """The code that decides the prepared data."""
        if not self.problem.stages:
            return []
        return [Part.of(f"{self.problem.title} data", write_stage.__module__, type(self.problem))]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the prepared data."""
        problem = self.problem
        return data_keys(problem) | {
            "sha256": list(self.hashes),
            "code": code_name(f"{problem.title} data", self.parts),
        }

    @cached_property
    def version(self) -> str:
        return digest(self.settings)

    @property
    def cells_folder(self) -> Path:
        return self.places.results / self.study / "cells" / self.name

    def folder(self, seed: int) -> Path:
        """Where this seed's data is prepared."""
        if seed not in self.folders:
            names = list(self.problem.stage_files.values())
            version = self.version if names else ""
            self.folders[seed] = self.places.folder_for(f"{self.study}/data/{self.name}/{version}/seed{seed}", names)
        return self.folders[seed]

    @cached_property
    def folders(self) -> dict[int, Path]:
        """Each is chosen once, when the run is planned."""
        return {}

    def stage_file(self, stage: str, seed: int) -> str:
        return f"{self.folder(seed)}/{self.problem.stage_files[stage]}"

    def prepared(self, seed: int) -> list["Prepared"]:
        """The files of all stages."""
        return [Prepared(self, stage, seed) for stage in self.problem.stage_files]

    def population(self, seed: int, gamma: float) -> Population:
        return self.problem.population(self.folder(seed), seed, gamma)

    @property
    def pool_bytes(self) -> int:
        return self.problem.workload(self.facts, 1, 1).pool_bytes

    @property
    def stage_bytes(self) -> dict[str, int]:
        return self.problem.stage_bytes(self.facts)

    @property
    def preparation_megabytes(self) -> int:
        return 1500 + 6 * self.pool_bytes // 10**6

    def preparation_seconds(self, stage: str) -> float:
        """A rough time for one seed."""
        if stage == "proxy":
            return 0.5 + 1e-4 * self.problem.proxy.steps + 1e-8 * self.pool_bytes
        return (3e-8 if stage == "pool" and self.files else 2e-9) * self.pool_bytes

    def prepare(self, stage: str, seed: int) -> None:
        """Write one stage's file, unless the code or the problem's files are no longer the planned ones."""
        with atomic(self.stage_file(stage, seed)) as scratch:
            with reading_only(self.files if stage == "pool" else ()):
                data = self.data if stage == "pool" else None
                write_stage(stage, self.problem, data, self.folder(seed), seed, scratch)
            for part in self.parts:
                part.code.verify()

    def encoder(self, seed: int) -> Any:
        """The fitted transformer from a user's rows to the points of this seed, if there is one."""
        return None

    def note_hashes(self) -> None:
        note_hashes(list(self.hashes), self.files, self.cells_folder)


class Prepared(NamedTuple):
    """The file of one stage and seed."""

    source: Source
    stage: str
    seed: int

    @property
    def path(self) -> str:
        return self.source.stage_file(self.stage, self.seed)

    @property
    def is_whole(self) -> bool:
        """A copy that broke off leaves a file that is cut short."""
        if self.path.endswith(".npz"):
            return zipfile.is_zipfile(self.path)
        try:
            np.load(self.path, mmap_mode="r")
        except (FileNotFoundError, EOFError, ValueError):
            return False
        return True


def data_keys(problem: Any) -> dict[str, Any]:
    return hashed_keys(problem, exclude=problem.grid_keys | problem.testing_keys | problem.file_keys)
