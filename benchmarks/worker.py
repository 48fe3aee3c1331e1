"""The worker process of `against.py`. It times the rows of one suite, as it is asked.

`pairing` and `benchmarks` are imported from the checkout that is being timed, which may be older
than this file. So this uses only what the benchmarks of every release have.

It prints the list of its rows. Then it answers each line [row, number of calls] with the mean time
of one call. All of these are JSON.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from timeit import timeit
from types import ModuleType
from unittest.mock import patch

import pairing

Rows = Iterator[tuple[str, Callable[[], object]]]
OWN_PEERS = ("basic", "without", "one thread", "10 of 1,000", "16 of 4,096")
"""The peers that are this package too, and so may also have slowed."""


def race_rows(suite: ModuleType) -> Rows:
    for race in suite.races():
        race.ours()  # while the suite's own settings, such as its choice of kernels, are in force
        yield race.operation, race.ours
        if race.peer in OWN_PEERS:
            race.theirs()
            yield f"{race.operation}: {race.peer}", race.theirs


def dai_rows(suite: ModuleType) -> Rows:
    for name in suite.CURVES:
        for label, call in suite.operations(pairing.curve(name, "native"), b"\0").items():
            yield f"{name}, {label}", call


def bkls_rows(suite: ModuleType) -> Rows:
    yield from (suite._pairings() | suite._protocols()).items()


def naehrig_rows(suite: ModuleType) -> Rows:
    """Its table makes the calls and times them in one go, so they are caught on their way."""
    caught = []

    def catch(calls: list[Callable[[], object]], seconds: float) -> list[float]:
        caught.append(calls)
        return [0] * len(calls)

    with patch.object(suite, "minima", catch):
        kernel_sets = suite.table(0).columns[2:]
    for (label, cycles), calls in zip(suite.CYCLES.items(), caught, strict=True):
        times = max(1, 10**7 // cycles)  # so that the one call from Python does not show
        for kernels, call in zip(kernel_sets, calls, strict=True):
            yield f"{label}, {kernels}, {times:,} times", partial(call.func, *call.args[:-1], times)


TABLE_ROWS = {"dai": dai_rows, "bkls": bkls_rows, "naehrig": naehrig_rows}


def main(name: str) -> None:
    suite = import_module(f"benchmarks.{name}")
    rows = dict(race_rows(suite))
    if name in TABLE_ROWS:
        rows.update(TABLE_ROWS[name](suite))
    print(json.dumps(list(rows)), flush=True)
    for line in sys.stdin:
        row, calls = json.loads(line)
        print(timeit(rows[row], number=calls) / calls, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
