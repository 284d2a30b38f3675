"""Train as a CPU job does. That needs a process of its own, since XLA reads its flags once."""

from types import SimpleNamespace

import numpy as np

from relurates.networks.dense import Network
from relurates.training import dense, device, losses, program, state, trainer
from relurates.training.settings import Optimiser

SMALL, LARGE = (5, 9, 6, 3, 1), (5, 768, 512, 256, 1)  # the second is barely above LARGE_NETWORK
X = np.random.default_rng(0).random((75, 5), np.float32)
Y = X[:, 0] > X[:, 1]
HINGE, OPTIMISER = losses.objective_for("hinge", classes=2), Optimiser(max_epochs=3, patience=3)


def start(widths):
    return Network.glorot(widths, np.random.default_rng(1))


def change(widths):
    """How far nine steps move each weight."""
    sample = dense.Start(lambda: start(widths), X, Y, trainer.shuffles(len(Y), np.random.default_rng(2)))
    [(network, _)] = dense.fit_networks([sample], HINGE, OPTIMISER)
    return np.concatenate(
        [(new - old).ravel() for new, old in zip(network.weights, start(widths).weights, strict=True)]
    )


def is_one_kernel(widths):
    member = state.Member(
        lambda: dense.to_matrices(lambda: start(widths), np.arange(5)), dense.with_constant(X), Y, iter([])
    )
    arguments = state.TrainingState([member], HINGE, OPTIMISER, 0).arguments(0)
    return "xla_cpu_small_call" in program.run_epochs.experimental_get_compiler_ir(*arguments)(stage="optimized_hlo")


def both_sizes():
    device.claim(gpu=False)
    return [SimpleNamespace(change=change(widths), one_kernel=is_one_kernel(widths)) for widths in (SMALL, LARGE)]
