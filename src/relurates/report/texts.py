"""Fixed texts of the report, which planning a run reads too. It imports no large library."""

from pathlib import Path

from relurates.base.locations import WORKFLOW

QUESTION = "How does each learner do with more data?"
TEMPLATE = Path(__file__).with_name("page.html")
CAPTIONS = WORKFLOW / "workflow" / "report"


def caption(name: str) -> str:
    """Snakemake's own report shows the same."""
    return (CAPTIONS / f"{name}.rst").read_text("utf-8")


def is_report(path: Path) -> bool:
    """Whether some release of relurates wrote this page, which may since have been cut short."""
    with path.open("rb") as file:
        start = file.read(1000)
    return b"<title>relurates report</title>" in start or TEMPLATE.read_bytes().startswith(start)
