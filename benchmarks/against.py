"""Time this checkout against another, such as a release. The status is 1 if a row has slowed.

Two versions of one package cannot share a process. So each checkout gets a worker process that
runs its own benchmarks (`worker.py`), and the two take turns, as a race's contenders do. Only the
rows that both checkouts have are compared.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.timing import BATCH_SECONDS

HERE = Path(__file__).resolve().parent
SUITES = ["pairings", "groups", "scaling", "aranha", "dai", "bkls", "naehrig"]
LIMIT = 1.03
STARTS = 3
"""A process may be a few percent slow for all its life, so each worker is started this often."""


class Worker:
    """A process that has prepared one suite of one checkout. `rows` are the suite's labels."""

    def __init__(self, checkout: Path, suite: str) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", HERE / "worker.py", suite],
            env=os.environ | {"PYTHONPATH": str(checkout)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.rows: list[str] = self._answer()

    def time(self, row: str, calls: int) -> float:
        """The mean time of so many calls, in seconds."""
        print(json.dumps([row, calls]), file=self.process.stdin, flush=True)
        return self._answer()

    def _answer(self):
        if not (line := self.process.stdout.readline()):
            raise SystemExit("a worker has stopped; its error is above")
        return json.loads(line)


def minima(workers: list[Worker], row: str, seconds: float) -> list[float]:
    """Each worker's least time for the row, over short batches taken in turn."""
    for worker in workers:
        worker.time(row, 1)  # fill caches, emit code
    once = max(worker.time(row, 1) for worker in workers)
    calls = max(1, int(BATCH_SECONDS / once))
    rounds = max(7, int(seconds / (len(workers) * calls * once)))
    times = [[worker.time(row, calls) for worker in workers] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def compare(other: Path, suite: str, seconds: float) -> dict[str, list[float]]:
    """For each row that both checkouts have, the least time here and the least time there."""
    times = defaultdict(list)
    for _ in range(STARTS):
        here, there = Worker(HERE.parent, suite), Worker(other, suite)
        with here.process, there.process:
            for row in here.rows:
                if row in there.rows:
                    times[row].append(minima([here, there], row, seconds / STARTS))
    return {row: [min(column) for column in zip(*times[row], strict=True)] for row in times}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.against", description=__doc__)
    parser.add_argument("checkout", type=Path, help="the folder of the other checkout")
    parser.add_argument("--suite", choices=SUITES, action="append", help="default: all")
    parser.add_argument("--seconds", type=float, default=2, help="time spent on each row")
    arguments = parser.parse_args()
    other = arguments.checkout.resolve()
    if not all((other / folder / "__init__.py").exists() for folder in ("pairing", "benchmarks")):
        parser.error(f"{other} is not a checkout: it needs the folders pairing and benchmarks")

    print("| Suite | Operation | µs here | µs there | Ratio |\n|---|---|--:|--:|--:|")
    ratios = []
    for suite in arguments.suite or SUITES:
        for row, (here, there) in compare(other, suite, arguments.seconds).items():
            ratios.append(here / there)
            ratio = f"{ratios[-1]:.3f}" + (" SLOWER" if ratios[-1] > LIMIT else "")
            cells = suite, row, f"{1e6 * here:,.1f}", f"{1e6 * there:,.1f}", ratio
            print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\n{len(ratios)} rows, with ratios from {min(ratios):.3f} to {max(ratios):.3f}")
    return int(max(ratios) > LIMIT)


if __name__ == "__main__":
    raise SystemExit(main())
