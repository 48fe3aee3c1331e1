"""One pairing on each backend, against mcl, blst, gnark-crypto and py_ecc."""

import ctypes
import shutil
import subprocess
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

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


def gnark() -> ctypes.CDLL | None:
    """Its pairings by the names of our curves, if Go is installed and can build it."""
    if not shutil.which("go"):
        return None
    with TemporaryDirectory() as folder:
        command = ["go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", f"{folder}/g.so"]
        if subprocess.run(command, cwd=Path(__file__).with_name("gnark")).returncode:
            return None  # Go has said why
        return ctypes.CDLL(f"{folder}/g.so")


def races() -> Iterator[Race]:
    def race(name: str, convention: str, *rest: object) -> Race:
        return Race(f"{name}, {convention}", ours(name, "native", convention), *rest)

    yield race("bn254n", "exact", "mclbn256", mclbn256(), 0.8)
    yield race("bls12_381", "fast", "pyblst", pyblst())
    if go := gnark():
        yield race("alt_bn128", "fast", "gnark-crypto", go.alt_bn128, 0.95)
        yield race("bls24_315", "fast", "gnark-crypto", go.bls24_315, 0.95)
    else:  # the same targets, by gnark-crypto's own ratios to mcl
        yield race("alt_bn128", "fast", "mclbn256 on bn254n", mclbn256(), 1.45)
    if find_spec("pymcl"):  # it has no wheel for Python 3.13
        yield race("bls12_381", "fast", "pymcl", pymcl(), 0.85)
        yield race("bls12_381", "exact", "pymcl", pymcl(), 0.95)
        targets = {"bw13_310": 2.1, "bls12_446": 1.75, "bn446": 2.1}
        for name, target in (targets if go else targets | {"bls24_315": 1.77}).items():
            yield race(name, "fast", "pymcl on bls12_381", pymcl(), target)
    python, native = ours("bls12_381", "python"), ours("bls12_381", "native")
    yield Race("bls12_381, python backend", python, "py_ecc", py_ecc(), 1 / 30)
    yield Race("bls12_381, counted", counted(native), "py_ecc", py_ecc(), 1.0)
