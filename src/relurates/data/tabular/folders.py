"""A folder of images as a table, with a subfolder for each class."""

from pathlib import Path

import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.tabular.media import IMAGE_ENDINGS

SIDES = {"train", "training", "test", "testing", "val", "valid", "validation"}
# Its name makes it an id, so that the images of one inner folder stay on one side.
INNER_FOLDER = "subfolder_id"


def read_folder(folder: Path, label: str) -> pd.DataFrame:
    """The columns `image` and the label. Hidden files, and those of other types, are no rows."""
    paths = sorted(image_files(folder))
    if not paths:
        raise InputError(f"{folder} holds no file that ends in one of {', '.join(sorted(IMAGE_ENDINGS))}.")
    if loose := [path for path in paths if len(path.parts) == 1]:
        raise InputError(f"{folder} should have a subfolder for each class, and {loose[0]} lies in none of them.")
    classes = [path.parts[0] for path in paths]
    if {name.lower() for name in classes} <= SIDES:
        raise InputError(
            f"{folder} has the subfolders {', '.join(sorted(set(classes)))}, which are no classes. ",
            *("Give the one to train on, and another as ", Key("test"), "."),
        )
    frame = pd.DataFrame({"image": [str(folder.absolute() / path) for path in paths], label: pd.Categorical(classes)})
    if all(len(path.parts) > 2 for path in paths):
        frame[INNER_FOLDER] = [path.parts[1] for path in paths]
    return frame.set_axis(range(1, len(frame) + 1))


def image_files(folder: Path) -> list[Path]:
    """Relative to the folder."""
    paths = (path.relative_to(folder) for path in folder.rglob("*", recurse_symlinks=True))
    images = (path for path in paths if path.suffix.lower() in IMAGE_ENDINGS)
    return [path for path in images if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
