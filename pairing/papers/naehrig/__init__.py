"""Naehrig, Niederhagen and Schwabe, "New software speed records for cryptographic pairings", as in
Naehrig's slides: BN arithmetic on polynomials whose coefficients are doubles.
"""

from pairing.papers.naehrig.algorithms import pair
from pairing.papers.naehrig.algorithms import program as program
from pairing.papers.naehrig.derivation import derive_rules, formulas
from pairing.papers.naehrig.doubles import DoublesField, DoublesFp2
from pairing.papers.naehrig.polynomials import Representation
from pairing.papers.naehrig.search import search
from pairing.papers.naehrig.tables import table, table_names

__all__ = [
    "DoublesField",
    "DoublesFp2",
    "Representation",
    "derive_rules",
    "formulas",
    "pair",
    "search",
    "table",
    "table_names",
]
