"""Where a run reads and writes."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Places:
    """Cells are always in `results`. All else goes to `output`, which differs only for a look at a sweep."""

    results: Path
    output: Path

    def folder_for(self, folder: str, names: list[str]) -> Path:
        """This folder of `results` if it has all these files, and otherwise the one of `output` to make them in."""
        if self.output != self.results and all((self.results / folder / name).exists() for name in names):
            return self.results / folder
        return self.output / folder
