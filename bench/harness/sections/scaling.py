"""How the time and the peak tape grow with ten times the size."""

from .. import rust
from ..options import Options
from ..problems import PROBLEMS, SPELLINGS
from ..report import Report, Sitting, figure, heading, table, worst
from ..results import Result

SCALES = [1, 10]
ALLOWED_GROWTH = 12
TAPELESS = ["sum", "dot", "rosenbrock"]


def run(options: Options, report: Report) -> None:
    rows = []
    times, tapes, tapeless = {}, {}, {}
    for name, sittings in sit(options, report).items():
        sizes = [tape_bytes(name, scale) for scale in SCALES]
        for spelling in SPELLINGS:
            label = f"{name}, {spelling}"
            small, large = (sitting[spelling] for sitting in sittings)
            short, long = (size[spelling] for size in sizes)
            plain, time = large.plain / small.plain, large.derivative / small.derivative
            tape = max(long, 1) / max(short, 1)
            figures = [plain, small.derivative, large.derivative, time]
            cells = [*map(figure, figures), f"{short:,}", f"{long:,}", figure(tape)]
            rows.append([label, *cells])
            times[label] = time / max(ALLOWED_GROWTH, plain)
            tapes[label] = tape / max(ALLOWED_GROWTH, plain)
            if name in TAPELESS:
                tapeless[label] = tape
    heading(
        "Ten times the size",
        "Ten times the active inputs; for gmm and lstm, ten times the data. The tape is"
        " the least limit that an evaluation fits in, to within 1%.",
    )
    header = ["Workload", "Plain: growth", "Gradient, µs", "At 10×", "Growth"]
    table([*header, "Tape, bytes", "At 10×", "Growth"], rows)
    allowance = f"/ the larger of {ALLOWED_GROWTH} and the plain function's"
    report.at_most(f"Growth of the time {allowance}", 1, times)
    report.at_most(f"Growth of the tape {allowance}", 1, tapes)
    if tapeless:
        what, reached = "Tape of sum, dot and rosenbrock", f"worst {worst(tapeless)}"
        report.target(what, "does not grow", reached, max(tapeless.values()) <= 1)


def sit(options: Options, report: Report) -> dict[str, list[Sitting]]:
    sittings = {
        name: [Sitting(report, f"{name} at scale {scale}") for scale in SCALES]
        for name in options.chosen(PROBLEMS)
    }
    for name in options.turns(PROBLEMS):
        for scale, sitting in zip(SCALES, sittings[name]):
            for row in rust.run("workloads", options.seconds, name, "gradient", scale):
                sitting.add(row["variant"], Result.parse(row))
    return sittings


def tape_bytes(name: str, scale: int) -> dict[str, int]:
    rows = rust.run("workloads", 0, name, "tape-size", scale)
    return {row["variant"]: row["bytes"] for row in rows}
