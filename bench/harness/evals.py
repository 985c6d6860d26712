"""Inputs for GradBench's evals at their medium sizes, and a check of each derivative."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .problems import bits, flat, signed, unit
from .results import Array, Json


def numbers(output: Any) -> Array:
    return np.ravel(np.array(output, dtype=float))


def slope_of_scalar(gradient: Any, direction: dict[str, Array]) -> Array:
    if isinstance(gradient, dict):
        gradient = flat([numbers(gradient[name]) for name in direction])
    return numbers(numbers(gradient) @ flat(list(direction.values())))


@dataclass(frozen=True)
class Eval:
    size: str
    # Derivative / the hand-written C++ function, in GradBench's run of 2026-03-14.
    enzyme: float
    functions: tuple[str, str]
    # The fields that the derivative is taken with respect to, in its order.
    active: dict[str, Array]
    constants: Json = field(default_factory=dict)
    # The plain function's output, and the derivative's along a direction, as numbers.
    value: Callable[[Any], Array] = numbers
    slope: Callable[[Any, dict[str, Array]], Array] = slope_of_scalar
    # The derivative's output, where differences cannot give it.
    expected: Array | None = None


def ba() -> Eval:
    def slope(jacobian: Json, direction: dict[str, Array]) -> Array:
        values = numbers(jacobian["vals"])
        errors = values[:30].reshape(2, 15) @ flat(list(direction.values()))
        return flat([errors, values[30] * direction["w"]])

    def value(output: Json) -> Array:
        errors = output["reproj_error"]["elements"]
        return numbers([*errors, output["w_err"]["element"]])

    camera = [-0.8, -1.1, -0.8, 35, 40, 54, 420, 6, -9, 0.09, 0.003]
    active = {"cam": numbers(camera), "x": numbers([7, 0.1, 3]), "w": np.array(0.4)}
    constants = {"n": 49, "m": 7776, "p": 31843, "feat": [272, 834]}
    size = "n = 49, m = 7776, p = 31843"
    return Eval(size, 6.7, ("objective", "jacobian"), active, constants, value, slope)


def det() -> Eval:
    return Eval("8", 15, ("primal", "gradient"), {"A": unit(1, 64)}, {"ell": 8})


def gmm() -> Eval:
    active = {
        "alpha": signed(15, 10),
        "mu": unit(16, 10, 20),
        "q": 0.5 * signed(17, 10, 20),
        "l": 0.2 * signed(18, 10, 190),
    }
    points = signed(19, 1000, 20).tolist()
    constants = {"d": 20, "k": 10, "n": 1000, "m": 0, "gamma": 1, "x": points}
    size = "d = 20, k = 10, n = 1000"
    return Eval(size, 6.7, ("objective", "jacobian"), active, constants)


def ht() -> Eval:
    bones, vertices, points = 22, 10_000, 400

    def transforms(stream: int) -> Array:
        noise = 0.1 * signed(stream, bones, 4, 4)
        noise[:, 3] = 0
        return noise + np.eye(4)

    def slope(jacobian: Any, direction: dict[str, Array]) -> Array:
        rows = np.array(jacobian, dtype=float)
        own = (rows[:, :2] * np.repeat(direction["us"], 3, axis=0)).sum(1)
        return numbers(own + rows[:, 2:] @ direction["theta"])

    positions = np.column_stack([signed(3, vertices, 3), np.ones(vertices)])
    model = {
        "bone_count": bones,
        # Each finger is a chain of four bones from the wrist.
        "parents": [0 if bone % 4 == 1 else bone - 1 for bone in range(bones)],
        "base_relatives": transforms(1).tolist(),
        "inverse_base_absolutes": transforms(2).tolist(),
        "base_positions": positions.tolist(),
        "weights": (unit(4, vertices, bones) / 11).round(4).tolist(),
        "triangles": (unit(5, vertices, 3) * vertices).astype(int).tolist(),
        "is_mirrored": False,
    }
    data = {
        "model": model,
        "correspondences": (unit(6, points) * vertices).astype(int).tolist(),
        "points": signed(7, points, 3).tolist(),
    }
    active = {"theta": signed(8, 26), "us": unit(9, points, 2) / 2}
    functions = ("objective", "jacobian")
    return Eval("400 points", 54, functions, active, {"data": data}, slope=slope)


def kmeans() -> Eval:
    points = unit(1, 1000, 8)
    centroids = points[:100] + 0.01 * signed(2, 100, 8)
    nearest = ((points[:, None] - centroids) ** 2).sum(2).argmin(1)
    means = np.array([points[nearest == k].mean(0) for k in range(100)])
    active, constants = {"centroids": centroids}, {"points": points.tolist()}
    size, step = "k = 100, n = 1000, d = 8", numbers(centroids - means)
    return Eval(size, 4.5, ("cost", "dir"), active, constants, expected=step)


def llsq() -> Eval:
    active = {"x": signed(1, 128)}
    return Eval("n = 1024, m = 128", 1.5, ("primal", "gradient"), active, {"n": 1024})


def lse() -> Eval:
    return Eval("n = 80000", 2.1, ("primal", "gradient"), {"x": unit(1, 80_000)})


def lstm() -> Eval:
    active = {"main_params": signed(20, 4, 4 * 14), "extra_params": signed(22, 3, 14)}
    state, sequence = signed(21, 4, 14).tolist(), bits(23, 1024, 14).tolist()
    constants = {"state": state, "sequence": sequence}
    return Eval("l = 2, c = 1024", 3.0, ("objective", "jacobian"), active, constants)


def ode() -> Eval:
    # The last entry hears nothing of the first in 10 steps, so the gradient is zero.
    active, zeros = {"x": unit(1, 10_000)}, np.zeros(10_000)
    size, functions = "n = 10000, s = 10", ("primal", "gradient")
    return Eval(size, 4.9, functions, active, {"s": 10}, expected=zeros)


EVALS = {f.__name__: f for f in [ba, det, gmm, llsq, lse, lstm, ode, ht, kmeans]}
