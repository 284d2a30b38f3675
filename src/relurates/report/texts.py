"""Fixed texts of the report, which planning a run reads too. It imports no large library."""

import re
from pathlib import Path

from relurates.base.locations import WORKFLOW

QUESTION = "How does each learner do with more data?"
TEMPLATE = Path(__file__).with_name("page.html")
CAPTIONS = WORKFLOW / "workflow" / "report"


def caption_file(stem: str) -> Path:
    """For both reports. A figure of the data, such as fig1_points_mnist, ends with its problem."""
    of_data = re.match("fig[1-6]_[^_]+", stem)
    return CAPTIONS / f"{of_data[0] if of_data else stem}.rst"


def is_report(path: Path) -> bool:
    """Whether some release of relurates wrote this page, which may since have been cut short."""
    with path.open("rb") as file:
        start = file.read(1000)
    return b"<title>relurates report</title>" in start or TEMPLATE.read_bytes().startswith(start)
