"""Import relurates from a given folder, whichever copy is installed and without changing the search path."""

import importlib.util
import sys


def load_package(folder: str) -> None:
    spec = importlib.util.spec_from_file_location("relurates", f"{folder}/__init__.py")
    sys.modules["relurates"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["relurates"])
