"""Showing how far some work has come: a bar on a terminal or in a notebook, and a few lines anywhere else."""

import sys
import time
from typing import TextIO

from relurates.base.durations import duration

# A log file gets a line for each twentieth of the work, unless they would come faster than this.
LINE_SHARE = 0.05
LINE_SECONDS = 15


class Bar:
    def __init__(self, stream: TextIO) -> None:
        from tqdm import tqdm

        layout = "{percentage:3.0f}% |{bar:25}| {desc}"
        self.bar = tqdm(total=1, bar_format=layout, file=stream, leave=False, dynamic_ncols=True)
        self.clear = self.bar.clear
        self.close = self.bar.close

    def show(self, share: float, text: str) -> None:
        self.bar.n = share
        self.bar.set_description_str(text)


class Lines:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.share = 0.0
        self.time = time.monotonic()

    def show(self, share: float, text: str) -> None:
        if self.share + LINE_SHARE <= share < 1 and time.monotonic() >= self.time + LINE_SECONDS:
            print(f"{share:4.0%} done: {text}", file=self.stream, flush=True)
            self.share = share
            self.time = time.monotonic()

    def clear(self) -> None:
        """A line that is printed stays."""

    close = clear


def progress_display(stream: TextIO) -> Bar | Lines:
    if type(stream).__module__.startswith("ipykernel"):
        return Bar(sys.stdout)  # a notebook shows the other stream as a warning
    return Bar(stream) if stream.isatty() else Lines(stream)


def with_time_left(counts: str, share: float, started: float) -> str:
    """`share` of the work has been done since the monotonic time `started`."""
    if share < 0.02:
        return counts
    left = (time.monotonic() - started) * (1 - share) / share
    return f"{counts}, about {duration(left)} left"
