"""The step that writes the report page."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from relurates.base.digests import file_digest
from relurates.report.texts import TEMPLATE, caption
from relurates.studies.step import Output, Step
from relurates.studies.study import Study


def page_step(studies: Sequence[tuple[Study, list[Step]]], settings: dict[str, Any], folder: Path) -> Step:
    outputs = [output for _, steps in studies for step in steps for output in step.makes]
    pictures = [output for output in outputs if output.path.endswith(".png")]
    captions = {output.path: caption(str(output.caption)) for output in pictures}
    return Step(
        name="page",
        description="Write report.html.",
        function="relurates.run.page:write",
        makes=[Output("report.html")],
        follows=[output.path for output in outputs],
        arguments={
            "studies": [study for study, _ in studies],
            "folder": folder,
            "tables": [output.path for output in outputs if output.path.endswith(".csv")],
            "captions": captions,
            "settings": settings,
        },
        settings=[settings, captions, file_digest(TEMPLATE)],
        classes=tuple(type(study) for study, _ in studies),
    )
