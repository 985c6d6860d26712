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
    sittings = {name: Sitting(report, name) for name in options.chosen(NAMES)}
    for name in options.turns(NAMES):
        take_turns(sittings[name], options)
    rows, ratios = [], {}
    for name, sitting in sittings.items():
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


def take_turns(sitting: Sitting, options: Options) -> None:
    name, seconds = sitting.name, options.seconds
    rows = rust.run("workloads", seconds, name, "taped", 1)
    if options.uses("echidna"):
        messages = [PROBLEMS[name].message()]
        rows += rust.run("peers", seconds, name, "echidna", messages=messages)
    for row in rows:
        sitting.add(row["variant"], Result.parse(row))
