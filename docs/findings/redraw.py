"""Draw this folder's figures again from its tables: python docs/findings/redraw.py"""

from pathlib import Path

from relurates import load_results
from relurates.studies.margin.figures import figure_7

HERE = Path(__file__).parent

if __name__ == "__main__":
    margin = load_results(HERE)["margin"]
    for name, figure in figure_7(margin["cells"], margin["rates"]):
        figure.savefig(HERE / f"{name}.png", dpi=250)
