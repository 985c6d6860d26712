"""Builds what the chosen sections need, pins itself to one core, and runs them."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from . import rust
from .evals import EVALS
from .options import Options
from .problems import PROBLEMS
from .report import Report
from .sections import closed_forms, general, gradbench, scaling, workloads


@dataclass(frozen=True)
class Section:
    run: Callable[[Options, Report], None]
    rows: Collection[str]
    binaries: list[str]


SECTIONS = {
    "workloads": Section(workloads.run, PROBLEMS, ["workloads", "peers"]),
    "general": Section(general.run, general.NAMES, ["workloads", "peers"]),
    "mooncake": Section(closed_forms.mooncake, closed_forms.PUBLISHED, ["mooncake"]),
    "nesting": Section(closed_forms.nesting, closed_forms.NESTS, closed_forms.NESTS),
    "gradbench": Section(gradbench.run, EVALS, ["gradbench"]),
    "square": Section(closed_forms.square, ["square"], ["square"]),
    "scaling": Section(scaling.run, PROBLEMS, ["workloads"]),
}
OPTIONAL = ["v3", "enzyme", "jax", "echidna", "hand"]


def parse() -> tuple[dict[str, Section], Options, int]:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    add("--only", nargs="+", default=[], metavar="ROW", help="run only these rows")
    add("--without", nargs="+", default=[], choices=OPTIONAL, help="leave these out")
    add("--passes", type=int, default=3, help="how often the tools take turns")
    add("--seconds", type=float, default=0.12, help="the length of one turn")
    add("--core", type=int, default=max(os.sched_getaffinity(0)), help="where to run")
    args = parser.parse_args()

    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    sections = {name: SECTIONS[name] for name in args.sections or SECTIONS}
    if unknown := set(args.only).difference(*(s.rows for s in sections.values())):
        parser.error(f"no such row in these sections: {', '.join(sorted(unknown))}")
    if args.passes < 1:
        parser.error("--passes must be at least 1")
    if args.core not in os.sched_getaffinity(0):
        parser.error(f"core {args.core} is not available")
    options = Options(args.only, args.without, args.passes, args.seconds)
    chosen = {name: s for name, s in sections.items() if options.chosen(s.rows)}
    return chosen, options, args.core


def build(sections: dict[str, Section], options: Options) -> None:
    rows = {row for s in sections.values() for row in options.chosen(s.rows)}
    only = [] if rows >= set(PROBLEMS) else [name for name in PROBLEMS if name in rows]
    binaries = {binary for section in sections.values() for binary in section.binaries}
    if not options.uses("echidna") and not options.uses("hand"):
        binaries.discard("peers")
    builds = [(binary, "base") for binary in sorted(binaries)]
    if "workloads" in sections and options.uses("v3"):
        builds.append(("workloads", "v3"))
    for binary, kind in builds:
        print(f"building {binary} ({kind})", file=sys.stderr)
        rust.build(binary, kind, only)


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(line for line in lines if line.startswith("model name"))
    rustc = subprocess.check_output(["rustc", "--version"], text=True).strip()
    return f"One core of: {model.partition(':')[2].strip()}. Built by {rustc}."


def main() -> int:
    sections, options, core = parse()
    build(sections, options)
    # JAX sizes its thread pools when it is first used, which is after this.
    os.sched_setaffinity(0, {core})
    print(f"# Benchmarks\n\n{describe_machine()}\n")
    report = Report()
    for name, section in sections.items():
        start = time.perf_counter()
        section.run(options, report)
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    report.summarise()
    return 1 if report.faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error}")
