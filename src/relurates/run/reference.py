"""Write the config reference from the settings themselves: python -m relurates.run.reference"""

import inspect
import json
from collections.abc import Collection, Iterator
from typing import get_origin

from pydantic.fields import FieldInfo

from relurates.base.meanings import meanings
from relurates.base.settings import Section
from relurates.base.validation import section_in
from relurates.learners.learner import Learner
from relurates.run.config import Config

INTRODUCTION = """\
# Config reference

<!-- Written by `python -m relurates.run.reference > config/README.md`. Edit the settings, not this page. -->

| file | what it runs |
| --- | --- |
| `config.yaml` | the default: both papers' four studies, sized for a laptop |
| `smoke.yaml` | the same four on tiny grids, in about a minute |
| `tight.yaml` | the pyramids, on which the margin paper's rate is tight, in up to 50 dimensions |
| `regression.yaml` | ReLU², two hidden layers, and regression in 3 and 5 dimensions |
| `workstation.yaml` | much of the margin paper's grid, and the balls and waves of the findings |
| `causes.yaml` | paired variants that ask why a curve is slow |
| `widths.yaml`, `waves.yaml` | balls and waves with one width for every γ; the waves also with centred inputs |
| `paper.yaml` | the margin paper's exact grid, and wider grids for the other studies |

`config.yaml` is always read. `--configfile` lays another file over it, and `--config 'margin={run: [mnist]}'` lays
single values over both: mappings merge, and lists replace. Paths are relative to the folder that you run in. If that
folder has a relurates config at `config/config.yaml`, it takes the place of the default one, unless you set
`standalone`.

One value may stand for a list of one, and `1e3` for 1000. An unknown key, a repeated key or a value out of range stops
the run before any job, with what is allowed.
"""


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if isinstance(field.default, Section):
        return ""
    if isinstance(field.default, float) and field.default != round(field.default, 12):
        return f"about `{field.default:.3g}`"
    return "unset" if field.default is None else f"`{json.dumps(field.default, default=str).replace(chr(34), '')}`"


def describe(section: type[Section], title: str, prefix: str, skip: Collection[str] = ()) -> Iterator[str]:
    """A table of the section's keys, and then those of the sections in it. Their titles start with `prefix`."""
    fields = {name: field for name, field in section.model_fields.items() if name not in skip}
    yield f"\n## {title}\n\n{inspect.getdoc(section)}\n\n| key | default | meaning |\n| --- | --- | --- |\n"
    for name, field in fields.items():
        yield f"| `{name}` | {default_of(field)} | {meanings(section)[name]} |\n"
    for name, field in fields.items():
        inner = section_in(field.annotation)
        # The other studies share these with the margin study, and a variant's are the study's own.
        is_repeated = name in ("network", "training", "variants") and prefix != "margin."
        if inner is Learner:
            for kind in ("estimator", "file", "shallow", "norm_constrained", "cnn"):
                yield from describe(Learner.kinds()[kind], f"`learner`, {kind}", "", ["kind"])
        elif inner and not is_repeated:
            key = f"{prefix}{name}.NAME" if get_origin(field.annotation) is dict else f"{prefix}{name}"
            yield from describe(inner, f"`{key}`", f"{key}.")
            for kind, subclass in inner.kinds().items():
                shared = [key for key in inner.model_fields if is_inherited(key, inner, subclass)]
                yield from describe(subclass, f"`kind: {kind}`", f"kind: {kind}`, `", ["kind", *shared])


def is_inherited(key: str, section: type[Section], subclass: type[Section]) -> bool:
    has_same_default = subclass.model_fields[key].default == section.model_fields[key].default
    return has_same_default and meanings(subclass)[key] == meanings(section)[key]


def reference() -> str:
    return INTRODUCTION + "".join(describe(Config, "Top level", ""))


if __name__ == "__main__":
    print(reference(), end="")
