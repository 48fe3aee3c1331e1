"""Elliptic curves: points in three coordinate systems, and sextic twists."""

from pairing.curves.affine import Affine, EllipticCurve, Infinity, Point
from pairing.curves.projective import Homogeneous, Jacobian
from pairing.curves.twist import SexticTwist

__all__ = ["Affine", "EllipticCurve", "Homogeneous", "Infinity", "Jacobian", "Point", "SexticTwist"]
