"""Answers that were computed elsewhere: by PARI/GP, the IETF draft, mcl and py_ecc."""

import pytest
from py_ecc import optimized_bls12_381, optimized_bn128
from support import REAL_CURVES, ints, load, on_backends, published, vectors

import pairing


@on_backends(REAL_CURVES)
def test_multiples_and_pairings(name, backend):
    c, known = load(name, backend), vectors(name)
    assert [c.p, c.r] == ints([known["p"], known["r"]])
    assert c.G1.generator.to_ints() == ints(known["g1"])
    g2 = c.G2.from_ints(ints(known["g2"]))
    assert g2 == c.G2.generator or c.G1 is c.G2
    for case in known["cases"]:
        P, Q = int(case["a"], 16) * c.G1.generator, int(case["b"], 16) * g2
        assert (P.to_ints(), Q.to_ints()) == (ints(case["P"]), ints(case["Q"]))
        assert c.pair(P, Q).to_ints() == ints(case["pairing"])
    assert c.tate(P, Q).to_ints() == ints(case["tate"])


@on_backends([name for name in REAL_CURVES if "invalid" in vectors(name)])
def test_invalid_points_are_refused(name, backend):
    c = load(name, backend)
    assert vectors(name)["invalid"]
    for case in vectors(name)["invalid"]:
        with pytest.raises(pairing.InvalidElementError) as refusal:
            getattr(c, case["group"].upper()).from_ints(ints(case["point"]))
        assert refusal.value.check == ("curve" if "curve" in case["kind"] else "subgroup")


@on_backends(["bls12_381", "bn462"])
def test_ietf_draft(name, backend):
    c, known = load(name, backend), published(f"ietf_pairing_friendly_curves/{name}.json")
    P, Q = c.G1.from_ints(ints(known["g1"])), c.G2.from_ints(ints(known["g2"]))
    assert c.pair(P, Q).to_ints() == ints(known["pairing"])


def test_fast_convention_is_mcls():
    cases = [case for case in published("mcl/pairing.json") if case["curve"] in REAL_CURVES]
    assert cases
    for case in cases:
        c = pairing.curve(case["curve"])
        P, Q = c.G1.from_ints(ints(case["P"])), c.G2.from_ints(ints(case["Q"]))
        assert c.pair(P, Q, "fast").to_ints() == ints(case["value"])


@pytest.mark.parametrize(
    ("name", "peer", "xi_0", "power"),
    [("alt_bn128", optimized_bn128, 9, 1), ("bls12_381", optimized_bls12_381, 1, -1)],
)
def test_py_ecc(name, peer, xi_0, power):
    c = pairing.curve(name)
    theirs = peer.pairing(peer.multiply(peer.G2, 11), peer.multiply(peer.G1, 5))
    w = c.field("Fp12").generator  # py_ecc writes a polynomial in w, where w⁶ = xi_0 + i
    assert w**6 == c.field("Fp2")([xi_0, 1])
    value = sum(int(coefficient) * w**j for j, coefficient in enumerate(theirs.coeffs))
    assert (c.pair(5 * c.G1.generator, 11 * c.G2.generator) ** power).to_field() == value
