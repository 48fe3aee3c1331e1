"""Timing on a machine whose speed drifts: contenders take turns, and their minima are compared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from timeit import timeit

BATCH_SECONDS = 0.005


def minima(calls: list[Callable[[], object]], seconds: float) -> list[float]:
    """The least time of each call, over short batches taken in turn for about this long."""
    for call in calls:
        call()  # fill caches, emit code
    once = [timeit(call, number=1) for call in calls]
    batches = [max(1, int(BATCH_SECONDS / t)) for t in once]
    rounds = max(7, int(seconds / sum(n * t for n, t in zip(batches, once, strict=True))))
    best = once
    for _ in range(rounds):
        times = [timeit(call, number=n) / n for call, n in zip(calls, batches, strict=True)]
        best = list(map(min, best, times))
    return best


@dataclass(frozen=True)
class Race:
    """One operation here and in a peer. `target` is the greatest ratio that is acceptable."""

    operation: str
    ours: Callable[[], object]
    peer: str
    theirs: Callable[[], object]
    target: float | None = None


def report(races: Iterable[Race], seconds: float) -> bool:
    """Print a Markdown table, and say whether every target was met."""
    print("| Operation | µs | Peer | µs | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    all_met = True
    for race in races:
        ours, theirs = minima([race.ours, race.theirs], seconds)
        met = race.target is None or ours / theirs <= race.target
        all_met &= met
        target = "" if race.target is None else f"≤ {race.target}" + ("" if met else " MISSED")
        cells = race.operation, f"{ours * 1e6:,.0f}", race.peer, f"{theirs * 1e6:,.0f}"
        print(f"| {' | '.join(cells)} | {ours / theirs:.3f} | {target} |", flush=True)
    return all_met
