"""Barreto et al.: the four curves against pymcl's pairing, and the rows of Tables 3 to 5."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import dsa, ec, padding, rsa

import pairing
from benchmarks.pairings import ours, pymcl
from benchmarks.timing import Race, minima
from pairing.costs import Table
from pairing.papers.bkls.tables import TIMINGS
from pairing.protocols import BLS, BonehFranklin

CURVES = ("ss3_97", "ss2_271", "ss512", "mnt6")
MESSAGE = b"a message of thirty-two bytes..."
Calls = dict[str, Callable[[], object]]


def races() -> Iterator[Race]:
    for name in CURVES:
        yield Race(f"{name}, native", ours(name, "native"), "pymcl", pymcl(), 1.5)
    for name in CURVES:
        yield Race(f"{name}, python", ours(name, "python"), "native", ours(name, "native"))
    c = pairing.curve("ss512", "native")
    P, Q = c.G1.random(), c.G1.random()
    stored = partial(c.miller_loop, c.prepare(P), Q)
    yield Race(
        "ss512, Miller loop with stored lines", stored, "without", partial(c.miller_loop, P, Q), 0.5
    )


def _pairings() -> Calls:
    c = pairing.curve("ss512", "native")
    return {
        "Tate pairing, GF(3^97)": ours("ss3_97", "native"),
        "Tate pairing, GF(2^271)": ours("ss2_271", "native"),
        "Tate pairing, 512-bit p": ours("ss512", "native"),
        "Tate pairing, 512-bit p, preprocessed": partial(
            c.pair, c.prepare(c.G1.random()), c.G1.random()
        ),
    }


def _classical() -> Calls:
    warnings.filterwarnings("ignore", "DSA is deprecated")
    schemes = {
        "RSA {}": (rsa.generate_private_key(65537, 1024), padding.PKCS1v15(), hashes.SHA256()),
        "DSA {}": (dsa.generate_private_key(1024), hashes.SHA256()),
        "ECDSA {}, prime field": (
            ec.generate_private_key(ec.SECP192R1()),
            ec.ECDSA(hashes.SHA256()),
        ),
    }
    if hasattr(ec, "SECT163K1"):  # later releases of cryptography have no binary curves
        key = ec.generate_private_key(ec.SECT163K1())
        schemes["ECDSA {}, binary field"] = key, ec.ECDSA(hashes.SHA256())
    calls: Calls = {}
    for row, (key, *options) in schemes.items():
        sign = calls[row.format("signing")] = partial(key.sign, MESSAGE, *options)
        calls[row.format("verification")] = partial(
            key.public_key().verify, sign(), MESSAGE, *options
        )
    return calls


def _protocols() -> Calls:
    calls: Calls = {}
    for label, name in (("GF(3^97)", "ss3_97"), ("MNT", "mnt6")):
        bls = BLS(pairing.curve(name, "native"), "G1")
        secret = bls.secret_key()
        sign = calls[f"BLS signing, {label}"] = partial(bls.sign, secret, MESSAGE)
        calls[f"BLS verification, {label}"] = partial(
            bls.verify, bls.public_key(secret), MESSAGE, sign()
        )
    ibe = BonehFranklin(c := pairing.curve("ss512", "native"))
    master = ibe.master_key()
    for label, prepare in (("", lambda key: key), (", preprocessed", c.prepare)):
        public, private = prepare(ibe.public_key(master)), prepare(ibe.extract(master, b"bob"))
        encrypt = calls[f"IBE encryption{label}"] = partial(ibe.encrypt, public, b"bob", MESSAGE)
        calls[f"IBE decryption{label}"] = partial(ibe.decrypt, private, encrypt())
    return calls


def table(seconds: float) -> Table:
    calls = _pairings() | _classical() | _protocols()
    times = dict(zip(calls, minima(list(calls.values()), 3 * seconds), strict=True))
    rows = [
        (row, printed, round(1e6 * times[row]) if row in times else None)
        for row, printed in TIMINGS.items()
    ]
    note = "RSA and DSA have 1,024 bits. ECDSA is on P-192, and on K-163 if cryptography has it."
    return Table("Tables 3 to 5", rows, ("operation", "2002, ms", "here, µs"), note)
