"""Fewer neurons at the same norm: Proposition 2.2 and Lemma 2.3 of the ReLU^k paper."""

import heapq
from itertools import combinations_with_replacement, count

import numpy as np

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.networks.shallow import ShallowNetwork
from relurates.theory.limits import check_compression, moment_count


def sample_neurons(network: ShallowNetwork, width: int, seed: int = 0) -> ShallowNetwork:
    """Proposition 2.2: draw N neurons in proportion to |a|. The sup error falls as N^(−1/2).

    Args:
        network: The network to thin out.
        width: The most neurons N.
        seed: Chooses the draws.

    Returns:
        A network of the drawn neurons, which is right on average.
    """
    if width < 1:
        raise InputError(f"the width should be at least 1, not {width}")
    if not network.norm:
        return ShallowNetwork.normalised(network.directions, network.coefficients, network.power)
    shares = np.abs(network.coefficients) / network.norm
    drawn = generator("sample neurons", seed).choice(network.width, width, p=shares)
    coefficients = np.sign(network.coefficients[drawn]) * network.norm / width
    return ShallowNetwork(network.directions[drawn], coefficients, network.power)


def compress(network: ShallowNetwork, width: int, seed: int = 0) -> ShallowNetwork:
    """Lemma 2.3: at most N neurons with the same Σ|a|, at a sup error that falls as N^(−1/2 − (2k+1)/(2d)).

    Nearby neurons of one sign are replaced by a few of them with the same moments of degree k. That is exact at
    any x whose kink misses the group. The few groups that it hits err independently, by their diameter^k.

    Args:
        network: The network to thin out.
        width: The most neurons N.
        seed: Chooses the random steps.

    Returns:
        A network of at most N of its neurons.
    """
    network = ShallowNetwork.normalised(network.directions, network.coefficients, network.power)
    if network.width <= width:
        return network
    check_compression(network.dim, network.power, width)
    rng = generator("compress", seed)
    masses = np.abs(network.coefficients)
    factors = np.array(list(combinations_with_replacement(range(network.dim + 1), network.power)), int)
    for group in partition(network, width // moment_count(network.dim, network.power)):
        moments = network.directions[group][:, factors].prod(axis=2)
        if network.power % 2:
            moments = np.column_stack([moments, np.ones(len(group))])
        masses[group] = thin(moments, masses[group], rng)
    return ShallowNetwork.normalised(network.directions, np.sign(network.coefficients) * masses, network.power)


def angles(directions: np.ndarray) -> np.ndarray:
    """Spherical coordinates (N, d), in which a box is one connected patch of the sphere."""
    radii = np.sqrt(np.cumsum(directions**2, axis=1))
    radii[:, 0] = directions[:, 0]
    return np.arctan2(directions[:, 1:], radii[:, :-1])


def partition(network: ShallowNetwork, groups: int) -> list[np.ndarray]:
    """A k-d tree for each sign. The group that would err most is halved, by mass, across its longest side."""
    masses = np.abs(network.coefficients)
    points = angles(network.directions)
    ties = count()

    def entry(group: np.ndarray) -> tuple[float, int, int, np.ndarray]:
        sides = np.ptp(points[group], axis=0)
        return -masses[group].sum() * sides.max() ** (network.power + 0.5), next(ties), int(sides.argmax()), group

    signs = (network.coefficients > 0, network.coefficients < 0)
    heap = sorted(entry(np.flatnonzero(sign)) for sign in signs if sign.any())
    while len(heap) < groups and heap[0][0] < 0:
        *_, axis, group = heapq.heappop(heap)
        group = group[np.argsort(points[group, axis])]
        running = np.cumsum(masses[group])
        middle = np.clip(np.searchsorted(running, running[-1] / 2), 1, len(group) - 1)
        for half in (group[:middle], group[middle:]):
            heapq.heappush(heap, entry(half))
    return [group for *_, group in heap]


def thin(moments: np.ndarray, masses: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Carathéodory's reduction, without bias: new masses with the same r moments, at most r of them positive.

    Atoms are pooled into 2r runs and half of the runs are dropped, so the work is r·log(atoms) small steps.
    """
    masses = masses.copy()
    rank = moments.shape[1]
    while len(alive := np.flatnonzero(masses)) > rank:
        run = np.arange(len(alive)) * min(2 * rank, len(alive)) // len(alive)
        starts = np.flatnonzero(np.diff(run, prepend=-1))
        totals = np.add.reduceat(masses[alive], starts)
        centres = np.add.reduceat(masses[alive, None] * moments[alive], starts) / totals[:, None]
        masses[alive] *= (drop(centres, totals, rng) / totals)[run]
    return masses


def drop(moments: np.ndarray, masses: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Walk along directions that keep the moments, each time until a mass is zero, and on average nowhere."""
    masses = masses.copy()
    rank = moments.shape[1]
    while len(alive := np.flatnonzero(masses)[: rank + 1]) > rank:
        direction = np.linalg.svd(moments[alive])[0][:, -1]
        speed = direction / masses[alive]
        up = speed.argmax()
        down = speed.argmin()
        emptied = up if rng.random() * (speed[up] - speed[down]) < speed[up] else down
        masses[alive] = np.maximum(0, masses[alive] - direction / speed[emptied])
        masses[alive[emptied]] = 0
    return masses
