"""The final powers of Barreto et al. (section 5.3 and A.2), and that of an MNT curve."""

from __future__ import annotations

from operator import mul

from pairing.curves.multiples import Law, interleaved
from pairing.fields import Element
from pairing.fields.norm_one import NormOne
from pairing.fields.roots import windowed_power
from pairing.formula import formula, phase

TARGET_LAW = Law(mul, NormOne.square, NormOne.inverse, NormOne.frobenius)


@formula
@phase("easy part")
def easy_part(w: Element) -> NormOne:
    """w^((q^k − 1)/Φk(q)), for k = 2, 3, 4 or 6. From here on an inverse is cheap."""
    k = w.field.degree
    t = (w.frobenius() if k == 3 else w.conjugate()) / w
    return NormOne(t.frobenius() * t if k == 6 else t)


@phase("hard part")
def small_characteristic(t: NormOne, ε: int) -> NormOne:
    """t^(Φk(q)/n) = t^(q + 1 − ε·√(pq)), for n = q + 1 + ε·√(pq): the signs are opposite."""
    root = t.pth_power((t.value.field.m + 1) // 2)
    return t.frobenius() * t * (root.inverse() if ε > 0 else root)


@phase("hard part")
def in_base_p(t: NormOne, d: int) -> NormOne:
    """t^d. On an MNT curve of prime order, d = Φk(p)/r is p plus a number near √p."""
    p = t.value.field.p
    high = (d + p // 2) // p
    digits = [d - high * p, high] if t.value.field.degree > 2 else [d]
    return interleaved(TARGET_LAW, [t], digits)  # type: ignore[no-any-return]


@phase("hard part")
def conjugate_quotient(w: Element, h: int) -> NormOne:
    """w^(h(p − 1)) in the paper's order: with u + i·v = w^h, it is (u − i·v)²/(u² + v²).

    After the power, that takes 2 squares, 3 products and an inversion in Fp.
    """
    u, v = windowed_power(w, h).coefficients
    uu, vv = u**2, v**2
    return NormOne(w.field.element(uu - vv, -2 * (u * v)) * (uu + vv).inverse())
