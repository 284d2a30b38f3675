"""Which of the margin study's figures a config has, and what its tables must allow for."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from relurates.studies.learning.study import LearningStudy
from relurates.studies.margin.families import family_names
from relurates.sweep.source import Source


class Contents:
    """Its lists name problems, or else figures."""

    def __init__(self, sources: Sequence[Source], study: LearningStudy) -> None:
        problems = {source.name: source.problem for source in sources}
        self.has_table = any(source.description for source in sources)
        self.data_sets = [name for name, problem in problems.items() if problem.distance_kind == "proxy"]

        self.families = family_names(problems)
        self.against_dim = in_several_dimensions(problems, self.families)
        self.against_gamma = [name for name, problem in problems.items() if sum(map(bool, problem.gammas)) > 1]
        optional = {
            "slope_vs_gamma": self.against_gamma,
            "slope_vs_dim": self.against_dim,
            "variants": any(len(study.learners_on(problem)) > 1 for problem in problems.values()),
            "margin_mass": any("filter" in problem.stages for problem in problems.values()),
        }
        self.has_lower_bound = any(problem.has_lower_bound for problem in problems.values())
        leading = ["lower_bound"] if self.has_lower_bound else []
        self.figures = [*leading, "fig7_risk", *filter(optional.get, optional), "fig7_test_error"]
        self.data_figures = [f"{figure}_{name}" for name, own in problems.items() for figure in own.data_figures]


def in_several_dimensions(problems: dict[str, Any], families: dict[str, str]) -> list[str]:
    dims = {(families[name], getattr(problem, "dim", None)) for name, problem in problems.items()}
    counts = Counter(family for family, _ in dims)
    return [name for name in problems if counts[families[name]] > 1]
