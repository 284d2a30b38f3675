"""The systems that runs can be made on."""

import importlib.util
import sys


def check_system() -> None:
    """Runs need POSIX's file locks and signals."""
    if importlib.util.find_spec("fcntl") is None:
        sys.exit("relurates runs on Linux and macOS. On Windows, install it inside WSL.")
