"""Find the cells of a custom problem that were stored under the hashes of its files' bytes.

Release 0.1.0 hashed a user's code with its comments, and only the data files that were listed. While those files
are unchanged, such cells keep their hashes and so their paths. The first run notes which code and data the hashes
stand for. From then on a comment leaves the cells in use, and a change to an unlisted data file does not.
"""

from collections.abc import Sequence
from pathlib import Path

from relurates.base.digests import file_digest
from relurates.base.files import read_json, write_json
from relurates.problems.data_file import DataFile

NOTES = "byte-hashes.notes"


def stored_hashes(files: Sequence[DataFile], cells: Path) -> list[str | None]:
    """The hashes that identify these files in a problem's folder of `cells`."""
    digests = [file.digest for file in files]
    if not any(file.is_code for file in files):
        return digests
    notes = read_json(cells / NOTES) or []
    for note in notes:
        if note["stands_for"] == digests:
            return note["hashes"]
    byte_hashes = [file_digest(file.path) for file in files]
    code_hashes = {sha256 for sha256, file in zip(byte_hashes, files, strict=True) if file.is_code}
    noted = [note["hashes"] for note in notes]
    for hashes in hashes_in(cells):
        # The script and the listed files come in order, and then the script and its modules, sorted.
        data_hashes = [sha256 for sha256 in hashes if sha256 not in code_hashes]
        has_same_data = data_hashes == byte_hashes[1 : 1 + len(data_hashes)]
        if hashes[:1] == byte_hashes[:1] and has_same_data and hashes not in noted:
            return hashes
    return digests


def hashes_in(cells: Path) -> list[list]:
    """Those of one cell in each folder."""
    found = []
    for folder in sorted(cells.glob("*/")):
        record: dict = next(filter(None, map(read_json, folder.glob("[!.]*.json"))), {})
        found.append(record.get("settings", {}).get("data", {}).get("sha256", []))
    return found


def note_hashes(hashes: list[str | None], files: Sequence[DataFile], cells: Path) -> None:
    note = {"hashes": hashes, "stands_for": [file.digest for file in files]}
    notes = read_json(cells / NOTES) or []
    if note["hashes"] != note["stands_for"] and note not in notes:
        write_json([*notes, note], cells / NOTES)
