"""What lets one formula be evaluated, counted and compiled."""

from pairing.formula.counting import count, operation, phase, uncounted
from pairing.formula.marker import formula, if_zero
from pairing.formula.policy import reduction
from pairing.formula.tally import Counts, Tally

__all__ = [
    "Counts",
    "Tally",
    "count",
    "formula",
    "if_zero",
    "operation",
    "phase",
    "reduction",
    "uncounted",
]
