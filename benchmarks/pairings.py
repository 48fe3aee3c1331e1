"""One pairing on each backend, against mcl, blst and py_ecc."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec

import pairing
from benchmarks.timing import Race

A, B = 0x1234567 << 200 | 89, 0x7654321 << 200 | 98


def ours(name: str, backend: str, convention: str = "exact") -> Callable[[], object]:
    c = pairing.curve(name, backend)
    P, Q = A * c.G1.generator, B * c.G2.generator
    return lambda: c.pair(P, Q, convention)


def counted(call: Callable[[], object]) -> Callable[[], object]:
    def run() -> object:
        with pairing.count():
            return call()

    return run


def mclbn256() -> Callable[[], object]:
    from mclbn256 import G1, G2, GT, mclbn256

    P, Q, out = G1().randomize(), G2().randomize(), GT()
    # Its `P @ Q` keeps the lines of Q from one call to the next, which is not a whole pairing.
    return lambda: mclbn256.lib.mclBn_pairing(out.d12, P.d, Q.d2)


def pymcl() -> Callable[[], object]:
    import pymcl

    P, Q = pymcl.g1 * pymcl.Fr.random(), pymcl.g2 * pymcl.Fr.random()
    return lambda: pymcl.pairing(P, Q)


def pyblst() -> Callable[[], object]:
    import pyblst

    P = pyblst.BlstP1Element().hash_to_group(b"P", b"benchmark")
    Q = pyblst.BlstP2Element().hash_to_group(b"Q", b"benchmark")
    other = pyblst.miller_loop(P, Q)
    return lambda: pyblst.final_verify(pyblst.miller_loop(P, Q), other)  # it exposes no GT value


def py_ecc() -> Callable[[], object]:
    from py_ecc import optimized_bls12_381 as bls

    P, Q = bls.multiply(bls.G1, A), bls.multiply(bls.G2, B)
    return lambda: bls.final_exponentiate(bls.pairing(Q, P, False))  # its fastest route


def races() -> Iterator[Race]:
    yield Race("bn254n, native, exact", ours("bn254n", "native"), "mclbn256", mclbn256(), 1.1)
    yield Race("alt_bn128, native, exact", ours("alt_bn128", "native"), "mclbn256", mclbn256())
    fast, exact = ours("bls12_381", "native", "fast"), ours("bls12_381", "native")
    if find_spec("pymcl"):  # it has no wheel for Python 3.13
        yield Race("bls12_381, native, fast", fast, "pymcl", pymcl(), 1.2)
    yield Race("bls12_381, native, exact", exact, "pyblst", pyblst())
    yield Race("bls12_381, python, exact", ours("bls12_381", "python"), "py_ecc", py_ecc(), 0.05)
    yield Race("bls12_381, counted, exact", counted(exact), "py_ecc", py_ecc(), 1.0)
