"""Aranha, Karabina, Longa, Gebotys and López, "Faster explicit formulas for computing pairings
over ordinary curves", in its early version (the one that claims a gain of 27–33%).

Most of its algorithms are the package's core. This holds the rest, the ranges and the tables.
"""

from pairing.papers.aranha.algorithms import (
    algorithm_1,
    algorithm_6,
    pair,
    square_by_products,
)
from pairing.papers.aranha.algorithms import program as program
from pairing.papers.aranha.options import Option
from pairing.papers.aranha.ranges import Bounds, bounds
from pairing.papers.aranha.tables import table, table_names

__all__ = [
    "Bounds",
    "Option",
    "algorithm_1",
    "algorithm_6",
    "bounds",
    "pair",
    "square_by_products",
    "table",
    "table_names",
]
