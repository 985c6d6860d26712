"""The workloads' inputs, as the peers take them. The Rust makes the same on its own."""

import math
from dataclasses import dataclass

import numpy as np

from .results import Array, Json

OTHER_ORDERS = ["heat_copy", "cholesky_rows", "gmm_rows"]
SPELLINGS = ["indices", "iterators"]


def unit(stream: int, *shape: int) -> Array:
    """Reproducible numbers in [0, 1)."""
    k = np.arange(1, math.prod(shape) + 1, dtype=np.int64)
    residues = (7919 * k * k + 104729 * k + 15485863 * stream * k) % 1000003
    return np.reshape(residues / 1000003.0, shape)


def signed(stream: int, *shape: int) -> Array:
    """Reproducible numbers in [-1, 1)."""
    return 2 * unit(stream, *shape) - 1


def bits(stream: int, *shape: int) -> Array:
    return np.where(unit(stream, *shape) < 0.5, 1.0, 0.0)


def flat(arrays: list[Array]) -> Array:
    return np.concatenate([np.ravel(array) for array in arrays])


@dataclass(frozen=True)
class Problem:
    sizes: tuple[int, int, int]
    active: list[Array]
    constants: Array

    def message(self) -> Json:
        return {
            "sizes": self.sizes,
            "active": flat(self.active).tolist(),
            "constants": self.constants.ravel().tolist(),
        }


def _problems() -> dict[str, Problem]:
    none = np.zeros(1)
    vector = Problem((1000, 0, 0), [signed(1, 1000)], none)
    heat = Problem((1000, 100, 0), [unit(3, 1000)], none)
    noise = signed(9, 64, 64)
    cholesky = Problem((64, 0, 0), [(noise + noise.T) / 2 + 64 * np.eye(64)], none)
    hidden = [0.05 * signed(10, 64, 784), 0.1 * signed(11, 64)]
    output = [0.2 * signed(12, 10, 64), 0.1 * signed(13, 10)]
    mixture = [signed(15, 10), unit(16, 10, 20), 0.5 * signed(17, 10, 20)]
    lower, points = 0.2 * signed(18, 10, 190), signed(19, 1000, 20)
    by_rows = lower[:, np.lexsort(np.triu_indices(20, 1))]
    network = [signed(20, 2, 4, 14), signed(21, 2, 4, 14), signed(22, 3, 14)]
    return {
        "sum": vector,
        "sum_sin": vector,
        "sin_cos_exp": Problem((100, 0, 0), [signed(1, 100)], none),
        "dot": Problem((1000, 0, 0), [signed(1, 1000), signed(2, 1000)], none),
        "rosenbrock": vector,
        "heat": heat,
        "nbody": Problem((100, 0, 0), [signed(4, 100, 3)], 0.5 + unit(5, 100)),
        "cholesky": cholesky,
        "mlp": Problem((784, 64, 10), hidden + output, unit(14, 784)),
        "gmm": Problem((1000, 20, 10), [*mixture, lower], points),
        "lstm": Problem((2, 1024, 14), network, bits(23, 1024, 14)),
        "heat_copy": heat,
        "cholesky_rows": cholesky,
        "gmm_rows": Problem((1000, 20, 10), [*mixture, by_rows], points),
    }


PROBLEMS = _problems()
