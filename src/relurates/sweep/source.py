"""A problem of the config, resolved against the disk: its files, and where its prepared data goes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from relurates.base.digests import digest
from relurates.base.errors import InputError
from relurates.base.files import atomic
from relurates.base.fingerprint import fingerprint
from relurates.problems.data_file import DataFile
from relurates.problems.problem import Population
from relurates.problems.stages import READING_STAGES, STAGE_FILES, compute_stage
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
    dim: int
    places: Places
    files: tuple[DataFile, ...] = ()
    hashes: tuple[str | None, ...] = ()  # of the files

    @classmethod
    def resolve(cls, study: str, name: str, problem: Any, places: Places) -> Self:
        key = f"{study}.problems.{name}"
        try:
            files = problem.files(places.folder_for("downloads", ["mnist.npz"]))
        except InputError as error:
            raise InputError(f"{key}.{error}") from None
        try:
            dim = problem.dimension()
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
        hashes = stored_hashes(files, places.results / study / "cells" / name)
        return cls(study, name, problem, dim, places, tuple(files), tuple(hashes))

    @cached_property
    def parts(self) -> list[Part]:
        """The code that decides the prepared data."""
        if not self.problem.stages:
            return []
        code = fingerprint("relurates.problems.stages:compute_stage", type(self.problem))
        return [Part(f"{self.problem.kind} data", code)]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the prepared data."""
        problem = self.problem
        keys = hashed_keys(problem, exclude=problem.grid_keys | problem.testing_keys | problem.file_keys)
        return keys | {"sha256": list(self.hashes), "code": code_name(f"{problem.kind} data", self.parts)}

    @cached_property
    def version(self) -> str:
        return digest(self.settings)

    @property
    def cells_folder(self) -> Path:
        return self.places.results / self.study / "cells" / self.name

    def folder(self, seed: int) -> Path:
        """Where this seed's data is prepared."""
        if seed not in self.folders:
            names = [STAGE_FILES[stage] for stage in self.problem.stages]
            version = self.version if names else ""
            self.folders[seed] = self.places.folder_for(f"{self.study}/data/{self.name}/{version}/seed{seed}", names)
        return self.folders[seed]

    @cached_property
    def folders(self) -> dict[int, Path]:
        """Each is chosen once, when the run is planned."""
        return {}

    def stage_file(self, stage: str, seed: int) -> str:
        return f"{self.folder(seed)}/{STAGE_FILES[stage]}"

    def prepared(self, seed: int) -> list[str]:
        """The files that a seed's cells read."""
        return [self.stage_file(stage, seed) for stage in self.problem.stages if stage != "proxy"]

    def population(self, seed: int, gamma: float) -> Population:
        return self.problem.population(self.folder(seed), seed, gamma)

    @property
    def preparation_megabytes(self) -> int:
        return 1500 + 6 * self.problem.workload(self.dim, 1, 1).pool_bytes // 10**6

    def prepare(self, stage: str, seed: int) -> None:
        """Write one stage's file, unless the code or the problem's files are no longer the planned ones."""
        with reading_only(self.files if stage in READING_STAGES else ()):
            arrays = compute_stage(stage, self.problem, self.files, self.folder(seed), seed)
        for part in self.parts:
            part.code.verify()
        with atomic(self.stage_file(stage, seed)) as scratch:
            if isinstance(arrays, dict):
                np.savez(scratch, **arrays)
            else:
                np.save(scratch, arrays)

    def note_hashes(self) -> None:
        note_hashes(list(self.hashes), self.files, self.cells_folder)
