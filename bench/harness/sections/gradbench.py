"""GradBench's evals, timed by the project's own tool through GradBench's protocol."""

from statistics import fmean

from .. import rust
from ..evals import EVALS, Eval, numbers
from ..options import Options
from ..problems import signed
from ..report import Report, figure, heading, table
from ..results import Array, Json

WITHOUT_TARGET = ["ht", "kmeans"]
STEP = 1e-5
TOLERANCE_OF_DIFFERENCES = 1e-5


def run(options: Options, report: Report) -> None:
    cases = {name: EVALS[name]() for name in options.chosen(EVALS)}
    answers: dict[str, list[Json]] = {name: [] for name in cases}
    for name in options.turns(EVALS):
        case = cases[name]
        turn = [message(name, case, f, {}, options.seconds) for f in case.functions]
        answers[name] += evaluate(turn)
    rows, ratios = [], {}
    for name, case in cases.items():
        replies = answers[name]
        check(name, case, replies[-1], report)
        plain, derivative = (microseconds(replies[first::2]) for first in [0, 1])
        ratio = min(derivative) / min(plain)
        of_means = fmean(derivative) / fmean(plain)
        figures = [min(plain), min(derivative), ratio, of_means, case.enzyme]
        rows.append([name, case.size, *map(figure, figures)])
        if name not in WITHOUT_TARGET:
            ratios[name] = ratio / case.enzyme
    heading(
        "GradBench",
        "The times and the ratio are from the least of the runs. GradBench scores the"
        " mean, which includes the first run. Enzyme's published ratio divides by a"
        " hand-written C++ function, on another machine.",
    )
    header = ["Eval", "Size", "Plain, µs", "Derivative, µs", "Ratio", "Of means"]
    table([*header, "Enzyme, published"], rows, texts=2)
    report.at_most("GradBench's ratio / Enzyme's published one", 1, ratios)


def message(
    name: str, case: Eval, function: str, shift: dict[str, Array], seconds: float = 0
) -> Json:
    active = {key: (x + shift.get(key, 0)).tolist() for key, x in case.active.items()}
    repeats = {"min_runs": 2 if seconds else 1, "min_seconds": seconds}
    request = {"id": 0, "kind": "evaluate", "module": name, "function": function}
    return {**request, "input": {**case.constants, **active, **repeats}}


def evaluate(messages: list[Json]) -> list[Json]:
    replies = rust.run("gradbench", messages=messages)
    for request, reply in zip(messages, replies, strict=True):
        if not reply["success"]:
            raise SystemExit(f"error: {request['module']}: {reply['error']}")
    return replies


def microseconds(replies: list[Json]) -> list[float]:
    return [run["nanoseconds"] / 1e3 for reply in replies for run in reply["timings"]]


def check(name: str, case: Eval, reply: Json, report: Report) -> None:
    """Against a closed form, or a central difference along a random direction."""
    what = f"GradBench's {name}: the derivative"
    if case.expected is not None:
        report.compare(what, numbers(reply["output"]), case.expected)
        return
    fields = enumerate(case.active.items(), start=30)
    direction = {key: signed(stream, *x.shape) for stream, (key, x) in fields}
    shifts = [{key: h * d for key, d in direction.items()} for h in [STEP, -STEP]]
    replies = evaluate([message(name, case, case.functions[0], s) for s in shifts])
    ahead, behind = (case.value(each["output"]) for each in replies)
    slope = case.slope(reply["output"], direction)
    report.compare(what, slope, (ahead - behind) / (2 * STEP), TOLERANCE_OF_DIFFERENCES)
