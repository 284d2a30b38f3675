"""Curves from risks that a test states."""

from relurates.curves.scale import Scale
from relurates.report.curves import Curves

ERROR = Scale("error", worst=1)


def measured(cells, scale=ERROR, **options):
    cells = cells.assign(yardstick=cells["variant"] == "constant", status="fitted", reason=None)
    return Curves(cells=cells.reset_index(drop=True), scale=scale, problem="p", **options)
