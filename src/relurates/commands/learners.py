"""The learners that a command line names, as the variants of a config."""

import itertools
import re
from collections.abc import Container, Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError, Place
from relurates.learners.learner import Learner
from relurates.studies.curve.asking import problem_name

# These kinds need more than their name.
UNNAMED_KINDS = {"estimator", "file"}


def variants_for(learners: Iterable[str]) -> dict[str, Any]:
    """Each is a Python file, the full name of an estimator's class, `network`, or another built-in kind."""
    variants: dict[str, Any] = {}
    for text in dict.fromkeys(learners):
        stem, variant = variant_for(text)
        variants[free_name(stem, variants)] = variant
    return variants


def with_encoders(variants: dict[str, Any], encoders: Iterable[str]) -> dict[str, Any]:
    """Beside these variants, each of them and the linear model on each encoder."""
    learners = {"network" if name == "default" else name: variant for name, variant in variants.items()}
    learners["linear"] = {"learner": {"kind": "linear"}}
    variants = dict(variants)
    for encoder, (name, variant) in itertools.product(dict.fromkeys(encoders), learners.items()):
        model = re.sub(r"[^A-Za-z0-9_-]+", "_", Path(encoder).name)
        variants[free_name(f"{name[:28]}_{model[:30]}", variants)] = deepcopy(variant) | {"encoder": encoder}
    return variants


def free_name(stem: str, taken: Container[str]) -> str:
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def variant_for(text: str) -> tuple[str, dict[str, Any]]:
    kinds = sorted(Learner.kinds().keys() - UNNAMED_KINDS)
    if text.lower() == "network":
        return "default", {}
    if text.lower() in kinds:
        return text.lower(), {"learner": {"kind": text.lower()}}
    if text.lower().endswith(".py") or Path(text).expanduser().is_file():
        name = problem_name(Path(text))
        return f"my_{name}" if name in (*kinds, "default") else name, {"learner": {"path": text}}
    if "." in text:
        return problem_name(Path(text.replace(":", ".").rpartition(".")[2])), {"learner": {"estimator": text}}
    allowed = f"a Python file, a full name such as sklearn.svm.SVC, or one of network, {', '.join(kinds)}"
    raise InputError(Place(("variants",)), f"should be {allowed}; got {text!r}.")
