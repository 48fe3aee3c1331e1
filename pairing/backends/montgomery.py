"""How the native backend holds an element of Fp, and what its kernels can take."""

from __future__ import annotations

LIMB_BITS = 64
MAX_MULTIPLE = 64
"""No value strays further from 0 than this many times p."""


class Montgomery:
    """x is held as an integer congruent to x·R, in two's complement, where R = 2^(64·limbs).

    A wide value has twice the limbs and is congruent to x·R².
    """

    def __init__(self, p: int) -> None:
        self.p = p
        # A sum of two reduced values must fit with room to spare, or one more limb is taken.
        self.limbs = -(-(3 * p).bit_length() // LIMB_BITS)
        self.size = self.limbs * LIMB_BITS // 8
        self.R = 1 << (LIMB_BITS * self.limbs)

        self.weak = p + (p >> 20)
        """A fold leaves a value in [0, weak]. All that passes between formulas lies there."""
        self.capacity = min(self.R - (self.R >> 20), MAX_MULTIPLE * p)
        """The greatest size, and the widest range, from which a fold can recover a value."""
        self.fold_shift = max(0, min(LIMB_BITS * self.limbs, self.capacity.bit_length() + 1) - 32)
        """A fold estimates the quotient by p from the 32 bits that start here."""
