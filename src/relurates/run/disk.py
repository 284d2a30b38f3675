"""How much more disk a run will take."""

import heapq
from collections import Counter
from collections.abc import Sequence

from relurates.studies.study import Study
from relurates.sweep.sweep import Sweep

# A study's tables and figures, and its share of the report.
OUTPUT_BYTES = 5 * 10**6
# A `.keras` file, apart from its float32 weights.
MODEL_FRAME_BYTES = 25_000


def disk_needs(study: Study, sweep: Sweep) -> Counter[str]:
    """Bytes by their use. The size of a model that is not a dense network is unknown, and is left out."""
    admitted = [cell for batch in sweep.jobs for stack in batch.admitted for cell in stack]
    prepared = {file for cell in sweep.pending.values() for file in cell.inputs}
    unprepared = [file for file in prepared if not file.is_ready]
    states = [batch.state_bytes for batch in sweep.jobs for _ in range(batch.threads)]
    return Counter(
        {
            "prepared data": sum(file.source.stage_bytes[file.stage] for file in unprepared),
            "results": study.cell_bytes * len(sweep.pending) + (OUTPUT_BYTES if sweep.pending else 0),
            "predictions": sum(cell.prediction_bytes for cell in admitted),
            "saved networks": sum(MODEL_FRAME_BYTES + 4 * cell.cost.parameters for cell in admitted if cell.model),
            # A checkpoint is replaced only once the next one is whole.
            "checkpoints": 2 * sum(heapq.nlargest(sweep.machine.slots, states)),
        }
    )


def disk_line(sweeps: Sequence[tuple[Study, Sweep]]) -> str:
    needs: Counter[str] = sum((disk_needs(study, sweep) for study, sweep in sweeps), Counter())
    checkpoints = needs.pop("checkpoints", 0)
    if not needs:
        return ""
    shares = ", ".join(f"{use} {in_units(count)}" for use, count in needs.items())
    meanwhile = f" While jobs run, checkpoints may take up to {in_units(checkpoints)} more." if checkpoints else ""
    return f"Disk: about {in_units(needs.total())} ({shares}).{meanwhile}"


def in_units(count: int) -> str:
    return f"{count / 10**9:,.1f} GB" if count >= 10**9 else f"{max(1, count / 10**6):.0f} MB"
