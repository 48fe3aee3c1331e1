"""Other projects' vectors: RFC 9380, gnark, Ethereum's precompiles and its BLS signatures."""

import pytest
from support import ints, load, published

import pairing
from pairing.groups import expand_message_xmd, hash_to_field
from pairing.protocols import BLS

bn, bls = pairing.curve("alt_bn128"), pairing.curve("bls12_381")


def point_ints(point):
    return ints([*point["x"].split(","), *point["y"].split(",")])


@pytest.mark.parametrize("name", ["SHA256_38", "SHA256_256", "SHA512_38"])
def test_expand_message(name):
    file = published(f"rfc9380/expand_message_xmd_{name}.json")
    for case in file["tests"]:
        arguments = case["msg"].encode(), file["DST"].encode(), int(case["len_in_bytes"], 16)
        assert expand_message_xmd(*arguments, file["hash"].lower()).hex() == case["uniform_bytes"]


@pytest.mark.parametrize("backend", ["reference", "python", "native"])
@pytest.mark.parametrize("kind", ["RO", "NU"])
@pytest.mark.parametrize("group", ["G1", "G2"])
@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("bls12_381", "rfc9380/BLS12381{}_XMD_SHA-256_SSWU_{}_.json"),
        ("alt_bn128", "bn254_svdw/BN254{}_XMD_SHA-256_SVDW_{}_.json"),
    ],
)
def test_hash_to_curve(name, path, group, kind, backend):
    c, file = load(name, backend), published(path.format(group, kind))
    G, dst = getattr(c, group), file["dst"].encode()
    for case in file["vectors"]:
        message, us = case["msg"].encode(), [ints(u.split(",")) for u in case["u"]]
        assert hash_to_field(message, dst, c.p, len(us[0]), len(us)) == us
        for u, key in zip(us, ["Q0", "Q1"] if kind == "RO" else ["Q"], strict=True):
            assert G.map_to_curve(u).to_ints() == point_ints(case[key])
        assert G.hash(message, dst, uniform=kind == "RO").to_ints() == point_ints(case["P"])


def test_the_ietf_drafts_encodings_and_cofactors():
    file = published("ietf_pairing_friendly_curves/bls12_381.json")
    for G, n in ((bls.G1, 1), (bls.G2, 2)):
        assert G.generator.to_bytes().hex() == file[f"g{n}_compressed"]
        assert G.cofactor == int(file[f"h{n}"], 16)


def size(G):
    return len(G.identity.to_bytes("eip"))


def pieces(data, *sizes):
    """The input as records of fields of these sizes."""
    if len(data) % sum(sizes):
        raise ValueError("the input has the wrong length")
    starts = [sum(sizes[:j]) for j in range(len(sizes))]
    records = range(0, len(data), sum(sizes))
    return [[data[i + s : i + s + n] for s, n in zip(starts, sizes, strict=True)] for i in records]


def add(G, data):
    ((a, b),) = pieces(data, size(G), size(G))
    total = G.from_bytes_unchecked(a, "eip") + G.from_bytes_unchecked(b, "eip")
    return G.to_bytes_unchecked(total, "eip")


def msm(G, data):
    points, scalars = zip(*pieces(data, size(G), 32), strict=True)
    return G.msm([G.from_bytes(P, "eip") for P in points], map(int.from_bytes, scalars)).to_bytes(
        "eip"
    )


def multiply(G, data):
    (_,) = pieces(data, size(G), 32)
    return msm(G, data)


def check(c, data):
    if not data and c is bls:
        raise ValueError("the input is empty")
    records = pieces(data, size(c.G1), size(c.G2))
    return c.pair_check(
        (c.G1.from_bytes(P, "eip"), c.G2.from_bytes(Q, "eip")) for P, Q in records
    ).to_bytes(32)


def mapped(G, data):
    (u,) = pieces(data, *[64] * G.elliptic_curve.field.degree)
    return G.clear_cofactor(G.map_to_curve(map(int.from_bytes, u))).to_bytes("eip")


PRECOMPILES = {
    "eip196_197/bn256Add": lambda data: add(bn.G1, data.ljust(128, b"\0")[:128]),
    "eip196_197/bn256ScalarMul": lambda data: multiply(bn.G1, data.ljust(96, b"\0")[:96]),
    "eip196_197/bn256Pairing": lambda data: check(bn, data),
    "eip2537/pairing_check_bls": lambda data: check(bls, data),
    "eip2537/map_fp_to_G1_bls": lambda data: mapped(bls.G1, data),
    "eip2537/map_fp2_to_G2_bls": lambda data: mapped(bls.G2, data),
    **{
        f"eip2537/{name}_{G.name}_bls": lambda data, run=run, G=G: run(G, data)
        for name, run in (("add", add), ("mul", multiply), ("msm", msm))
        for G in (bls.G1, bls.G2)
    },
}


@pytest.mark.parametrize("path", PRECOMPILES)
def test_precompiles(path):
    for case in published(f"{path}.json"):
        assert PRECOMPILES[path](bytes.fromhex(case["Input"])).hex() == case["Expected"], case[
            "Name"
        ]
    for case in published(f"{path.replace('/', '/fail-')}.json"):
        with pytest.raises(ValueError, match=r"\w"):
            PRECOMPILES[path](bytes.fromhex(case["Input"]))


scheme = BLS(bls)


def raw(text):
    return bytes.fromhex(text.removeprefix("0x"))


def key(text):
    return bls.G1.from_bytes(raw(text))


def signature(text):
    return bls.G2.from_bytes(raw(text))


def shown(point):
    return "0x" + point.to_bytes().hex()


OPERATIONS = {
    "sign": lambda x: shown(scheme.sign(int(x["privkey"], 16), raw(x["message"]))),
    "aggregate": lambda x: shown(scheme.aggregate(map(signature, x))),
    "verify": lambda x: scheme.verify(
        key(x["pubkey"]), raw(x["message"]), signature(x["signature"])
    ),
    "aggregate_verify": lambda x: scheme.aggregate_verify(
        map(key, x["pubkeys"]), map(raw, x["messages"]), signature(x["signature"])
    ),
    "fast_aggregate_verify": lambda x: scheme.fast_aggregate_verify(
        map(key, x["pubkeys"]), raw(x["message"]), signature(x["signature"])
    ),
    "batch_verify": lambda x: scheme.batch_verify(
        map(key, x["pubkeys"]), map(raw, x["messages"]), map(signature, x["signatures"])
    ),
    "deserialization_G1": lambda x: key(x["pubkey"]) in bls.G1,
    "deserialization_G2": lambda x: signature(x["signature"]) in bls.G2,
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_ethereum_signatures(name):
    for case in published(f"ethereum_bls/{name}.json"):
        try:
            result = OPERATIONS[name](case["input"])
        except ValueError:
            result = None if name in ("sign", "aggregate") else False
        assert result == case["output"], case["name"]


def test_ethereum_hashes():
    dst = b"QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_"
    for case in published("ethereum_bls/hash_to_G2.json"):
        assert bls.G2.hash(case["input"]["msg"].encode(), dst).to_ints() == point_ints(
            case["output"]
        )
