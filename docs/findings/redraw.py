"""Draw this folder's figures again from its tables: python docs/findings/redraw.py"""

from pathlib import Path

from relurates import load_results
from relurates.figures.margin_rates import draw_all
from relurates.plots.style import save_all

HERE = Path(__file__).parent

if __name__ == "__main__":
    margin = load_results(HERE)["margin"]
    figures = draw_all(margin["cells"], margin["rates"], margin["margin_mass"])
    save_all(figures, [HERE / "fig7_risk.png", HERE / "fig7_test_error.png"])
