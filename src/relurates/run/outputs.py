"""Write the tables, texts and figures that a study's functions yield."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from relurates.base.csv_files import write_csv
from relurates.base.files import atomic, write_text


def save(named: Iterable[tuple[str, Any]], folder: Path) -> list[Path]:
    """A data frame or a text comes with its file's name, and a figure with its stem. Returns the files."""
    paths = []
    for name, value in named:
        if not Path(name).suffix:
            paths += save_figure(value, folder / "figures" / name)
            continue
        write = write_text if isinstance(value, str) else write_csv
        write(value, folder / name)
        paths.append(folder / name)
    return paths


def save_figure(figure: Any, stem: Path) -> list[Path]:
    paths = [stem.with_suffix(".png"), stem.with_suffix(".pdf")]
    for path in paths:
        with atomic(path) as scratch:
            figure.savefig(scratch, dpi=250)
        figure.set_layout_engine("none")  # the layout is settled, and is most of a drawing's time
    return paths
