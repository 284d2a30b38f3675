"""Image files, one at a time, and their scaled pixels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from relurates.base.errors import InputError
from relurates.data.vectors.cache import cached_vectors, key_of

SIDE = 32
WHITE = (255, 255, 255, 255)


def file_key(path: str) -> str:
    """It changes with any edit, and takes no reading."""
    try:
        status = Path(path).stat()
    except OSError as error:
        raise InputError(f"cannot read the image {path}: {error.strerror}") from None
    return key_of(f"{Path(path).absolute()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")


def open_image(path: str, least_side: int) -> Image.Image:
    """Upright and in RGB, on white if it is transparent. A large one is reduced, but not below the `least_side`."""
    try:
        with Image.open(path) as file:
            file.draft(None, (least_side, least_side))
            image = ImageOps.exif_transpose(file)
        if image.mode.startswith(("I", "F")):  # converting would clip all values above 255
            values = np.nan_to_num(np.asarray(image, float))
            image = Image.fromarray(np.uint8(255 * (values - values.min()) / (np.ptp(values) or 1)))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image.convert("RGBA"))
        return image.convert("RGB").reduce(max(1, min(image.size) // least_side))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot read the image {path}: {error}. Replace it, or remove it.") from None


def thumbnails(paths: Sequence[str]) -> np.ndarray:
    """Bytes (n, SIDE · SIDE · 3), in the order of rows, columns and colours."""

    def compute(batch: Sequence[str]) -> np.ndarray:
        return np.array([open_image(path, 2 * SIDE).resize((SIDE, SIDE)) for path in batch]).reshape(len(batch), -1)

    return cached_vectors(f"pixels-{SIDE}", paths, list(map(file_key, paths)), compute, "reading images:")
