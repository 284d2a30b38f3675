"""Put the studies' sections and figures into report.html."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from relurates.base.csv_files import read_csv
from relurates.report.page import Picture, render
from relurates.report.texts import caption_file
from relurates.run.config import Config


def write(config: Config, folder: Path, files: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """`files` are the studies' outputs in this folder. Their figures are shown in that order."""
    sections = []
    for name in config.chosen_studies:
        own = [path for path in files if path.is_relative_to(folder / name)]
        frames = {path.stem: read_csv(path) for path in own if path.suffix == ".csv"}
        pictures = [picture(path) for path in own if path.suffix == ".png"]
        section = config.study(name).section(frames)
        sections.append(replace(section, pictures=pictures, environments=frames["environments"]))
    yield "report.html", render(sections, config.shown_settings())


def picture(path: Path) -> Picture:
    return Picture(path.stem, caption_file(path.stem).read_text("utf-8"), path.read_bytes())
