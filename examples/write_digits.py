"""Write scikit-learn's handwritten digits as image files, for `relurates curve digits`."""

from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

digits = load_digits()
for number, (pixels, digit) in enumerate(zip(digits.images, digits.target, strict=True)):
    folder = Path("digits", str(digit))
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.uint8(15 * pixels)).save(folder / f"{number}.png")
