"""Where this package and its workflow lie."""

from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# The clone that the package is run from, or else the copy of the workflow that the wheel installs.
WORKFLOW = PACKAGE.parents[1] if PACKAGE.parent.name == "src" else PACKAGE.parent / "relurates_workflow"
SNAKEFILE = str(WORKFLOW / "Snakefile")
