"""Both spellings of each workload, beside Enzyme, JAX, echidna and a gradient by hand."""

import math
from statistics import geometric_mean

from .. import array_code, chart, enzyme, rust
from ..options import Options
from ..problems import OTHER_ORDERS, PROBLEMS, SPELLINGS
from ..report import Report, Sitting, figure, heading, table, timing, worst
from ..results import Result

TITLES = {"base": "Workloads, default build", "v3": "Workloads, built for x86-64-v3"}
PEERS = {
    "hand": "By hand",
    "jax": "JAX",
    "recording": "echidna, recording",
    "replaying": "echidna, replaying",
}


def run(options: Options, report: Report) -> None:
    sittings = {name: Sitting(report, name) for name in options.chosen(PROBLEMS)}
    for name in options.turns(PROBLEMS):
        take_turns(sittings[name], options)
    for sitting in sittings.values():
        time_other_peers(sitting, options)
    for kind in options.builds:
        print_beside_enzyme(sittings, kind)
    print_peers(sittings)
    if options.uses("enzyme"):
        judge_beside_enzyme(sittings, options, report)
    others = {
        f"{name}, {spelling}": sitting[f"{spelling} base"].ratio
        for name, sitting in sittings.items()
        for spelling in SPELLINGS
        if name in OTHER_ORDERS
    }
    report.at_most("Other loop orders / plain", 4, others)
    if options.uses("enzyme") and not options.only and not report.faults:
        write_chart(sittings)


def take_turns(sitting: Sitting, options: Options) -> None:
    name, seconds = sitting.name, options.seconds
    for kind in options.builds:
        if options.uses("enzyme"):
            sitting.add(f"enzyme {kind}", enzyme.measure(name, kind, seconds))
        for row in rust.run("workloads", seconds, name, "gradient", 1, kind=kind):
            sitting.add(f"{row['variant']} {kind}", Result.parse(row))


def time_other_peers(sitting: Sitting, options: Options) -> None:
    """These have no target here, and are slow to set up, so each gets one long turn."""
    name, seconds = sitting.name, options.seconds * options.passes
    if options.uses("jax"):
        sitting.add("jax", array_code.measure(name, seconds))
    for peer in filter(options.uses, ["hand", "echidna"]):
        messages = [PROBLEMS[name].message()]
        for row in rust.run("peers", seconds, name, peer, messages=messages):
            sitting.add(row["variant"], Result.parse(row))


def against_enzyme(
    sittings: dict[str, Sitting], spelling: str, kind: str, others: bool = False
) -> dict[str, float]:
    """Time / Enzyme's time, for the main workloads or for the other loop orders."""
    return {
        name: s[f"{spelling} {kind}"].derivative / s[f"enzyme {kind}"].derivative
        for name, s in sittings.items()
        if (name in OTHER_ORDERS) == others
    }


def print_beside_enzyme(sittings: dict[str, Sitting], kind: str) -> None:
    heading(
        TITLES[kind],
        "Times are in µs. In brackets, a plain Rust function is divided by the C++, and"
        " a value and gradient by its own plain function.",
    )
    header = ["Workload", "C++ plain", "Enzyme"]
    for spelling in SPELLINGS:
        header += [f"{spelling.capitalize()}: plain", "gradient", "/ Enzyme"]
    rows = []
    for name, sitting in sittings.items():
        peer = sitting.get(f"enzyme {kind}")
        plain, derivative = (peer.plain, peer.derivative) if peer else [math.nan] * 2
        row = [name, figure(plain), timing(derivative, plain)]
        for own in (sitting[f"{spelling} {kind}"] for spelling in SPELLINGS):
            row += [timing(own.plain, plain), timing(own.derivative, own.plain)]
            row.append(figure(own.derivative / derivative))
        rows.append(row)
    table(header, rows)


def print_peers(sittings: dict[str, Sitting]) -> None:
    peers = [peer for peer in PEERS if peer in next(iter(sittings.values()))]
    if not peers:
        return
    heading(
        "Other peers",
        "Value and gradient in µs, and in brackets divided by the plain index loops."
        " JAX uses the processor's whole instruction set; the rest are default builds.",
    )
    tools = [f"{spelling} base" for spelling in SPELLINGS] + peers
    rows = (
        [name, *(timing(s[tool].derivative, s["indices base"].plain) for tool in tools)]
        for name, s in sittings.items()
    )
    table(["Workload", "Indices", "Iterators", *(PEERS[p] for p in peers)], rows)


def judge_beside_enzyme(
    sittings: dict[str, Sitting], options: Options, report: Report
) -> None:
    for kind in options.builds:
        for spelling in SPELLINGS:
            if not (ratios := against_enzyme(sittings, spelling, kind)):
                continue
            mean = geometric_mean(ratios.values())
            measure = f"Time / Enzyme's, {spelling}"
            goal, is_met = "geometric mean at most 1.0", mean <= 1
            if kind == "base":
                goal += "; none above 1.5"
                is_met &= max(ratios.values()) <= 1.5
            else:
                measure += ", x86-64-v3"
            reached = f"{figure(mean)}; worst {worst(ratios)}"
            report.target(measure, goal, reached, is_met)
    plains = {
        f"{name}, {spelling}": s[f"{spelling} base"].plain / s["enzyme base"].plain
        for name, s in sittings.items()
        for spelling in SPELLINGS
    }
    report.at_most("Plain Rust / plain C++", 1.3, plains)


def write_chart(sittings: dict[str, Sitting]) -> None:
    def rows(others: bool) -> dict[str, list[float]]:
        columns = [against_enzyme(sittings, s, "base", others) for s in SPELLINGS]
        return {name: [column[name] for column in columns] for name in columns[0]}

    means = [geometric_mean(column) for column in zip(*rows(False).values())]
    svg = chart.draw([rows(False), {"geometric mean": means}, rows(True)])
    (rust.BENCH.parent / "docs" / "performance.svg").write_text(svg)
