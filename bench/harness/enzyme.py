"""Compiles the C++ workloads with the clang and the Enzyme of the `enzyme-ad` wheel."""

import subprocess
from collections.abc import Callable
from functools import cache
from typing import Any

import jax
import numpy as np
from enzyme_ad.jax import cpp_call

from .problems import PROBLEMS, flat
from .results import Array, Result
from .rust import BENCH

CPUS = {"base": "x86-64", "v3": "x86-64-v3"}


@cache
def _compiled(name: str, kind: str, length: int) -> Callable[..., Any]:
    files = [BENCH / "cpp" / file for file in ["workloads.cpp", "measure.cpp"]]
    source = f"#define WORKLOAD {name}\n" + "".join(file.read_text() for file in files)
    # The wheel has no stddef.h and its like, so GCC's stand in.
    include = subprocess.check_output(["g++", "-print-file-name=include"], text=True)
    flags = ["-funroll-loops", "-fgnuc-version=4.2.1", "-idirafter", include.strip()]
    # Rust neither fuses nor reorders float operations.
    flags += ["-target-cpu", CPUS[kind], "-ffp-contract=off"]
    shapes = [jax.core.ShapedArray((n,), np.float64) for n in [3, length]]

    def call(*inputs: Array) -> Any:
        return cpp_call(
            *inputs, out_shapes=shapes, source=source, fn="measure", argv=tuple(flags)
        )

    compiled: Callable[..., Any] = jax.jit(call)
    return compiled


def measure(name: str, kind: str, seconds: float) -> Result:
    problem = PROBLEMS[name]
    x = flat(problem.active)
    request = np.array([*problem.sizes, x.size, seconds], dtype=float)
    result, gradient = _compiled(name, kind, x.size)(
        x, problem.constants.ravel(), request
    )
    plain, derivative, value = np.asarray(result).tolist()
    return Result(plain, derivative, value, np.asarray(gradient))
