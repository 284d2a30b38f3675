"""Draw this folder's figures again from its tables: python docs/findings/redraw.py"""

from pathlib import Path

from relurates import load_results
from relurates.studies.margin.figures import draw

HERE = Path(__file__).parent

if __name__ == "__main__":
    margin = load_results(HERE)["margin"]
    for name, figure in draw(margin["cells"], margin["rates"], margin["margin_mass"]):
        if name.startswith("fig7"):
            figure.savefig(HERE / f"{name}.png", dpi=250)
