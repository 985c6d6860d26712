"""Write slopes.csv: the slopes of the float methods, from closed forms at 400 bits.

Run `pip install mpmath`, then this file. A row holds a method, a float type, the
arguments, and the correctly rounded slope in each float argument.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from mpmath import mp, mpf

mp.prec = 400

INF = math.inf
NAN = math.nan

Real = Any  # mpmath has no type information.
Point = Sequence[float]


@dataclass(frozen=True)
class Format:
    """A binary float type, whose normal numbers lie in [2^(2 - top), 2^top)."""

    name: str
    bits: int
    top: int

    def round(self, value: Real) -> float:
        """Round to nearest, once, with overflow and gradual underflow."""
        value = mpf(value)
        if not mp.isfinite(value) or value == 0:
            return float(value)
        step = max(mp.frexp(value)[1], 3 - self.top) - self.bits
        rounded = mp.ldexp(mp.nint(mp.ldexp(value, -step)), step)
        if abs(rounded) >= mp.ldexp(1, self.top):
            return INF if value > 0 else -INF
        return float(rounded)

    def show(self, value: float) -> str:
        """A short decimal that reads back as `value`."""
        if math.isnan(value):
            return "NaN"
        texts = (f"{value:.{digits}g}" for digits in range(1, 18))
        exact = (text for text in texts if self.round(text) == value)
        return min(exact, key=len).replace("e+", "e")


F64 = Format("f64", 53, 1024)
F32 = Format("f32", 24, 128)


def ratio(a: Real, b: Real) -> Fraction:
    """The exact quotient, which may need more than the working precision."""
    return Fraction(float(a)) / Fraction(float(b))


def rem_euclid(x: Real, rhs: Real) -> list[Real]:
    """The remainder is x - q rhs, where q leaves it non-negative."""
    return [1, -mp.sign(rhs) * math.floor(ratio(x, abs(rhs)))]


def powf(x: Real, n: Real) -> list[Real]:
    """With a negative base, no neighbouring exponent has a real power."""
    power = x**n
    return [n * power / x, power * mp.log(x) if x > 0 else NAN]


SLOPES: dict[str, Callable[..., list[Real]]] = {
    "abs": lambda x: [mp.sign(x)],
    "abs_sub": lambda x, y: [1, -1] if x > y else [0, 0],
    "acos": lambda x: [-1 / mp.sqrt(1 - x**2)],
    "acosh": lambda x: [1 / mp.sqrt(x**2 - 1)],
    "asin": lambda x: [1 / mp.sqrt(1 - x**2)],
    "asinh": lambda x: [1 / mp.sqrt(x**2 + 1)],
    "atan": lambda x: [1 / (1 + x**2)],
    "atan2": lambda x, y: [y / (x**2 + y**2), -x / (x**2 + y**2)],
    "atanh": lambda x: [1 / (1 - x**2)],
    "cbrt": lambda x: [1 / (3 * mp.cbrt(x**2))],
    "ceil": lambda x: [0],
    "clamp": lambda x, a, b: [int(a <= x <= b), int(x < a), int(x > b)],
    "copysign": lambda x, y: [mp.sign(x) * mp.sign(y), 0],
    "cos": lambda x: [-mp.sin(x)],
    "cosh": lambda x: [mp.sinh(x)],
    "div": lambda x, y: [1 / y, -x / y**2],
    "div_euclid": lambda x, y: [0, 0],
    "exp": lambda x: [mp.exp(x)],
    "exp2": lambda x: [2**x * mp.ln2],
    "exp_m1": lambda x: [mp.exp(x)],
    "floor": lambda x: [0],
    "fract": lambda x: [1],
    "hypot": lambda x, y: [x / mp.hypot(x, y), y / mp.hypot(x, y)],
    "ln": lambda x: [1 / x],
    "ln_1p": lambda x: [1 / (1 + x)],
    "log": lambda x, b: [1 / (x * mp.log(b)), -mp.log(x) / (b * mp.log(b) ** 2)],
    "log10": lambda x: [1 / (x * mp.ln10)],
    "log2": lambda x: [1 / (x * mp.ln2)],
    "max": lambda x, y: [1, 0] if x >= y else [0, 1],
    "midpoint": lambda x, y: [0.5, 0.5],
    "min": lambda x, y: [1, 0] if x <= y else [0, 1],
    "mul_add": lambda x, a, b: [a, x, 1],
    "next_down": lambda x: [1],
    "next_up": lambda x: [1],
    "powf": powf,
    "powi": lambda x, n: [n * x ** (n - 1)],
    "recip": lambda x: [-1 / x**2],
    "rem": lambda x, y: [1, -math.trunc(ratio(x, y))],
    "rem_euclid": rem_euclid,
    "round": lambda x: [0],
    "round_ties_even": lambda x: [0],
    "signum": lambda x: [0],
    "sin": lambda x: [mp.cos(x)],
    "sin_cos.0": lambda x: [mp.cos(x)],
    "sin_cos.1": lambda x: [-mp.sin(x)],
    "sinh": lambda x: [mp.cosh(x)],
    "sqrt": lambda x: [1 / (2 * mp.sqrt(x))],
    "tan": lambda x: [mp.sec(x) ** 2],
    "tanh": lambda x: [mp.sech(x) ** 2],
    "to_degrees": lambda x: [180 / mp.pi],
    "to_radians": lambda x: [mp.pi / 180],
    "trunc": lambda x: [0],
}

# Limits and conventions, where the closed form has no value: methods, point, slopes.
SPECIAL: list[tuple[str, Point, Point]] = [
    ("sqrt cbrt ln log2 log10", [0.0], [INF]),
    ("sqrt cbrt ln log2 log10", [-0.0], [INF]),
    ("sqrt cbrt ln log2 log10 ln_1p recip atan tanh asinh acosh", [INF], [0]),
    ("cbrt recip atan tanh asinh exp exp2 exp_m1", [-INF], [0]),
    ("exp exp2 exp_m1 sinh cosh", [INF], [INF]),
    ("sqrt cbrt ln recip exp exp2 exp_m1 abs sin cos tan", [NAN], [NAN]),
    ("asin acos atan sinh cosh tanh asinh acosh atanh", [NAN], [NAN]),
    ("hypot atan2 powf log", [NAN, 2], [NAN, NAN]),
    ("hypot atan2 powf log", [2, NAN], [NAN, NAN]),
    ("recip", [0], [-INF]),
    ("asin acosh atanh", [1], [INF]),
    ("asin atanh ln_1p", [-1], [INF]),
    ("acos", [1], [-INF]),
    ("acos", [-1], [-INF]),
    ("max min", [1, NAN], [1, 0]),
    ("max min", [NAN, 1], [0, 1]),
    ("max min", [NAN, NAN], [1, 0]),
    ("max min", [-0.0, 0.0], [1, 0]),
    ("max min", [INF, INF], [1, 0]),
    ("clamp", [NAN, 0, 1], [1, 0, 0]),
    ("copysign", [2, 0.0], [1, 0]),
    ("copysign", [2, -0.0], [-1, 0]),
    ("hypot", [0, 0], [0, 0]),
    ("hypot", [-INF, 2], [-1, 0]),
    ("hypot", [2, INF], [0, 1]),
    ("atan2", [0, 0], [NAN, NAN]),
    ("atan2", [INF, 2], [0, 0]),
    ("atan2", [2, -INF], [0, 0]),
    ("rem rem_euclid", [2, INF], [1, 0]),
    ("div", [2, INF], [0, 0]),
    ("div", [2, 0], [INF, -INF]),
    ("powi", [0, 0], [0]),
    ("powi", [0, 1], [1]),
    ("powi", [0, 2], [0]),
    ("powi", [0, 7], [0]),
    ("powi", [0, 40], [0]),
    ("powi", [0, -1], [-INF]),
    ("powi", [-0.0, -2], [INF]),
    ("powi", [INF, 0], [0]),
    ("powi", [INF, -1], [0]),
    ("powi", [-INF, 6], [-INF]),
    ("powi", [NAN, 5], [NAN]),
    ("powf", [0, 0], [0, 0]),
    ("powf", [0, 0.5], [INF, 0]),
    ("powf", [0, 1], [1, 0]),
    ("powf", [0, 2], [0, 0]),
    ("powf", [0, -1], [-INF, -INF]),
    ("powf", [-2, 0.5], [NAN, NAN]),
    ("powf", [INF, -1], [0, 0]),
    ("powf", [INF, 0.5], [0, INF]),
    ("powf", [0.5, INF], [0, 0]),
    ("powf", [2, INF], [INF, INF]),
]


def points(kind: Format) -> Iterator[tuple[str, Iterable[Point]]]:
    """Methods, and points at which to try each of them."""

    def pick(double: float, single: float) -> float:
        return double if kind is F64 else single

    def each(*values: float) -> list[Point]:
        return [[value] for value in values]

    eps = 2.0 ** (1 - kind.bits)
    least = 2.0 ** (2 - kind.top) * eps
    most = (2 - eps) * 2.0 ** (kind.top - 1)
    subnormal = 12345 * least
    tiny, huge = pick(1e-200, 1e-25), pick(1e200, 1e25)
    # The square of `root` overflows, and the reciprocal of the square is subnormal.
    root = pick(1e155, 1e20)
    # Where exp overflows.
    edge = kind.top * math.log(2)
    positive = [least, subnormal, tiny, 1e-9, 0.3, 1, 2.5, 1e9, root, huge, most]

    steps = each(0, tiny, -0.5, 1, 2.5, -2.7, huge)
    yield "floor ceil round round_ties_even trunc fract signum abs", steps
    yield "next_up next_down to_degrees to_radians", each(0, least, -2.7, huge, most)
    yield "abs", each(-0.0, -least, -INF)
    yield "sqrt cbrt recip ln ln_1p log2 log10 atan asinh", each(*positive)
    yield "cbrt recip atan asinh", each(-tiny, -0.7, -root, -most)
    yield "recip", each(10 / root, 1 / root)
    yield "atan asinh ln_1p", each(0, -1 + eps / 2, -0.4)
    yield "acosh", each(1 + eps, 1.00001, 1.3, 2.5, 1e9, root, huge, most)
    near_one = [0.99999, 1 - eps / 2, -1 + 3 * eps]
    yield "asin acos atanh", each(0, least, tiny, 1e-5, 0.3, -0.7, *near_one)
    angles = each(0, tiny, 0.3, -2.5, math.pi / 2, math.pi, 1e9, huge, most)
    yield "sin cos tan sin_cos.0 sin_cos.1", angles
    growth = each(0, tiny, 1e-5, 0.3, -0.6, -0.8, 0.9, 2.5, -5, 20, -50, 300, -1e4)
    yield "exp exp2 exp_m1 sinh cosh tanh", growth
    yield "exp exp_m1 sinh cosh", each(edge - 0.1, edge + 0.5, -edge - 10, huge)
    yield "exp2", each(kind.top - 0.5, kind.top + 0.25, kind.top + 1, -kind.top - 10)
    yield "tanh", each(0.86, 0.87, edge / 2 - 1, -edge / 2 - 5, huge)

    pairs: list[Point]
    pairs = [[0.3, 2.5], [-7.5, 2], [7.5, -2], [-0.7, -0.3], [2, 2], [0, -3]]
    pairs += [[3 * huge, 4 * huge], [-3 * tiny, 4 * tiny], [tiny, huge], [huge, tiny]]
    yield "max min abs_sub midpoint copysign div_euclid", pairs
    pairs += [[3 * least, 5 * least], [subnormal, -least], [most, most], [root, 3]]
    pairs += [[-most, 0.7 * most], [tiny, 1], [-tiny, 1]]
    yield "hypot atan2 div rem rem_euclid", pairs
    yield "hypot atan2", [[-3, 0], [least, 0], [least, 1 / root], [1 / root, 3 / root]]
    # The quotient is subnormal, but the slope in the divisor is not.
    yield "div", [[3 * least, pick(3e-10, 7e-5)]]
    # The rounded quotient lies on the wrong side of an integer, or has no fraction.
    yield "rem rem_euclid", [[1, 0.1], [-1, 0.1], [0.9, 0.3], [1e17, 3], [-huge, 0.7]]

    logs: list[Point]
    logs = [[0.3, 2.5], [8, 2], [1, 10], [5, 0.1], [1 + eps, 3], [3, 1 + eps]]
    logs += [[huge, tiny], [tiny, huge], [most, most], [most, 1 + eps], [2, most]]
    yield "log", [*logs, [least / eps / 64, huge], [1 + eps, least / eps / 64]]

    orders = [-12, -7, -6, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 8, 9, 12, 101]
    yield "powi", [[x, n] for x in (0.7, -1.3) for n in orders]
    powers = [[huge, 2], [-tiny, 2], [root, -1], [10 / root, -1], [least, 1]]
    powers += [[-(most ** (1 / n)) * 1.5, n] for n in (3, 4, 5, 8, 21)]
    powers += [[(1000 * least) ** (1 / (n - 1)), n] for n in (3, 4, 7, -2, -5, 30)]
    powers += [[0.5, kind.top + 5], [-2, -kind.top - 2], [1.0001, 50000]]
    yield "powi powf", powers
    ends = (-(2**31), 2**31 - 1)
    yield "powi", [[x, n] for x in (1, -1, 1 + eps, -1 + eps, 2) for n in ends]
    yield "powf", [[x, n] for x in (0.3, 1, 2.5) for n in (0, 0.1, 1, 2, -1.7, tiny)]
    yield "powf", [[x, n] for x in (subnormal, huge) for n in (0.1, -0.01, 1.7, tiny)]
    yield "powf", [[-2, 3], [-2, -2], [-2, 0], [-1, huge], [least, 1.95]]
    # The power is out of range, but a small logarithm or large exponent brings it back.
    yield "powf", [[1.001, (edge + 3) / math.log(1.001)], [1 - eps, (edge + 9) / eps]]

    yield "mul_add", [[0.3, -2.5, 7], [0, 0, 0], [huge, huge, 1], [tiny, most, -huge]]
    yield "clamp", [[x, -1, 2] for x in (-INF, -3, -1, tiny, 2, huge)]
    yield "clamp", [[x, 1, 1] for x in (0, 1, 2)]


def row(method: str, kind: Format, point: Point, slopes: Point | None = None) -> str:
    """One line of the table. Without `slopes`, they come from the closed form."""
    # `or` keeps the sign of a zero, which mpmath does not have.
    arguments = [x and kind.round(x) for x in point]
    texts = [kind.show(x) for x in arguments]
    if method == "powi":
        arguments[1], texts[1] = point[1], str(point[1])
    exact = slopes or SLOPES[method](*map(mpf, arguments))
    rounded = [kind.show(kind.round(slope) + 0.0) for slope in exact]
    return f"{method},{kind.name},{' '.join(texts)},{' '.join(rounded)}"


def main() -> None:
    """Write the table beside this file."""
    rows = []
    for kind in (F64, F32):
        for methods, group in points(kind):
            rows += [row(m, kind, point) for m in methods.split() for point in group]
        for methods, point, slopes in SPECIAL:
            rows += [row(m, kind, point, slopes) for m in methods.split()]
    rows.sort(key=lambda line: line.split(",")[0])
    lines = ["method,type,arguments,slopes", *rows, ""]
    Path(__file__).with_suffix(".csv").write_text("\n".join(lines), newline="\n")


if __name__ == "__main__":
    main()
