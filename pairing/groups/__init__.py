"""What users hold: curves by name or seed, and the elements of G1, G2 and GT."""

from pairing.groups.checks import InvalidElementError
from pairing.groups.elements import (
    GroupElement,
    GroupPoint,
    MillerValue,
    PreparedPoint,
    TargetElement,
)
from pairing.groups.explanations import Explanation, explain
from pairing.groups.factory import (
    bls12,
    bls24,
    bn,
    curve,
    curve_names,
    mnt,
    supersingular,
    supersingular_binary,
    supersingular_ternary,
)
from pairing.groups.group import FixedBase, Group
from pairing.groups.hashing import expand_message_xmd, hash_to_field
from pairing.groups.oracle import known_answers
from pairing.groups.pairings import Curve
from pairing.groups.points import PointGroup
from pairing.groups.target import TargetGroup

__all__ = [
    "Curve",
    "Explanation",
    "FixedBase",
    "Group",
    "GroupElement",
    "GroupPoint",
    "InvalidElementError",
    "MillerValue",
    "PointGroup",
    "PreparedPoint",
    "TargetElement",
    "TargetGroup",
    "bls12",
    "bls24",
    "bn",
    "curve",
    "curve_names",
    "expand_message_xmd",
    "explain",
    "hash_to_field",
    "known_answers",
    "mnt",
    "supersingular",
    "supersingular_binary",
    "supersingular_ternary",
]
