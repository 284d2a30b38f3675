"""Time `relurates curve` on text and on images, at a usual size and at ten times that, beside scikit-learn.

python benchmarks/media.py [--encoders]

With --encoders, it also times a pretrained model on each: once with an empty cache, and then with a full one.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import timed
from PIL import Image
from sklearn.datasets import load_digits

import relurates

ENCODERS = {"text": "sentence-transformers/all-MiniLM-L6-v2", "images": "facebook/dinov2-small"}
# The script that a careful user would write: five folds, with the same sizes and the same two kinds of learner.
PEER = """
import sys, pathlib, numpy as np, pandas as pd, matplotlib.pyplot as plt
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, learning_curve
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

path, sizes = pathlib.Path(sys.argv[1]), list(map(int, sys.argv[2:]))
if path.is_dir():
    files = sorted(path.glob("*/*"))
    x = np.array([np.ravel(Image.open(file).convert("RGB").resize((32, 32))) for file in files], "f4") / 255
    y, encoder = [file.parent.name for file in files], PCA(0.98)
else:
    frame = pd.read_csv(path)
    x, y, encoder = frame["text"], frame["class"], TfidfVectorizer(sublinear_tf=True)
for learner in (LogisticRegression(C=10, max_iter=1000), MLPClassifier((48, 32, 16), early_stopping=True)):
    options = {"cv": StratifiedKFold(shuffle=True, random_state=0), "shuffle": True, "n_jobs": -1}
    n, _, scores = learning_curve(make_pipeline(encoder, learner), x, y, train_sizes=sizes, **options)
    plt.loglog(n, 1 - scores.mean(axis=1))
    open(path.with_suffix(".errors"), "a").write(f"{1 - scores[-1].mean()} ")
plt.savefig(path.with_suffix(".png"))
"""


def write_text(rows: int, folder: Path) -> Path:
    """Twenty words each by Zipf's law, of which every word leans a little toward one class."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("aeioubdgklmnprst"), 5)) for _ in range(20_000)])
    chosen = rng.zipf(1.15, (rows, 20)) % len(words)
    leaning = (rng.normal(size=len(words)) / (1 + np.arange(len(words))) ** 0.3)[chosen].sum(axis=1)
    frame = pd.DataFrame({"text": map(" ".join, words[chosen]), "class": leaning > np.median(leaning)})
    frame.to_csv(folder / "text.csv", index=False)
    return folder / "text.csv"


def write_images(rows: int, folder: Path) -> Path:
    """scikit-learn's digits, turned a little, as JPEG files of 512 pixels a side."""
    rng = np.random.default_rng(0)
    digits = load_digits()
    for row, index in enumerate(rng.integers(len(digits.target), size=rows)):
        path = folder / "images" / str(digits.target[index]) / f"{row}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        image = Image.fromarray(np.uint8(15 * digits.images[index])).resize((64, 64))
        image.rotate(rng.uniform(-40, 40)).resize((512, 512)).convert("RGB").save(path)
    return folder / "images"


def measure(medium: str, rows: int, folder: Path) -> list[str]:
    os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
    path = (write_text if medium == "text" else write_images)(rows, folder)
    command = [str(Path(sys.executable).with_name("relurates")), "curve", str(path), "--label", "class"]
    ours, memory = timed([*command, "--results", str(folder / "results")])
    curves = relurates.load_results(folder / "results")["curve"]["curves"]
    theirs, _ = timed([sys.executable, "-c", PEER, str(path), *map(str, sorted(set(curves["n"])))])
    error = curves.query("n == n.max() and variant != 'constant'")["risk"].min()
    errors = f"{error:.3f}, {np.loadtxt(path.with_suffix('.errors')).min():.3f}"
    row = [medium, f"{rows:,}", f"{ours:.0f}", f"{memory:.1f}", f"{theirs:.0f}", f"{theirs / ours:.2f}", errors]
    if "--encoders" in sys.argv and rows <= 1000:
        runs = [[*command, "--encoder", ENCODERS[medium], "--results", str(folder / name)] for name in ("new", "again")]
        row += [f"{timed(run)[0]:.0f}" for run in runs]
    return row


if __name__ == "__main__":
    os.environ.setdefault("HF_HOME", str(Path("~/.cache/huggingface").expanduser()))
    print("| data | rows | relurates s | GB | scikit-learn s | ratio | best errors | with an encoder s | cached s |")
    for medium in ENCODERS:
        for rows in (1000, 10_000):
            with tempfile.TemporaryDirectory() as name:
                print(f"| {' | '.join(measure(medium, rows, Path(name)))} |", flush=True)
