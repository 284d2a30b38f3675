"""What `Curves` answers, from curves whose future is known."""

import numpy as np
import pandas as pd
import pytest
from known_curves import measured

from relurates import InputError
from relurates.curves.scale import Scale

SIZES = 32 * 2 ** np.arange(7)
ACCURACY = Scale("accuracy", best=1, worst=0)


def law(size):
    return 2 * size**-0.5


def curves_of(**options):
    rng = np.random.default_rng(0)
    sizes, seeds = np.tile(SIZES, 5), np.repeat(range(5), len(SIZES))
    cells = pd.DataFrame({"variant": "a", "n": sizes, "seed": seeds, "risk_se": 0.002})
    cells["risk"] = law(sizes) * rng.lognormal(0, 0.03, len(sizes))
    return measured(pd.concat([cells, cells.assign(variant="constant", risk=0.5)]), **options)


def test_the_forecast_and_the_needed_size_follow_the_law():
    curves = curves_of()
    forecast = curves.forecast([10, 500, 8000, 10**8]).set_index("n")
    assert set(forecast["learner"]) == {"a"} and forecast["estimate"][[10, 10**8]].isna().all()
    for size in (500, 8000):
        assert forecast["low"][size] < law(size) < forecast["high"][size] < 1.6 * forecast["low"][size]
    assert curves.needed(law(300))["n"].item() == pytest.approx(300, rel=0.1)
    [later] = curves.needed(law(8000)).itertuples()
    assert later.answer == "forecast" and later.n_low < 8000 < later.n_high
    assert curves.rates["slope"].item() == pytest.approx(-0.5, abs=0.02)


def test_a_measure_that_rises_is_answered_in_its_own_direction():
    errors, accuracies = curves_of(), curves_of(scale=ACCURACY, target_risks=[0.03])
    falling, rising = (curves.forecast(8000).iloc[0] for curves in (errors, accuracies))
    assert list(rising[["estimate", "low", "high"]]) == pytest.approx(list(1 - falling[["estimate", "high", "low"]]))
    assert accuracies.needed(0.97)["n"].item() == errors.needed(0.03)["n"].item() > SIZES[-1]
    assert f"a         {1 - law(SIZES[-1]):.2f}"[:-1] in str(accuracies) and "To reach 0.97:" in str(accuracies)


@pytest.mark.parametrize("target", [0, 95, -1, np.nan, "low"])
def test_a_target_outside_the_measures_range_is_refused(target):
    with pytest.raises(InputError, match="between 0 and 1"):
        curves_of().needed(target)
