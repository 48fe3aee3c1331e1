"""Run the benchmarks. The status is 1 if a target is missed."""

import argparse
from importlib import import_module

from benchmarks.timing import report

SUITES = ["pairings", "groups", "aranha", "dai", "bkls", "naehrig"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--suite", choices=SUITES, action="append", help="default: all")
parser.add_argument("--seconds", type=float, default=2, help="time spent on each row")
arguments = parser.parse_args()

all_met = True
for name in arguments.suite or SUITES:
    suite = import_module(f"benchmarks.{name}")
    print(f"\n{suite.__doc__}\n")
    all_met &= report(suite.races(), arguments.seconds)
    if hasattr(suite, "table"):
        print(f"\n{suite.table(arguments.seconds).format('markdown')}")
raise SystemExit(0 if all_met else 1)
