"""The workloads as JAX array code, with its matrix kernels and LAPACK."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.scipy.special import logsumexp

from .problems import PROBLEMS, flat
from .results import Result

# An array, a tracer of one, or a tree of those.
Traced: TypeAlias = Any


def rosenbrock(x: Traced, _: Traced) -> Traced:
    return jnp.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def heat(initial: Traced, _: Traced) -> Traced:
    def step(u: Traced, _: None) -> Traced:
        m = u[1:-1]
        inner = m + 0.25 * (u[:-2] - 2 * m + u[2:]) + 0.01 * m * (1 - m * m)
        return jnp.concatenate([u[:1], inner, u[-1:]]), None

    return jnp.sum(lax.scan(step, initial, None, length=100)[0] ** 2)


def nbody(p: Traced, m: Traced) -> Traced:
    squares = sum((p[:, None, a] - p[None, :, a]) ** 2 for a in range(3))
    return -jnp.sum(jnp.triu(m[:, None] * m[None, :] / jnp.sqrt(squares + 0.01), 1))


def cholesky(a: Traced, _: Traced) -> Traced:
    factor = jnp.linalg.cholesky(jnp.tril(a) + jnp.tril(a, -1).T)
    return 2 * jnp.sum(jnp.log(jnp.diag(factor)))


def mlp(w1: Traced, b1: Traced, w2: Traced, b2: Traced, sample: Traced) -> Traced:
    scores = w2 @ jnp.tanh(w1 @ sample + b1) + b2
    return logsumexp(scores) - scores[3]


def gmm(*inputs: Traced, by_rows: bool = False) -> Traced:
    alpha, means, q, lower, points = inputs
    k, d = means.shape
    rows, columns = np.tril_indices(d, -1) if by_rows else np.triu_indices(d, 1)[::-1]
    below = jnp.zeros((k, d, d)).at[:, rows, columns].set(lower)
    factors = below + jnp.exp(q)[:, :, None] * jnp.eye(d)
    y = jnp.einsum("kab,knb->kna", factors, points[None] - means[:, None])
    beta = (alpha + q.sum(1))[:, None] - 0.5 * (y * y).sum(2)
    penalty = jnp.sum(jnp.exp(q) ** 2) + jnp.sum(lower * lower)
    return logsumexp(beta, 0).sum() - len(points) * logsumexp(alpha) - 0.5 * penalty


def lstm(weights: Traced, biases: Traced, ends: Traced, bits: Traced) -> Traced:
    def sigmoid(z: Traced) -> Traced:
        return 1 / (1 + jnp.exp(-z))

    def step(states: Traced, pair: Traced) -> Traced:
        v, new = pair[0] * ends[0], []
        for (h, cell), w, b in zip(states, weights, biases):
            change = sigmoid(h * w[1] + b[1]) * jnp.tanh(h * w[3] + b[3])
            cell = cell * sigmoid(v * w[0] + b[0]) + change
            v = sigmoid(v * w[2] + b[2]) * jnp.tanh(cell)
            new.append((v, cell))
        y = v * ends[1] + ends[2]
        return new, jnp.sum(pair[1] * (y - jnp.log(2 + jnp.sum(jnp.exp(y)))))

    zero = jnp.zeros(bits.shape[1])
    _, terms = lax.scan(step, [(zero, zero)] * len(weights), (bits[:-1], bits[1:]))
    return -terms.sum() / bits[1:].size


# Each takes the active arrays, and then the constants.
FUNCTIONS: dict[str, Callable[..., Traced]] = {
    "sum": lambda x, _: jnp.sum(x),
    "sum_sin": lambda x, _: jnp.sum(jnp.sin(x)),
    "sin_cos_exp": lambda x, _: jnp.sum(jnp.sin(jnp.cos(jnp.exp(x)))),
    "dot": lambda x, y, _: jnp.dot(x, y),
    "rosenbrock": rosenbrock,
    "heat": heat,
    "nbody": nbody,
    "cholesky": cholesky,
    "mlp": mlp,
    "gmm": gmm,
    "lstm": lstm,
    "heat_copy": heat,
    "cholesky_rows": cholesky,
    "gmm_rows": partial(gmm, by_rows=True),
}


def measure(name: str, seconds: float) -> Result:
    """Repeats inside one compiled loop. Two counts are timed, so the call cancels."""
    function, problem = FUNCTIONS[name], PROBLEMS[name]

    def loop(active: Traced, constants: Traced, zero: Traced, count: Traced) -> Traced:
        # Each round depends on the last through a run-time zero, so none is hoisted.
        def body(_: Traced, state: Traced) -> Traced:
            active, last, _ = state
            active = [a.at[(0,) * a.ndim].add(zero * last) for a in active]
            value, pull = jax.vjp(lambda a: function(*a, constants), active)
            return active, value, pull(1 + zero * last)[0]

        return lax.fori_loop(0, count, body, (active, zero, active))[1:]

    inputs = jax.device_put((problem.active, problem.constants, np.float64(0)))
    repeat = partial(jax.jit(loop), *inputs)

    def microseconds(count: int) -> float:
        start = time.perf_counter()
        repeat(count)[0].block_until_ready()
        return (time.perf_counter() - start) * 1e6

    value, gradient = repeat(1)
    extra = 1
    while min(microseconds(1 + extra) for _ in range(2)) < microseconds(1) + 1000:
        extra *= 2
    short: list[float] = []
    long: list[float] = []
    end = time.perf_counter() + seconds
    while len(long) < 5 or time.perf_counter() < end:
        short.append(microseconds(1))
        long.append(microseconds(1 + extra))
    each = (min(long) - min(short)) / extra
    return Result(math.nan, each, float(value), flat(gradient))
