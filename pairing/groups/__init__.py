"""What users hold: curves by name or seed, and the elements of G1, G2 and GT."""

from pairing.groups.checks import InvalidElementError
from pairing.groups.elements import GroupElement, GroupPoint, MillerValue, TargetElement
from pairing.groups.factory import bls12, bn, curve, curve_names
from pairing.groups.group import Group, PointGroup, TargetGroup
from pairing.groups.pairings import Curve

__all__ = [
    "Curve",
    "Group",
    "GroupElement",
    "GroupPoint",
    "InvalidElementError",
    "MillerValue",
    "PointGroup",
    "TargetElement",
    "TargetGroup",
    "bls12",
    "bn",
    "curve",
    "curve_names",
]
