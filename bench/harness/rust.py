"""Builds and runs the binaries of the Cargo package."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from .results import Json

BENCH = Path(__file__).resolve().parent.parent
TARGET = BENCH.parent / "target" / "bench"
# With a target named, the flags spare the macros, so both builds share those.
TRIPLE = "x86_64-unknown-linux-gnu"
RUSTFLAGS = {"base": "", "v3": "-C target-cpu=x86-64-v3"}


def path(binary: str, kind: str = "base") -> Path:
    return TARGET / kind / binary


def build(binary: str, kind: str = "base", only: Sequence[str] = ()) -> None:
    """`only` names the workloads to compile, unless it is empty."""
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--bin", binary]
    command += ["--target", TRIPLE, "--target-dir", str(TARGET)]
    if binary == "gradbench":
        command += ["--features", "gradbench"]
    environment = {**os.environ, "RUSTFLAGS": RUSTFLAGS[kind]}
    environment.pop("AD_BENCH_ONLY", None)
    if only:
        environment["AD_BENCH_ONLY"] = ",".join(only)
    subprocess.run(command, cwd=BENCH, env=environment, check=True)
    # Cargo writes both kinds to one path.
    path(binary, kind).parent.mkdir(exist_ok=True)
    shutil.copy(TARGET / TRIPLE / "release" / binary, path(binary, kind))


def seconds_to_rebuild(binary: str) -> float:
    (BENCH / "src" / "bin" / f"{binary}.rs").touch()
    start = time.perf_counter()
    build(binary)
    return time.perf_counter() - start


def run(
    binary: str, *arguments: object, kind: str = "base", messages: Sequence[Json] = ()
) -> list[Json]:
    """Sends each message as a line of JSON, and gives the lines that come back."""
    command = [str(path(binary, kind)), *map(str, arguments)]
    text = "".join(json.dumps(message) + "\n" for message in messages)
    output = subprocess.check_output(command, input=text, text=True)
    return [json.loads(line) for line in output.splitlines()]
