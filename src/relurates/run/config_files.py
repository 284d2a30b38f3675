"""Which config files a run reads, and the faults that parsing them would hide."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from relurates.base.errors import InputError
from relurates.base.locations import WORKFLOW
from relurates.base.validation import section_in
from relurates.run.config import STUDIES, Config

DEFAULT_CONFIG = WORKFLOW / "config" / "config.yaml"
FOLDER_CONFIG = Path("config/config.yaml")
THIS_FOLDER = "<this folder>"


def over_default(values: Mapping[str, Any]) -> dict[str, Any]:
    """Lay values over the default config as Snakemake does: mappings merge, and lists replace."""
    return merged(yaml.safe_load(DEFAULT_CONFIG.read_bytes()), values)


def with_own_folder(values: Mapping[str, Any], files: Sequence[str | Path]) -> Mapping[str, Any]:
    """Put the folder of the config file that says so in place of `results: <this folder>`."""
    saying_so = [Path(file) for file in files if THIS_FOLDER.encode() in Path(file).read_bytes()]
    if values.get("results") != THIS_FOLDER or not saying_so:
        return values
    folder = saying_so[-1].resolve().parent
    return {**values, "results": folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder}


def merged(base: Any, values: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(values, Mapping)):
        return values
    return {**base, **{key: merged(base.get(key), value) for key, value in values.items()}}


def base_files(given: Mapping[str, Any]) -> list[Path]:
    """The files that the values `given` on the command line are laid over.

    The folder that the user runs in may have a config of its own, as after `relurates init`. Many other workflows
    keep theirs under the same name.
    """
    if given.get("standalone"):
        return [DEFAULT_CONFIG]
    try:
        values = yaml.safe_load(FOLDER_CONFIG.read_bytes())
    except FileNotFoundError:
        return [DEFAULT_CONFIG]
    except yaml.YAMLError as error:
        if any(f"\n{study}:".encode() in FOLDER_CONFIG.read_bytes() for study in STUDIES):
            raise InputError(f"{FOLDER_CONFIG} is not valid YAML: {error}") from None
        return [DEFAULT_CONFIG]
    if not is_own(values):
        return [DEFAULT_CONFIG]
    return [FOLDER_CONFIG] if "margin" in values else [DEFAULT_CONFIG, FOLDER_CONFIG]


def is_own(values: Any) -> bool:
    """Whether a parsed file is meant for relurates: it sets a key of a study, or has no key that is unknown."""
    if not (isinstance(values, Mapping) and values):
        return False
    for study in STUDIES:
        section = section_in(Config.model_fields[study].annotation)
        if section and isinstance(values.get(study), Mapping) and values[study].keys() & section.model_fields.keys():
            return True
    return values.keys() <= Config.model_fields.keys()


def check_keys(path: Path) -> None:
    """Refuse a file that has a key twice in one mapping. YAML and JSON parsers keep the second in silence."""
    try:
        tree = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except yaml.YAMLError:
        return  # JSON with tabs, which Snakemake has already read
    if repeats := list(repeated_keys(tree, "", set())):
        raise InputError("\n".join(f"{path}: {repeat}" for repeat in repeats))


def repeated_keys(node: yaml.Node | None, prefix: str, visited: set[int]) -> Iterator[str]:
    if id(node) in visited:  # through an alias
        return
    visited.add(id(node))
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from repeated_keys(item, prefix, visited)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            name = str(key.value)
            line = key.start_mark.line + 1
            if name in lines and name != "<<":
                yield f"`{prefix}{name}` is set in line {lines[name]} and again in line {line}. Join the two."
            lines[name] = line
            yield from repeated_keys(value, f"{prefix}{name}.", visited)
