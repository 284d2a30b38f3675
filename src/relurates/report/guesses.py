"""What was guessed in reading a table, in words. Planning imports this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from relurates.data.reading.guess import Guess

MAX_NAMED = 10


def guess_notes(facts: Mapping[str, Any]) -> Iterator[str]:
    """A note for each guess that could change the answer. Columns with the same finding share one."""
    columns = defaultdict(list)
    for guess in (Guess(**fields) for fields in facts["guesses"]):
        if guess.matters:
            columns[guess.finding, guess.advice].append(guess.column)
    for (finding, advice), names in columns.items():
        named = [f"“{name[:60]}”" for name in names[:MAX_NAMED] if name is not None]
        more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
        if named:
            yield f"In {', '.join(named)}{more}, {finding}. {advice}."
        else:
            yield f"{finding[0].upper()}{finding[1:]}. {advice}."
