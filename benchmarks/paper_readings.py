"""Which reading of the margin paper's text gives its spheres' fall of two orders of magnitude at γ = 5?

Each reading changes one thing that the text leaves open. It takes about ten minutes on one core.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from tabulate import tabulate

from relurates.base.seeding import generator
from relurates.learners.network import NetworkLearner
from relurates.networks.dense import Network
from relurates.problems.geometry import GeometricPopulation
from relurates.problems.kinds.sphere import Sphere
from relurates.problems.problem import Predictor, Sample
from relurates.problems.risk import weighted_risk
from relurates.training.checkpoint import Checkpoint
from relurates.training.settings import Training

GAMMA = 5.0
TEST_POINTS = 400_108
# The paper's first and last size, with the number of seeds for each.
SEEDS = {499: 12, 120_025: 3}


class CubeSphere(Sphere):
    """Directions are those of uniform points of the unit cube."""

    def directions(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.random((count, self.dim))


def trained(sample: Sample, batch_size: int = 32) -> Predictor:
    learner = NetworkLearner(training=Training(batch_size=batch_size))
    with tempfile.TemporaryDirectory() as folder:
        [fit] = learner.fit_stack([sample], [Checkpoint(Path(folder, "unused.npz"), np.inf)])
    return fit.predict


def trained_by_keras(sample: Sample) -> Predictor:
    """Keras's own `hinge`, Adam and float32 mean of an epoch. An epoch is compiled whole, since `fit` is slow."""
    import keras
    import tensorflow as tf

    size, dim = sample.x.shape
    learner = NetworkLearner()
    widths = learner.widths(dim, learner.width(size, GAMMA))
    model = Network.glorot(widths, generator("start", *sample.axes)).to_keras("sigmoid")
    model.compile(keras.optimizers.Adam(1e-5), "hinge")
    model.optimizer.build(model.trainable_variables)
    whole = size // 32 * 32

    @tf.function(jit_compile=True)
    def epoch(x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        model.reset_metrics()
        points = tf.reshape(x[:whole], (-1, 32, dim))
        labels = tf.reshape(y[:whole], (-1, 32, 1))
        for index in tf.range(whole // 32):
            model.train_step((points[index], labels[index]))
        return model.train_step((x[whole:], y[whole:]))["loss"]

    rng = generator("order", *sample.axes)
    best = np.inf
    for _ in range(50_000):
        order = rng.permutation(size)
        loss = float(epoch(sample.x[order], sample.y[order, None].astype(np.float32)))
        if loss >= best:
            break
        best = loss
    return Network(model.get_weights()[::2], model.get_weights()[1::2])


def error(predict: Predictor, population: GeometricPopulation, size: int) -> float:
    return weighted_risk(predict, population.weighted_set(size))["risk"]


def soft_error(predict: Predictor, population: GeometricPopulation, size: int) -> float:
    """The mean of |p − y|, which is half the paper's loss."""
    chunks = list(population.weighted_set(size))
    losses = [expit(np.where(label, -1.0, 1.0) * predict(x)) for x, label, _ in chunks]
    return np.average(np.concatenate(losses), weights=np.concatenate([weight for *_, weight in chunks]))


@dataclass(frozen=True)
class Reading:
    kind: type[Sphere] = Sphere
    train: Callable[[Sample], Predictor] = trained
    score: Callable[[Predictor, GeometricPopulation, int], float] = error

    def counts(self, dim: int, size: int) -> np.ndarray:
        """For each seed, the score in errors on the paper's test set."""
        scores = []
        for seed in range(SEEDS[size]):
            population = self.kind(dim=dim, gammas=[GAMMA], sizes=[size]).population(Path(), seed, GAMMA)
            scores.append(self.score(self.train(population.sample(size)), population, size))
        return TEST_POINTS * np.array(scores)


READINGS = {
    "as in relurates": Reading(),
    "directions from the cube": Reading(kind=CubeSphere),
    "batches of 256": Reading(train=lambda sample: trained(sample, batch_size=256)),
    "Keras's own loss and stopping": Reading(train=trained_by_keras),
    "the output is not rounded": Reading(score=soft_error),
}

if __name__ == "__main__":
    NetworkLearner().start(gpu=False, stack_size=1)
    rows = []
    for name, reading in READINGS.items():
        for dim in (3, 50):
            first, last = (reading.counts(dim, size) for size in SEEDS)
            medians = [f"{np.median(counts):.2g}" for counts in (first, last)]
            orders = np.log10(np.median(first) / np.median(last))
            rows.append([name, dim, *medians, f"{orders:.1f}", f"{first.max():,.0f}", f"{np.sum(first >= 100)}"])
    headers = ["reading", "d", "n = 499", "n = 120,025", "orders", "worst start", "starts above 100"]
    print(tabulate(rows, headers, "github", disable_numparse=True))
