"""Prints Markdown, and collects the targets and the cross-checks for the summary."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from .results import TOLERANCE, Array, Result, difference


def figure(number: float) -> str:
    """Three significant digits, or all those before the point."""
    if not math.isfinite(number):
        return ""
    if number == 0:
        return "0"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number)))}f}"


def timing(microseconds: float, base: float) -> str:
    """A time, with its ratio to `base` in brackets."""
    ratio = f" ({figure(microseconds / base)})" if math.isfinite(base) else ""
    return figure(microseconds) + ratio


def worst(ratios: Mapping[str, float]) -> str:
    name = max(ratios, key=lambda name: ratios[name])
    return f"{figure(ratios[name])} ({name})"


def table(header: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> None:
    """The first `texts` columns are aligned to the left, and the others to the right."""
    lines = [header, *rows]
    widths = [max(4, *map(len, column)) for column in zip(*lines, strict=True)]
    rule = ["-" * w if i < texts else "-" * (w - 1) + ":" for i, w in enumerate(widths)]
    for line in [header, rule, *lines[1:]]:
        cells = (
            cell.ljust(width) if i < texts else cell.rjust(width)
            for i, (cell, width) in enumerate(zip(line, widths))
        )
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def heading(title: str, caption: str) -> None:
    print(f"## {title}\n\n{caption}\n")


class Report:
    def __init__(self) -> None:
        self.targets: list[list[str]] = []
        self.checks = 0
        self.faults: list[str] = []

    def target(self, measure: str, goal: str, reached: str, is_met: bool) -> None:
        self.targets.append([measure, goal, reached, "met" if is_met else "MISSED"])

    def at_most(self, measure: str, limit: float, ratios: Mapping[str, float]) -> None:
        """A target that each of `ratios` must meet."""
        if ratios:
            over = sum(ratio > limit for ratio in ratios.values())
            reached = f"worst {worst(ratios)}; {over} of {len(ratios)} above"
            self.target(measure, f"at most {limit}", reached, over == 0)

    def compare(
        self, what: str, got: Array, want: Array, tolerance: float = TOLERANCE
    ) -> None:
        self.checks += 1
        error = difference(got, want)
        if error > tolerance:
            self.faults.append(f"{what} differs by {error:.1e}")
            print(f"error: {self.faults[-1]}", file=sys.stderr)

    def summarise(self) -> None:
        heading("Targets", "Each covers the rows that were run.")
        table(["Measure", "Target", "Reached", "Verdict"], self.targets, texts=4)
        agreed = self.checks - len(self.faults)
        print(
            f"{agreed} of {self.checks} cross-checks of values and derivatives agree."
        )
        for fault in self.faults:
            print(f"- WRONG: {fault}")


class Sitting(dict[str, Result]):
    """The least times of several tools on one problem. Each must agree with the first."""

    def __init__(self, report: Report, name: str) -> None:
        super().__init__()
        self.report = report
        self.name = name

    def add(self, tool: str, result: Result) -> None:
        if self:
            first, reference = next(iter(self.items()))
            what = f"{self.name}: {tool} against {first}: the"
            values = np.array([result.value]), np.array([reference.value])
            self.report.compare(f"{what} value", *values)
            self.report.compare(f"{what} gradient", result.gradient, reference.gradient)
        self[tool] = self.get(tool, result).least(result)
