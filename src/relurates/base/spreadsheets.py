"""Users' names in files that a spreadsheet may open."""

import re


def as_plain_text(text: str) -> str:
    """A spreadsheet would take some of a user's names for formulas. A leading apostrophe keeps them text."""
    return f"'{text}" if re.match(r"'*[=+\-@\t\r]", text) and not re.fullmatch(r"[+-][\d.]+", text) else text


def as_written(text: str) -> str:
    """Undo `as_plain_text`."""
    return text[1:] if re.match(r"'+[=+\-@\t\r]", text) else text
