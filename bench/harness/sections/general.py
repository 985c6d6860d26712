"""Reverse mode in the general tier, beside echidna."""

from .. import rust
from ..options import Options
from ..problems import PROBLEMS, SPELLINGS
from ..report import Report, Sitting, figure, heading, table, timing
from ..results import Result

NAMES = ["rosenbrock", "nbody", "heat"]
MODES = ["recording", "replaying"]


def run(options: Options, report: Report) -> None:
    modes = MODES if options.uses("echidna") else []
    rows, ratios = [], {}
    for name in options.chosen(NAMES):
        sitting = sit(name, options, report)
        best = min((sitting[mode].derivative for mode in modes), default=float("nan"))
        for spelling in SPELLINGS:
            own = sitting[spelling]
            times = [own.derivative, *(sitting[mode].derivative for mode in modes)]
            label, ratio = f"{name}, {spelling}", own.derivative / best
            cells = [timing(time, own.plain) for time in times]
            rows.append([label, figure(own.plain), *cells, figure(ratio)])
            ratios[label] = ratio
    heading(
        "The general tier",
        "Value and gradient in µs, and in brackets divided by the plain function.",
    )
    peers = [f"echidna, {mode}" for mode in modes]
    table(["Workload", "Plain", "On the tape", *peers, "/ echidna's best"], rows)
    if modes:
        report.at_most("General tier / echidna's best", 0.5, ratios)


def sit(name: str, options: Options, report: Report) -> Sitting:
    sitting = Sitting(report, name)
    messages = [PROBLEMS[name].message()]
    for _ in range(options.passes):
        rows = rust.run("workloads", options.seconds, name, "taped", 1)
        if options.uses("echidna"):
            rows += rust.run(
                "peers", options.seconds, name, "echidna", messages=messages
            )
        for row in rows:
            sitting.add(row["variant"], Result.parse(row))
    return sitting
