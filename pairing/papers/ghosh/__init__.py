"""Ghosh, Verbauwhede and Roychowdhury, "Core based architecture to speed up optimal ate pairing on
FPGA platform": its algorithms, a cycle-level model of its processor, and a scheduler for that.
"""

from pairing.papers.ghosh.algorithms import pair
from pairing.papers.ghosh.algorithms import program as program
from pairing.papers.ghosh.datapath import Datapath, Instruction, Schedule, Word
from pairing.papers.ghosh.machine import HazardError, Run, execute
from pairing.papers.ghosh.simulation import run, schedule, simulate, simulate_pairs
from pairing.papers.ghosh.tables import steps, table, table_names

__all__ = [
    "Datapath",
    "HazardError",
    "Instruction",
    "Run",
    "Schedule",
    "Word",
    "execute",
    "pair",
    "run",
    "schedule",
    "simulate",
    "simulate_pairs",
    "steps",
    "table",
    "table_names",
]
