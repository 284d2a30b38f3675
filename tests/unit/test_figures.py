"""What the figures must not do to their data."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context

from relurates.plots.loglog import draw_curve, finish
from relurates.plots.settings import Figures
from relurates.plots.style import panels, set_style
from relurates.problems.kinds.ball import Ball
from relurates.problems.kinds.horizon import Horizon
from relurates.studies.margin.families import family_names
from relurates.studies.margin.figure_7 import figure_7


@pytest.fixture(autouse=True)
def style():
    with rc_context():
        set_style(Figures())
        yield


def limits(cells, theory):
    _, [axes] = panels(1)
    draw_curve(axes, cells, "n", "risk", "black", theory=theory)
    finish(axes, "", "", "")
    return axes.get_ylim()


@pytest.mark.parametrize("theory", [-20, 5])
def test_a_guide_leaves_the_limits_to_the_data(theory):
    cells = pd.DataFrame({"n": [10, 100, 1000], "risk": [0.3, 0.1, 0.05]})
    assert limits(cells, theory) == limits(cells, None)


def test_points_are_joined_along_the_size_that_was_chosen():
    cells = pd.DataFrame({"degree": [8, 16, 32], "norm": [5.0, 4.0, 4.5], "error": [0.1, 0.01, 0.001]})
    _, [axes] = panels(1)
    draw_curve(axes, cells, "norm", "error", "black", along="degree")
    assert axes.lines[0].get_xydata().tolist() == cells[["norm", "error"]].to_numpy().tolist()


def test_no_zero_hides_that_of_another_curve():
    _, [axes] = panels(1)
    for risks in ([0.1, 0, 0], [0.2, 0.1, 0], [0.3, 0, 0]):
        draw_curve(axes, pd.DataFrame({"n": [10, 100, 1000], "risk": risks}), "n", "risk", "black")
    triangles = [tuple(point) for line in axes.lines if line.get_marker() == "v" for point in line.get_xydata()]
    assert len(set(triangles)) == 5 and max(height for _, height in triangles) < 0.1


def test_figure_7_has_a_panel_for_each_problem_and_zeros_do_not_float():
    grid = pd.MultiIndex.from_product([["a", "b"], np.arange(1.0, 11), [100, 1000, 10_000], range(2)])
    cells = grid.to_frame(index=False, name=["problem", "gamma", "n", "seed"])
    risk = np.where(cells["n"] < 10_000, 1e-4 / cells["n"], 0)
    cells = cells.assign(variant="default", dim=3, risk=risk, risk_se=risk / 3, risk_limit=1e-2, unresolved=risk == 0)
    cells = cells.assign(failed_fit=False, test_errors=0, test_size=100, status="converged")
    cells = cells.assign(excess_risk=np.nan, excess_limit=np.nan)
    rates = cells[["problem", "variant", "dim", "gamma"]].drop_duplicates().assign(slope=-1.0, intercept=-9.0)
    *panes, bar = dict(figure_7(cells, rates))["fig7_risk"].axes
    assert [axes.get_title() for axes in panes] == ["a ($d = 3$)", "b ($d = 3$)"]
    assert len(bar.get_yticks()) == 10
    assert all(axes.get_ylim()[1] < 2e-6 and axes.get_xlim()[1] > 10_000 for axes in panes)


def test_panels_wrap_into_the_configured_width():
    set_style(Figures(width=3.4, font_size=10))
    figure, grid = panels(3)
    assert figure.get_figwidth() == 3.4 and grid[0].get_gridspec().ncols == 1
    assert grid[0].xaxis.label.get_size() == pytest.approx(10)


def test_a_family_differs_only_in_its_dimension():
    grid = {"gammas": 1, "sizes": 10}
    problems = {
        "ball3": Ball(dim=3, **grid),
        "ball50": Ball(dim=50, seeds=9, test_size=100, **grid),
        "ball9": Ball(dim=9, noise=0.1, **grid),
        "bump": Horizon(dim=3, **grid),
        "wave": Horizon(dim=50, boundary="wave", **grid),
    }
    assert list(family_names(problems).values()) == ["ball", "ball", "ball9", "bump", "wave"]
