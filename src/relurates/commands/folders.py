"""Which folder a question's results go to. No command takes what another question, or anyone else, has written."""

import itertools
import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from relurates.base.errors import InputError, Key, Place
from relurates.base.files import read_json
from relurates.data.reading.layout import plain, quoted
from relurates.problems.data_file import DataFile
from relurates.run.config import STUDIES
from relurates.run.look import ASIDE
from relurates.run.occupancy import writing_in
from relurates.studies.curve.asking import file_stem

RECORD = ".question.json"
# What the command writes in its folder.
OUTPUTS = ("report.html", "config.yaml", "curve", "logs/curve", ".stamps")
# The workflow's own folders in results/.
RESERVED = {*STUDIES, ASIDE, "logs", "downloads"}


@dataclass(frozen=True)
class Question:
    """What is predicted, and from which file. Other options only refine how it is measured."""

    path: str  # absolute
    sha256: str | None  # None for a folder of images
    label: str
    classes: list[str]

    @classmethod
    def of(cls, file: Path, label: str, classes: list[str] | None) -> Self:
        file = file.expanduser()
        sha256 = None if file.is_dir() else DataFile.read(file, "path").digest
        return cls(str(file.resolve()), sha256, label, sorted(map(plain, classes or ())))

    def record(self, folder: Path) -> dict:
        return asdict(self) | {"path_from_here": os.path.relpath(self.path, folder.resolve())}

    def may_use(self, folder: Path) -> bool:
        """Whether the folder is free, or is this question's. A file stays the same if it is edited, or else moved."""
        if folder.exists() and not folder.is_dir():
            return False
        if not (folder / RECORD).exists():
            return not taken_outputs(folder)
        theirs = read_json(folder / RECORD) or {}
        own = self.record(folder)
        is_same_file = any(own[key] and theirs.get(key) == own[key] for key in ("path", "path_from_here", "sha256"))
        return is_same_file and plain(theirs["label"]) == plain(self.label) and theirs["classes"] == self.classes

    def claim(self, folder: Path) -> bool:
        """Make the folder this question's, unless another command has been quicker."""
        with writing_in(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if not self.may_use(folder):
                return False
            try:
                with (folder / RECORD).open("x") as file:
                    json.dump(self.record(folder), file)
            except FileExistsError:
                return self.may_use(folder)
        return True


def taken_outputs(folder: Path) -> list[str]:
    return [name for name in OUTPUTS if os.path.lexists(folder / name)]


def folders_for(question: Question, file: Path, asked: Path | None) -> Iterator[Path]:
    """The folders to try. The user's own choice is the only one, and an error says why it will not do."""
    if asked is None:
        yield from filter(question.may_use, default_folders(file, question.label))
        return
    if question.may_use(asked):
        yield asked
    raise InputError(
        Place(("results",)), f"{occupant(asked)} Choose another folder, or leave ", Key("results"), " out."
    )


def default_folders(file: Path, label: str) -> Iterator[Path]:
    """By the file's name, then with the label's, and then with a number."""
    stem = folder_name(file_stem(file)) or "table"
    if stem.casefold() not in RESERVED:
        yield Path("results", stem)
    labelled = f"{stem}-{folder_name(label) or 'label'}"
    yield Path("results", labelled)
    yield from (Path("results", f"{labelled}-{number}") for number in itertools.count(2))


def folder_name(text: str) -> str:
    """In any script, without the signs that a shell or Snakemake would read."""
    return re.sub(r"[^\w.\-\u0300-\u1fff]+", "_", text).strip("_.-")[:30]


def occupant(folder: Path) -> str:
    if not folder.is_dir():
        return f"{folder} is not a folder."
    if theirs := read_json(folder / RECORD):
        classes = f" (classes {', '.join(theirs['classes'])})" if theirs["classes"] else ""
        return f"{folder} holds the results for {quoted(theirs['label'])}{classes} of {theirs['path']}."
    return (
        f"{folder} already holds {', '.join(taken_outputs(folder)) or RECORD}, from something other than this command."
    )
