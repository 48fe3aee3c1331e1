"""From counts to costs: weights, comparisons, and the table type that prints them."""

from pairing.costs.comparison import Comparison, compare
from pairing.costs.table import FORMATS, Row, Table, render
from pairing.costs.weights import Weights

__all__ = ["FORMATS", "Comparison", "Row", "Table", "Weights", "compare", "render"]
