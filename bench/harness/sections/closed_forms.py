"""The sections that have closed forms for gradients: Mooncake's cases, and x²."""

from collections.abc import Iterable

import numpy as np

from .. import rust
from ..options import Options
from ..report import Report, figure, heading, table
from ..results import Result

# Gradient / plain for Mooncake.jl, and the best of it, Zygote, ReverseDiff and Enzyme,
# as published for Mooncake's benchmarks in December 2024.
PUBLISHED = {
    "sum_1000": (86.1, 1.0),
    "_sum_1000": (6.65, 1.09),
    "sum_sin_1000": (2.28, 1.71),
    "_sum_sin_1000": (2.55, 2.33),
    "kron_sum": (63.8, 3.58),
    "kron_view_sum": (21.4, 3.36),
    "naive_map_sin_cos_exp": (2.5, 2.32),
    "map_sin_cos_exp": (2.81, 1.53),
    "broadcast_sin_cos_exp": (2.56, 1.47),
    "turing_broadcast_benchmark": (3.17, 3.17),
    "large_single_block": (4.42, 2.18),
}
MAY_MISS_THE_BEST = 3
NESTS = ["nested_5", "nested_9"]


def measure(
    options: Options, report: Report, names: Iterable[str]
) -> list[tuple[str, str, Result]]:
    """Each chosen name, with its tier and its least times."""
    results: dict[str, Result] = {}
    tiers = {}
    for name in options.turns(names):
        if name in PUBLISHED:
            [row] = rust.run("mooncake", options.seconds, name)
        else:
            [row] = rust.run(name, options.seconds)
        result, expected = Result.parse(row), np.array(row["expected"], dtype=float)
        report.compare(f"{name}: the gradient", result.gradient, expected)
        results[name] = results.get(name, result).least(result)
        tiers[name] = "compiled" if row["compiled"] else "general"
    return [(name, tiers[name], result) for name, result in results.items()]


def mooncake(options: Options, report: Report) -> None:
    rows, above_best, not_under = [], [], []
    for name, tier, result in measure(options, report, PUBLISHED):
        theirs, best = PUBLISHED[name]
        figures = [result.plain, result.derivative, result.ratio, best, theirs]
        rows.append([name, tier, *map(figure, figures)])
        if result.ratio > best:
            above_best.append(name)
        if result.ratio >= theirs:
            not_under.append(name)
    heading(
        "Mooncake's benchmarks",
        "The last two columns are ratios that were published for Julia, on another"
        " machine. Julia's library sum is vectorised, and Rust's is not.",
    )
    header = ["Benchmark", "Tier", "Plain, µs", "Gradient, µs", "Ratio"]
    table([*header, "Best published", "Mooncake"], rows, texts=2)
    for goal, missed, allowed in [
        ("at or under the best published in 8 of 11", above_best, MAY_MISS_THE_BEST),
        ("under Mooncake's in all", not_under, 0),
    ]:
        reached = f"{len(rows) - len(missed)} of {len(rows)}"
        report.target("Mooncake's benchmarks", goal, reached, len(missed) <= allowed)


def nesting(options: Options, report: Report) -> None:
    rows = []
    for name, tier, result in measure(options, report, NESTS):
        times = [result.plain * 1e3, result.derivative * 1e3]
        figures = [*times, result.ratio, rust.seconds_to_rebuild(name)]
        rows.append([name, tier, *map(figure, figures)])
    heading(
        "Deep nesting",
        "A sum of squares of 33 floats 5 deep, and of 38 floats 9 deep. The build is"
        " that of the case's own program, in release mode on one core.",
    )
    header = ["Case", "Tier", "Plain, ns", "Gradient, ns", "Ratio", "Build, s"]
    table(header, rows, texts=2)


def square(options: Options, report: Report) -> None:
    [(_, _, result)] = measure(options, report, ["square"])
    heading("The cost of a call", "The function is x².")
    figures = [result.plain * 1e3, result.derivative * 1e3, result.ratio]
    header = ["Through a pointer, ns", "Prepared gradient, ns", "Ratio"]
    table(header, [[*map(figure, figures)]], texts=0)
    what = "Prepared gradient of x² / call through a pointer"
    report.target(what, "at most 10", figure(result.ratio), result.ratio <= 10)
