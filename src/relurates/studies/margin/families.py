"""Problems that differ only in their dimension, whose slopes can be held against d."""

from collections.abc import Mapping
from typing import Any

from relurates.base.digests import digest
from relurates.sweep.packing import grouped

# These say how many points are drawn, and leave the distribution as it is.
SAMPLING_KEYS = {"train_pool", "test_pool", "test_size", "risk_points"}


def family_names(problems: Mapping[str, Any]) -> dict[str, str]:
    """Each problem's family, such as `ball` for ball3 and ball50. Failing that, it lists its members."""

    def distribution(name: str) -> str:
        keys = problems[name].model_dump(mode="json", exclude=problems[name].grid_keys | SAMPLING_KEYS | {"dim"})
        return digest(keys) if hasattr(problems[name], "dim") else name

    families: dict[str, str] = {}
    for members in grouped(problems, distribution):
        stem, *others = {name.rstrip("0123456789_-") for name in members}
        is_usable = len(members) > 1 and stem and not others and stem not in {*problems, *families.values()}
        families |= dict.fromkeys(members, stem if is_usable else ", ".join(members))
    return families
