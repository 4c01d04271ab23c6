"""One row of a benchmark's report."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Figure:
    """`met` is None for a figure that has no target."""

    what: str
    measured: str
    baseline: str
    target: str
    met: bool | None
