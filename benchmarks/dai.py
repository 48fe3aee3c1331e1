"""The comparison of Dai et al. on the native core: bw13_310 against three curves of its level."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from random import Random

import pairing
from benchmarks import pairings
from benchmarks.timing import Race, minima
from pairing.costs import Table
from pairing.papers import dai
from pairing.protocols import BLS, ChenKudla

CURVES = ["bw13_310", "bn446", "bls12_446", "bls24_315"]


def operations(c: pairing.Curve) -> dict[str, Callable[[], object]]:
    rng = Random(1)
    pairs = [(c.G1.random(rng), c.G2.random(rng)) for _ in range(8)]
    (P, Q), e, k = pairs[0], c.GT.random(rng), rng.randrange(c.r)
    ints = [x.to_ints() for x in (P, Q, e)]
    authority, bls = ChenKudla(c), BLS(c, signatures="G1", scheme="basic")
    client, server = authority.client(b"alice"), authority.server()
    request = client.request()
    reply, _ = server.respond(b"alice", request)
    key, signature = bls.public_key(k), bls.sign(k, b"message").to_bytes("uncompressed")
    return {
        "pairing": lambda: c.pair(P, Q, "fast"),
        "product of 2": lambda: c.pair_product(pairs[:2], "fast"),
        "product of 8": lambda: c.pair_product(pairs, "fast"),
        "hash to G1": lambda: c.G1.hash(b"message", b"benchmark"),
        "hash to G2": lambda: c.G2.hash(b"message", b"benchmark"),
        "G1 multiple": lambda: k * P,
        "G2 multiple": lambda: k * Q,
        "GT power": lambda: e**k,
        "G1 membership": lambda: c.G1.from_ints(ints[0]),
        "G2 membership": lambda: c.G2.from_ints(ints[1]),
        "GT membership": lambda: c.GT.from_ints(ints[2]),
        "Chen–Kudla, set-up": lambda: authority.client(b"alice"),
        "Chen–Kudla, client": lambda: (client.request(), client.finish(reply)),
        "Chen–Kudla, server": lambda: server.respond(b"alice", request),
        "BLS, sign": lambda: bls.sign(k, b"message"),
        "BLS, verify": lambda: bls.verify(
            key, b"message", c.G1.from_bytes(signature, "uncompressed")
        ),
    }


def table(seconds: float) -> Table:
    each = [operations(pairing.curve(name, "native")) for name in CURVES]
    rows = [
        [name, *(round(t * 1e6) for t in minima([calls[name] for calls in each], seconds))]
        for name in each[0]
    ]
    return Table("Microseconds", rows, ["operation", *CURVES])


def races() -> Iterator[Race]:
    c = pairing.curve("bw13_310", "native")
    P, Q = pairings.A * c.G1.generator, pairings.B * c.G2.generator
    if find_spec("pymcl"):
        yield Race("bw13_310, dai.pair", lambda: dai.pair(P, Q), "pymcl", pairings.pymcl(), 3)
