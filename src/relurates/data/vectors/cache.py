"""Vectors in the user's cache folder, each under a key of its text or file. The folder may be deleted at any time."""

import fcntl
import hashlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import batched
from pathlib import Path

import numpy as np
import platformdirs

from relurates.base.digests import digest
from relurates.base.files import atomic
from relurates.base.progress import progress_display, with_time_left

BATCH_SIZE = 32
# So many vectors make a file, which is all that an interruption can lose.
FILE_ITEMS = 512

Compute = Callable[[Sequence[str]], np.ndarray]


def cache_folder(name: str) -> Path:
    folder = platformdirs.user_cache_path("relurates") / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def key_of(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def cached_vectors(name: str, items: Sequence[str], keys: Sequence[str], compute: Compute, doing: str) -> np.ndarray:
    """A row for each item. `name` stands for what `compute` does, and `doing` says it beside the progress bar."""
    folder = cache_folder(name)
    with alone_in(folder):
        found = stored(folder, set(keys))
        missing = {key: item for key, item in zip(keys, items, strict=True) if key not in found}
        for vectors in batched(computed(missing, compute, doing), FILE_ITEMS, strict=False):
            store(folder, dict(vectors))
            found.update(vectors)
    return np.stack([found[key] for key in keys])


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """A second job waits, and then finds the first one's vectors."""
    with (folder / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def stored(folder: Path, keys: set[str]) -> dict[str, np.ndarray]:
    found: dict[str, np.ndarray] = {}
    for path in folder.glob("[!.]*.npz"):
        with np.load(path) as archive:
            own_keys = archive["keys"].astype(str).tolist()
            if not keys.isdisjoint(own_keys):
                found.update(zip(own_keys, archive["vectors"], strict=True))
    return found


def store(folder: Path, vectors: dict[str, np.ndarray]) -> None:
    with atomic(folder / f"{digest(list(vectors))}.npz") as scratch:
        np.savez(scratch, keys=np.array(list(vectors), bytes), vectors=np.stack(list(vectors.values())))


def computed(items: dict[str, str], compute: Compute, doing: str) -> Iterator[tuple[str, np.ndarray]]:
    """The longest first, so that a batch's texts need little padding, and a lack of memory shows at once."""
    if not items:
        return
    order = sorted(items, key=lambda key: -len(items[key]))
    started = time.monotonic()
    with closing(progress_display(sys.stderr)) as display:
        for done in range(0, len(order), BATCH_SIZE):
            share = done / len(order)
            display.show(share, with_time_left(f"{doing} {done:,} of {len(order):,}", share, started))
            keys = order[done : done + BATCH_SIZE]
            yield from zip(keys, compute([items[key] for key in keys]), strict=True)
