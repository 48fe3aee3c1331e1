"""Finite fields: Fp, extensions that stack into towers, and the cyclotomic subgroup."""

from pairing.fields.constant import Constant
from pairing.fields.cubic import CubicField
from pairing.fields.cyclotomic import Cyclotomic
from pairing.fields.element import Element, Field
from pairing.fields.karatsuba import KaratsubaField
from pairing.fields.prime import PrimeField
from pairing.fields.quadratic import QuadraticField
from pairing.fields.roots import is_square, sqrt
from pairing.fields.tower import SexticTower

__all__ = [
    "Constant",
    "CubicField",
    "Cyclotomic",
    "Element",
    "Field",
    "KaratsubaField",
    "PrimeField",
    "QuadraticField",
    "SexticTower",
    "is_square",
    "sqrt",
]
