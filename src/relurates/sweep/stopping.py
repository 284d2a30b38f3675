"""End a job within seconds: on a signal, or shortly before its time on a cluster is up."""

import logging
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from threading import Thread

from relurates.training.checkpoint import Stop

STOPPED = "Stopped. Finished cells and checkpoints are saved, and the same command carries on from them."
STOPPED_STATUS = 143
# Time for the work in hand to reach a point at which it can be saved. What it takes longer for is given up.
GRACE_SECONDS = 10
# A slow shared file system, for the time that the last checkpoint needs.
BYTES_PER_SECOND = 10**8


def stop_on_request(state_bytes: int = 0) -> Stop:
    """Call this once, from the main thread. `state_bytes` is the most that a checkpoint may hold."""
    stop = Stop()

    def interrupt(*_: object) -> None:
        is_first = not stop.is_requested
        stop.is_requested = True
        if is_first and not stop.is_deferred:
            raise KeyboardInterrupt

    # Python runs no handler while a library computes, but it does write to this socket.
    signals, wakeup = socket.socketpair()
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.detach())
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, interrupt)
    Thread(target=watch, args=(stop, signals, state_bytes), daemon=True).start()
    return stop


def watch(stop: Stop, signals: socket.socket, state_bytes: int) -> None:
    """Wait for a signal or the deadline. If the job has not then ended by itself, end it."""
    if left := seconds_left():
        margin = 2 * GRACE_SECONDS + state_bytes / BYTES_PER_SECOND
        signals.settimeout(max(left / 2, left - margin))
    try:
        while signals.recv(1)[0] not in (signal.SIGTERM, signal.SIGINT):
            continue
    except TimeoutError:
        logging.getLogger(__name__).info("the job's time is nearly up")
        os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    with stop.saving:
        logging.getLogger("relurates.console").error(STOPPED)
        os._exit(STOPPED_STATUS)


def seconds_left() -> int | None:
    """Until SLURM ends this job, if it runs under SLURM with a limit. A default SLURM does not signal the trainer."""
    if job := os.getenv("SLURM_JOB_ID"):
        command = ["squeue", "--noheader", "--jobs", job, "--format", "%L"]
        with suppress(OSError, subprocess.SubprocessError, ValueError):  # as for UNLIMITED
            return as_seconds(subprocess.check_output(command, text=True, timeout=60))
    return None


def as_seconds(text: str) -> int:
    """From squeue's [[days-]hours:]minutes:seconds."""
    parts = [int(part) for part in text.replace("-", ":").split(":")]
    return sum(part * unit for part, unit in zip(reversed(parts), (1, 60, 3600, 86400), strict=False))
