"""What was guessed in reading a table, in words. Planning imports this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from relurates.data.reading.guess import Guess

MAX_NAMED = 10


def first_named(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMED:,} more" if len(names) > MAX_NAMED else ""
    return ", ".join(f"“{name[:60]}”" for name in names[:MAX_NAMED]) + more


def guess_notes(facts: Mapping[str, Any]) -> Iterator[str]:
    """A note for each guess that could change the answer. Columns with the same finding share one."""
    columns = defaultdict(list)
    for guess in (Guess(**fields) for fields in facts["guesses"]):
        if guess.matters:
            columns[guess.finding, guess.advice].append(guess.column)
    for (finding, advice), names in columns.items():
        if named := [name for name in names if name is not None]:
            yield f"In {first_named(named)}, {finding}. {advice}."
        else:
            yield f"{finding[0].upper()}{finding[1:]}. {advice}."
