"""A user's table as a source. Its cells are identified by the table as it was loaded, however that was done."""

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

from relurates.base.digests import digest
from relurates.base.errors import ChangedError
from relurates.base.files import read_json, write_json
from relurates.base.fingerprint import fingerprint
from relurates.data.encoders.encoder import encoders_for, joined, table_transformer
from relurates.data.splits.split import Split
from relurates.data.vectors.pretrained import Pretrained
from relurates.problems.curve_table import CurveTable
from relurates.problems.data_file import DataFile, unchanged
from relurates.problems.problem import Facts, Population, Sample
from relurates.problems.user_table import UserTable
from relurates.sweep.places import Places
from relurates.sweep.revisions import Part
from relurates.sweep.source import Prepared, Source

if TYPE_CHECKING:
    import pandas as pd

    from relurates.data.tabular.table import LoadedTable

READING_LIBRARIES = ("pandas", "pyarrow", "openpyxl", "xlrd", "pyreadstat", "numpy", "scipy", "scikit-learn")


@dataclass(frozen=True, eq=False)
class TableSource(Source):
    facts_file: str | None = None  # where the facts are kept, relative to a results folder
    loaded: list[LoadedTable] = field(default_factory=list)  # the table, if planning has read it
    own_copy: Path | None = None  # of a table that has no file

    @classmethod
    def resolve(cls, study: str, name: str, problem: Any, places: Places, needs_exponent: bool = False) -> Self:
        """The file is read only if the results folder does not have its facts."""
        files = problem.files(places.results)
        facts_file = f"{study}/data/{name}/facts-{facts_version(problem, files)}.json"
        loaded = []
        if (facts := read_json(places.results / facts_file)) is None:
            with unchanged(files):
                table, facts = read(problem)
            loaded.append(table)
        problem = problem.with_facts(facts, needs_exponent)
        return cls(study, name, problem, facts, places, tuple(files), facts_file, loaded)

    @classmethod
    def of_frames(
        cls, study: str, name: str, problem: UserTable, frames: Mapping[str, pd.DataFrame], places: Places
    ) -> Self:
        """The frames stand for the problem's files. The workers get the table from the caller's scratch folder."""
        table, facts = read(problem, frames)
        copy = places.results / "table.pickle"
        copy.write_bytes(pickle.dumps(table))
        return cls(study, name, problem.with_facts(facts), facts, places, loaded=[table], own_copy=copy)

    def __getstate__(self) -> dict[str, Any]:
        """A job reads the prepared data, or else the file."""
        return vars(self) | {"loaded": []}

    @property
    def hashes(self) -> list[str | None]:
        models = [Pretrained(self.problem.encoder).version] if self.problem.encoder else []
        return [self.facts["digest"], *models]

    def with_encoder(self, encoder: str) -> Self:
        """The same rows and splits, encoded by another model."""
        problem = self.problem.model_copy(update={"encoder": encoder})
        problem.check_encoder(self.facts)
        return replace(self, problem=problem, token=uuid4())

    def embed(self) -> None:
        """Where the user sees its progress, and on all cores. Otherwise the first job that needs it would."""
        pools = (Prepared(self, "pool", seed) for seed in range(self.problem.seeds))
        if self.problem.encoder and not all(pool.is_ready for pool in pools):
            self.problem.embed(self.data)

    @property
    def data(self) -> LoadedTable:
        return self.loaded[0] if self.loaded else read_as_planned(self)

    @property
    def description(self) -> Facts:
        return self.facts

    @property
    def labels(self) -> dict[str, Any]:
        unit = self.facts["subject_word"] if self.problem.counts_subjects(self.facts) else "rows"
        return {"measure": self.problem.measure, "split": self.problem.split, "unit": unit}

    @cached_property
    def parts(self) -> list[Part]:
        roles = [column["role"] for column in self.facts["columns"]]
        encoders = encoders_for(roles + ["many"] * bool(self.facts["many_valued"]))
        own = [part_of(encoder, "encoder") for encoder in encoders]
        return [*super().parts, part_of(self.problem.splitter, "split"), *own]

    @cached_property
    def testing_parts(self) -> list[Part]:
        return [part_of(self.problem.stored_measure, "measure")]

    def population(self, seed: int, gamma: float) -> Population:
        if isinstance(self.problem, CurveTable):
            return self.problem.population(self.folder(seed), seed, gamma, lambda: self.data)
        return super().population(seed, gamma)

    @property
    def preparation_megabytes(self) -> int:
        """The table is held beside its encoded rows."""
        return super().preparation_megabytes + 6 * self.pool_bytes // 10**6

    def keep_facts(self) -> None:
        """So that later commands, and jobs on a cluster, need not read a whole table to plan.

        Images can change while their table's file does not, so a table that names any is read each time.
        """
        if self.facts_file and not self.facts["names_images"] and not (self.places.results / self.facts_file).exists():
            write_json(self.facts, self.places.results / self.facts_file)

    def encoder(self, seed: int, sample: Sample) -> Any:
        if not sample.encoder:
            return self.split_encoder(seed)
        assert sample.rows is not None
        is_real = sample.rows >= 0
        rows = self.data.features.iloc[sample.rows[is_real]]
        of_sample = table_transformer(dict.fromkeys(self.data.many_valued, "many")).fit(rows, sample.y[is_real])
        return joined(self.split_encoder(seed), of_sample, rows)

    @lru_cache(maxsize=1)  # noqa: B019 (a job's cells come seed by seed)
    def split_encoder(self, seed: int) -> Any:
        return self.problem.fitted_encoder(self.data, seed)


@lru_cache(maxsize=1)
def read_as_planned(source: TableSource) -> LoadedTable:
    if source.own_copy:
        return pickle.loads(source.own_copy.read_bytes())
    with unchanged(source.files):
        table = source.problem.read_table()
    if table.digest != source.facts["digest"]:
        raise ChangedError(
            f"{source.problem.path} is no longer read as it was when this run was planned. Run the same command again."
        )
    return table


def part_of(kind: Any, contract: str) -> Part:
    return Part.of(f"{kind.kind} {contract}", type(kind))


def read(problem: UserTable, frames: Mapping[str, pd.DataFrame] | None = None) -> tuple[LoadedTable, Facts]:
    table = problem.read_table(frames)
    return table, problem.inspect(table)


def facts_version(problem: UserTable, files: list[DataFile]) -> str:
    """Any change to the file, its keys or its readers has it read again. The cells stay if the table is the same."""
    readers = fingerprint(type(problem), *Split.kinds().values())
    keys = problem.model_dump(mode="json", exclude={"path", "test", "encoder", *problem.grid_keys, "measure"})
    return digest(keys, [file.digest for file in files], readers.value, list(map(version, READING_LIBRARIES)))
