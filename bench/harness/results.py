"""What a timed gradient gives, and how two of them are compared."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Json: TypeAlias = dict[str, Any]

TOLERANCE = 1e-10


@dataclass(frozen=True)
class Result:
    """Times are in microseconds. `plain` is NaN if the tool has no plain function."""

    plain: float
    derivative: float
    value: float
    gradient: Array

    @staticmethod
    def parse(row: Json) -> "Result":
        # JSON has `null` for a float that is not finite, which numpy reads as NaN.
        plain, value = np.array([row.get("plain"), row["value"]], dtype=float)
        gradient = np.array(row["gradient"], dtype=float)
        return Result(float(plain), row["derivative"], float(value), gradient)

    @property
    def ratio(self) -> float:
        return self.derivative / self.plain

    def least(self, other: "Result") -> "Result":
        plain = min(self.plain, other.plain)
        derivative = min(self.derivative, other.derivative)
        return replace(self, plain=plain, derivative=derivative)


def difference(got: Array, want: Array) -> float:
    """The largest difference of two entries, over the largest entry that is wanted."""
    if got.shape != want.shape or not np.isfinite([got, want]).all():
        return float("inf")
    return float(np.abs(got - want).max() / max(np.abs(want).max(), 1e-300))
