"""Write special.csv: the slopes of the special functions, at 400 bits.

It has the form of slopes.csv, whose rows also serve libm's elementary functions.
An integer argument comes last.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from mpmath import mp, mpf
from slopes import F32, F64, INF, NAN, Format, Point, Real, ratio


def softmax(*x: Real) -> list[Real]:
    """At this precision and with any exponent, the textbook formula is exact."""
    return [mp.exp(entry) / sum(map(mp.exp, x)) for entry in x]


SLOPES: dict[str, Callable[..., list[Real]]] = {
    "erf": lambda x: [2 / mp.sqrt(mp.pi) * mp.exp(-(x**2))],
    "erfc": lambda x: [-2 / mp.sqrt(mp.pi) * mp.exp(-(x**2))],
    "exp10": lambda x: [10**x * mp.ln10],
    "frexp": lambda x: [mp.ldexp(1, -mp.frexp(x)[1])],
    "j0": lambda x: [mp.besselj(0, x, derivative=1)],
    "j1": lambda x: [mp.besselj(1, x, derivative=1)],
    "jn": lambda x, n: [mp.besselj(int(n), x, derivative=1)],
    "ldexp": lambda x, n: [2**n],
    "lgamma": lambda x: [mp.digamma(x)],
    "log_sum_exp": softmax,
    "remainder": lambda x, y: [1, -round(ratio(x, y))],
    "sigmoid": lambda x: [mp.sech(x / 2) ** 2 / 4],
    "softplus": lambda x: [1 / (1 + mp.exp(-x))],
    "tgamma": lambda x: [mp.gamma(x) * mp.digamma(x)],
    "y0": lambda x: [mp.bessely(0, x, derivative=1)],
    "y1": lambda x: [mp.bessely(1, x, derivative=1)],
    "yn": lambda x, n: [mp.bessely(int(n), x, derivative=1)],
}

# Limits and conventions, where the closed form has no value: functions, point, slopes.
SPECIAL: list[tuple[str, Point, Point]] = [
    ("erf erfc j0 j1 y0 y1 sigmoid", [INF], [0]),
    ("erf erfc j0 j1 sigmoid softplus exp10", [-INF], [0]),
    ("softplus log_sum_exp", [INF], [1]),
    ("lgamma tgamma exp10", [INF], [INF]),
    ("erf erfc lgamma tgamma j0 j1 y0 y1 sigmoid softplus", [NAN], [NAN]),
    ("lgamma tgamma", [0.0], [-INF]),
    ("lgamma", [-0.0], [INF]),
    ("tgamma", [-0.0], [-INF]),
    ("lgamma tgamma y0 y1", [-3], [NAN]),
    ("lgamma", [-1e30], [NAN]),
    ("y0 y1", [0], [INF]),
    ("yn", [0, 2], [INF]),
    ("yn", [0, -3], [-INF]),
    ("jn", [0, 2**31 - 1], [0]),
    ("jn", [0, -(2**31)], [0]),
    ("fmaximum fminimum", [NAN, 1], [1, 0]),
    ("fmaximum fminimum", [1, NAN], [0, 1]),
    ("fmaximum fminimum", [2, 2], [1, 0]),
    ("fmaximum", [1, 2], [0, 1]),
    ("fminimum", [1, 2], [1, 0]),
    ("nextafter", [1, 2], [1, 0]),
    ("log_sum_exp", [-INF], [1]),
    ("log_sum_exp", [-INF, -INF], [0.5, 0.5]),
    ("log_sum_exp", [-INF, 3], [0, 1]),
    ("log_sum_exp", [3, INF, -INF], [0, 1, 0]),
    ("log_sum_exp", [INF, 3, INF], [0.5, 0, 0.5]),
    ("log_sum_exp", [INF, NAN, 3], [NAN, NAN, NAN]),
    ("log_sum_exp", [NAN, 3], [NAN, NAN]),
]


def points(kind: Format) -> Iterator[tuple[str, list[Point]]]:
    """Functions, and points at which to try each of them."""

    def each(*values: float) -> list[Point]:
        return [[value] for value in values]

    eps = 2.0 ** (1 - kind.bits)
    least = 2.0 ** (2 - kind.top) * eps
    most = (2 - eps) * 2.0 ** (kind.top - 1)
    tiny, huge = (1e-200, 1e200) if kind is F64 else (1e-25, 1e25)
    # The positive root of the digamma function.
    root = float(mp.findroot(mp.digamma, 1.5))

    yield "erf erfc", each(0, least, 0.3, -1.1, 2.7, -5.3, 9.1, 26.3, 30, huge)
    gamma = [tiny, 1e-9, 0.01, 0.5, 1, 1.4, root, root + 1e-6, 1.5, 2, 3.7, 9.99, 10]
    gamma += [10.5, 33.3, -tiny, -1e-5, -0.2, -0.75, -1 - eps, -1.3, -2.1, -3 + 4 * eps]
    yield "lgamma tgamma", each(*gamma, -7.5, -20.25, -36.00001)
    yield "lgamma", each(least, 1e3, 1e9, huge, most, -1000.1, -1e6 - 0.5)
    yield "tgamma", each(150.3, 171.5, -150.3)
    # Near a root of a Bessel function, an error is only small beside the amplitude.
    waves = [tiny, 1e-9, 1e-5, 0.3, 1, 3, 12.4, 100.5]
    yield "j0 j1 y0 y1", each(*waves)
    yield "j0 j1", each(0, 2 * least, -tiny, -0.7, -9.5)
    orders = [-3, -1, 0, 1, 2, 7]
    yield "jn", [[x, n] for x in (0, tiny, 0.3, -2.5, 21) for n in orders]
    yield "yn", [[x, n] for x in (tiny, 0.3, 1.7, 20) for n in orders]

    yield "exp10", each(0, 0.3, -2.5, 30, -30, 400)
    yield "frexp", each(0.3, -1, 12, tiny, huge)
    yield "ldexp", [[x, n] for x in (0, -0.3) for n in (-100, 0, 5)]
    yield "remainder", [[7.5, 2], [-7.5, 2], [5, 2], [7, -2], [1, 0.1], [0.3, 2.5]]

    tails = each(0, tiny, 0.3, -0.3, 20, -20, 40, -80, 700, -700, 800, -800)
    yield "sigmoid softplus", [*tails, [most], [-most]]
    sums: list[Point] = [[0.3], [1, 2, 3], [2, 2], [0, -50], [1000, 1001.5, 999]]
    yield "log_sum_exp", [*sums, [-1000, -1002], [most, most], [most, -most]]


def row(name: str, kind: Format, point: Point, slopes: Point | None = None) -> str:
    """One line of the table. Without `slopes`, they come from the closed form."""
    count = 1 if name in ("jn", "yn", "ldexp") else len(point)
    # `and` keeps the sign of a zero, which mpmath does not have.
    floats, integers = [x and kind.round(x) for x in point[:count]], point[count:]
    texts = [*map(kind.show, floats), *map(str, integers)]
    exact = slopes or SLOPES[name](*map(mpf, [*floats, *integers]))
    rounded = [kind.show(kind.round(slope) + 0.0) for slope in exact]
    return f"{name},{kind.name},{' '.join(texts)},{' '.join(rounded)}"


def main() -> None:
    """Write the table beside this file."""
    rows = []
    for kind in (F64, F32):
        for names, group in points(kind):
            rows += [row(n, kind, point) for n in names.split() for point in group]
        for names, point, slopes in SPECIAL:
            rows += [row(n, kind, point, slopes) for n in names.split()]
    rows.sort(key=lambda line: line.split(",")[0])
    lines = ["method,type,arguments,slopes", *rows, ""]
    Path(__file__).with_suffix(".csv").write_text("\n".join(lines), newline="\n")


if __name__ == "__main__":
    main()
