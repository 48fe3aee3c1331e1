"""Dai, Zhang and Zhao: pairing computation on BW13-310, a curve of odd prime embedding degree.

The shared Miller loop, the final exponentiation and the groups' methods are in the package's core.
This holds the formulas that lead up to them, the paper's map to the curve, and the tables.
"""

from pairing.papers.dai.algorithms import (
    algorithm_1,
    equation_9,
    equation_10,
    equation_12,
    modified_miller_function,
    pair,
    pair_product,
    superoptimal,
)
from pairing.papers.dai.hashing import map_to_curve
from pairing.papers.dai.tables import table, table_names

__all__ = [
    "algorithm_1",
    "equation_9",
    "equation_10",
    "equation_12",
    "map_to_curve",
    "modified_miller_function",
    "pair",
    "pair_product",
    "superoptimal",
    "table",
    "table_names",
]
