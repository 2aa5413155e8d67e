"""What every benchmark gives back, and the clock of those that run in this process."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [header, *rows]]
    lines.insert(1, "|---|" + "--:|" * (len(header) - 1))
    return "\n".join(lines)


class Figure(NamedTuple):
    name: str
    value: float
    goal: float
    unit: str = "x"
    less_is_better: bool = False

    def cells(self) -> list[str]:
        is_met = self.value <= self.goal if self.less_is_better else self.value >= self.goal
        bound = "at most " if self.less_is_better else ""
        measured = f"{self.value:.2f}{self.unit}" + ("" if is_met else " (short)")
        return [self.name, f"{bound}{self.goal:g}{self.unit}", measured]


class Report(NamedTuple):
    figures: list[Figure]
    header: list[str]
    rows: list[list[str]]


def mean(ratios: Iterable[float]) -> float:
    return statistics.geometric_mean(ratios)


def best_times(calls: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The calls take turns, so that a noisy moment does not fall on one alone."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            best[name] = min(best[name], time.perf_counter() - start)
    return best
