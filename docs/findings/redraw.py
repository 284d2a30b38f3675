"""Draw this folder's margin figures again from its tables: python docs/findings/redraw.py"""

from pathlib import Path

import numpy as np
import pandas as pd

from relurates import load_results
from relurates.plots.settings import Figures
from relurates.plots.style import set_style
from relurates.studies.margin.bound_figure import between_bounds
from relurates.studies.margin.figure_7 import figure_7

HERE = Path(__file__).parent

if __name__ == "__main__":
    set_style(Figures())
    curves, rates = (pd.read_csv(HERE / f"tight/{name}.csv") for name in ("curves", "rates"))
    margin = load_results(HERE)["margin"]
    cells = margin["cells"].query("problem in ['sphere3', 'sphere50', 'mnist']")
    figures = {
        "tight": between_bounds(curves.query("problem == 'pyramids3'"), rates),
        "paper": dict(figure_7(cells.assign(excess_risk=np.nan, excess_limit=np.nan), margin["rates"]))["fig7_risk"],
    }
    for name, figure in figures.items():
        figure.savefig(HERE / f"{name}.png", dpi=200)
