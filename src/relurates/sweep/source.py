"""A problem of the config, resolved against the disk: its files, and where its prepared data goes."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self
from uuid import UUID, uuid4

import numpy as np

from relurates.base.digests import digest
from relurates.base.errors import InputError, Key
from relurates.base.files import atomic, read_json, write_json
from relurates.problems.data_file import DataFile, unchanged
from relurates.problems.problem import Facts, Population, Sample
from relurates.problems.stages import write_stage
from relurates.sweep.files_read import Digests, are_unchanged, files_read
from relurates.sweep.migration import Settings, means_the_same, migrated, stored_settings
from relurates.sweep.places import Places
from relurates.sweep.revisions import Part, code_name

# Beside a pool that a user's code has drawn: what else that code read.
FILES_READ = "files_read.json"


@dataclass(frozen=True, eq=False)
class Source:
    study: str
    name: str
    problem: Any
    facts: Facts
    places: Places
    files: tuple[DataFile, ...] = ()
    token: UUID = field(default_factory=uuid4, kw_only=True)

    def __eq__(self, other: object) -> bool:
        """A worker gets a new copy with each task, and must find the test set that it has kept from the last."""
        return isinstance(other, Source) and self.token == other.token

    def __hash__(self) -> int:
        return hash(self.token)

    @classmethod
    def resolve(cls, study: str, name: str, problem: Any, places: Places, needs_exponent: bool = False) -> Self:
        files = problem.files(places.folder_for("downloads", ["mnist.npz"]))
        facts = problem.inspect()
        return cls(study, name, problem.with_facts(facts, needs_exponent), facts, places, tuple(files))

    @property
    def dim(self) -> int:
        return self.facts["dim"]

    @property
    def hashes(self) -> list[str | None]:
        """Of what its pools are drawn from."""
        return [file.digest for file in self.files]

    @property
    def runs_users_code(self) -> bool:
        return any(file.is_code for file in self.files)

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

    def with_encoder(self, encoder: str) -> Self:
        raise InputError(Key("encoder"), f" is for a table's text or images, and {self.name} is no table.")

    def embed(self) -> None:
        """Compute the embeddings that its pools will need."""

    def keep_facts(self) -> None:
        """Store the facts, if they are slow to find."""

    @cached_property
    def parts(self) -> list[Part]:
        """The code that decides the prepared data."""
        if not self.problem.stages:
            return []
        return [Part.of(f"{self.problem.title} data", write_stage.__module__, type(self.problem))]

    @cached_property
    def stored_settings(self) -> list[Settings]:
        return stored_settings(self.cells_folder)

    @cached_property
    def settings(self) -> Settings:
        """All that decides the prepared data."""
        settings = self.keys()
        without_defaults = self.keys(exclude_defaults=True)
        for stored in (cell.get("data", {}) for cell in self.stored_settings):
            if means_the_same(migrated(stored, self.name, self.parts, self.files), settings, without_defaults):
                return stored
        return settings

    def keys(self, exclude_defaults: bool = False) -> Settings:
        problem = self.problem
        others = problem.grid_keys | problem.testing_keys | problem.file_keys
        own = problem.model_dump(mode="json", exclude=others, exclude_defaults=exclude_defaults)
        return own | {"sha256": self.hashes, "code": code_name(self.parts)}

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

    def prepared(self, seed: int) -> list[Prepared]:
        """The files of all stages."""
        return [Prepared(self, stage, seed) for stage in self.problem.stage_files]

    def measured_files(self, seeds: int | None = None) -> list[Prepared]:
        """What measuring or drawing its margin reads, for so many seeds or for all."""
        seeds = (seeds or self.problem.seeds) if "filter" in self.problem.stages else 0
        return [file for seed in range(seeds) for file in self.prepared(seed)]

    def population(self, seed: int, gamma: float) -> Population:
        with self.watching():
            return self.problem.population(self.folder(seed), seed, gamma)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note what a user's boundary reads, and fail if it is no longer the one that was planned."""
        if not self.runs_users_code:
            yield
            return
        with unchanged(self.files), files_read(f"problem {self.name}").watching(self.places.results / self.study):
            yield

    def read_here(self) -> Digests:
        """What a user's boundary has read in this process, beyond the files in the `settings`."""
        return files_read(f"problem {self.name}").apart_from(file.path for file in self.files)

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
            if stage == "pool":
                self.draw_pool(seed, scratch)
            else:
                write_stage(stage, self.problem, None, self.folder(seed), seed, scratch)
            for part in self.parts:
                part.code.verify()

    def draw_pool(self, seed: int, path: Path) -> None:
        with unchanged(self.files), self.watching():
            write_stage("pool", self.problem, self.data, self.folder(seed), seed, path)
        if self.runs_users_code:
            for stale in [file for file in self.prepared(seed) if file.is_stale]:  # lest the new record vouch for it
                Path(stale.path).unlink(missing_ok=True)
            write_json(self.read_here(), self.folder(seed) / FILES_READ)

    def files_read(self, seed: int) -> Digests:
        """What the user's code read for this seed's pool, beyond the files in the `settings`."""
        return (self.runs_users_code and read_json(self.folder(seed) / FILES_READ)) or {}

    def encoder(self, seed: int, sample: Sample) -> Any:
        """The fitted transformer from a user's rows to the points of this seed and sample, if there is one."""
        return None


class Prepared(NamedTuple):
    """The file of one stage and seed."""

    source: Source
    stage: str
    seed: int

    @property
    def path(self) -> str:
        return self.source.stage_file(self.stage, self.seed)

    @property
    def is_stale(self) -> bool:
        return not are_unchanged(self.source.files_read(self.seed))

    @property
    def is_ready(self) -> bool:
        """A copy that broke off leaves a file that is cut short."""
        if self.is_stale:
            return False
        if self.path.endswith(".npz"):
            return zipfile.is_zipfile(self.path)
        try:
            np.load(self.path, mmap_mode="r")
        except FileNotFoundError, EOFError, ValueError:
            return False
        return True
