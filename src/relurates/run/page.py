"""Put the studies' sections and figures into report.html."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from relurates.base.csv_files import read_csv
from relurates.report.page import Picture, render
from relurates.studies.study import Study


def write(
    studies: Sequence[Study], folder: Path, tables: Sequence[str], captions: Mapping[str, str], settings: dict[str, Any]
) -> Iterator[tuple[str, str]]:
    """`tables` and the keys of `captions` are the studies' CSV and PNG files."""
    sections = []
    for study in studies:
        own = f"{study.name}/"
        frames = {Path(path).stem: read_csv(folder / path) for path in tables if path.startswith(own)}
        pictures = [
            Picture(Path(path).stem, caption, (folder / path).read_bytes())
            for path, caption in captions.items()
            if path.startswith(own)
        ]
        sections.append(replace(study.section(frames), pictures=pictures, environments=frames["environments"]))
    yield "report.html", render(sections, settings)
