"""What the command line chose."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    only: list[str]
    without: list[str]
    passes: int
    seconds: float

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only or name in self.only]

    def turns(self, names: Iterable[str]) -> list[str]:
        """Each chosen name once a pass, so that a row's turns are far apart in time."""
        return self.chosen(names) * self.passes

    def uses(self, tool: str) -> bool:
        return tool not in self.without

    @property
    def builds(self) -> list[str]:
        return ["base", "v3"] if self.uses("v3") else ["base"]
