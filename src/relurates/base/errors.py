"""The errors that are the user's to fix.

A message is made of text and of the settings that it names. A config has keys, the command has options and Python
has arguments, so each of them words those parts in its own way.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Key:
    """A setting that a message names, with the value that it advises."""

    name: str
    value: str | bool | None = None


@dataclass(frozen=True)
class Place:
    """The setting at fault, as the keys that lead to it. It starts a line of a message."""

    keys: tuple[str, ...]

    @property
    def within_problem(self) -> tuple[str, ...]:
        """Without the study and the problem's name, which a caller who asks about one table never gave."""
        keys = self.keys[1:] if self.keys[0] == "curve" else self.keys
        return keys[2:] if keys[:1] == ("problems",) else keys


Part = str | Key | Place


class Wording:
    """How a config spells settings."""

    def key(self, key: Key) -> str:
        if key.value is None:
            return f"`{key.name}`"
        is_word = isinstance(key.value, str) and key.value.isalpha()
        return f"`{key.name}: {key.value if is_word else json.dumps(key.value)}`"

    def place(self, place: Place) -> str:
        return f"{'.'.join(place.keys)}: "

    def text(self, part: Part) -> str:
        if isinstance(part, Key):
            return self.key(part)
        return self.place(part) if isinstance(part, Place) else part


class Arguments(Wording):
    """How a Python function spells them. It takes some `keys` as they are, and has other names for the `renamed`."""

    def __init__(self, keys: Iterable[str], renamed: Mapping[str, str] | None = None) -> None:
        self.names = {**(renamed or {}), **{key: key for key in keys}}

    def key(self, key: Key) -> str:
        return f"`{key.name}`" if key.value is None else f"`{key.name}={key.value!r}`"

    def place(self, place: Place) -> str:
        first, *inner = place.within_problem or [""]
        return f"`{self.names[first]}{''.join(f'[{key!r}]' for key in inner)}`: " if first in self.names else ""


class InputError(ValueError):
    """A setting, file or argument cannot be used. The message names it and says what is allowed."""

    wording = Wording()

    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts)

    def __str__(self) -> str:
        return "".join(map(self.wording.text, self.args))

    def after(self, *parts: Part) -> Self:
        """The same message, after these parts."""
        return type(self)(*parts, *self.args)

    def under(self, *keys: str) -> Self:
        """The same fault, as seen from the section that these keys lead from."""
        first, *others = self.args
        if isinstance(first, Place):
            return type(self)(Place((*keys, *first.keys)), *others)
        return self.after(Place(keys))


class ChangedError(InputError):
    """A file or the code is not what the run was planned with, so nothing may be stored under the planned hashes."""


@contextmanager
def faults_under(*keys: str) -> Iterator[None]:
    """Faults in this block belong to the section at these keys."""
    try:
        yield
    except InputError as error:
        raise error.under(*keys) from None


@contextmanager
def worded(wording: Wording) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.wording = wording
        raise


def listing(errors: Iterable[InputError], separator: str) -> InputError:
    """Several faults as one."""
    parts = [part for error in errors for part in (separator, *error.args)]
    return InputError(*parts[1:])
