"""A cell on a user's table as it is. Its measure is no part of what it is, and is applied when it is read."""

import zipfile
from collections.abc import Mapping
from typing import Any

from relurates.measures.predictions import MEASURED, MOST_VALUES, Predictions
from relurates.sweep.cell import Result
from relurates.sweep.learning import LearningCell


class TableCell(LearningCell):
    @property
    def prediction_bytes(self) -> int:
        outputs = max(1, self.workload.classes)
        return min(self.source.facts["test_rows"], MOST_VALUES // outputs) * (10 + 4 * outputs)

    def needs_predictions(self, result: Result) -> bool:
        return "risk" in result and result["measure"] != self.source.problem.measure

    def is_current(self, record: Mapping[str, Any]) -> bool:
        lacks_predictions = self.needs_predictions(record["result"]) and not zipfile.is_zipfile(self.predictions)
        return not lacks_predictions and super().is_current(record)

    def reported(self, result: Result) -> Result:
        if not self.needs_predictions(result):
            return result
        others = {key: value for key, value in result.items() if key not in MEASURED}
        return others | Predictions.load(self.predictions).estimate(self.source.problem.chosen_measure)
