import pytest
from py_ecc import bls as py_ecc

import pairing
from pairing.protocols import BLS, JouxParty

SUITES = {
    "basic": py_ecc.G2Basic,
    "aug": py_ecc.G2MessageAugmentation,
    "pop": py_ecc.G2ProofOfPossession,
}


@pytest.mark.parametrize("scheme", SUITES)
def test_py_ecc_verifies_ours_and_we_verify_its(scheme):
    bls, theirs = BLS("bls12_381", scheme=scheme), SUITES[scheme]
    secret = bls.secret_key(bytes(range(32)), b"info")
    assert secret == theirs.KeyGen(bytes(range(32)), b"info")
    key = bls.keys.from_bytes(theirs.SkToPk(secret))
    assert bls.verify(key, b"theirs", bls.signatures.from_bytes(theirs.Sign(secret, b"theirs")))
    assert theirs.Verify(key.to_bytes(), b"ours", bls.sign(secret, b"ours").to_bytes())
    if scheme == "pop":
        assert bls.prove_possession(secret).to_bytes() == theirs.PopProve(secret)


@pytest.mark.parametrize("name", ["bls12_381", "alt_bn128", "bls12_377"])
@pytest.mark.parametrize("group", ["G1", "G2"])
def test_the_whole_scheme(name, group):
    bls = BLS(name, group)
    secrets = [bls.secret_key() for _ in range(3)]
    keys, messages = [bls.public_key(s) for s in secrets], [b"a", b"b", b"c"]
    signed = list(map(bls.sign, secrets, messages))
    assert bls.verify(keys[0], b"a", signed[0]) is True
    assert bls.verify(keys[0], b"b", signed[0]) is False
    assert bls.aggregate_verify(keys, messages, bls.aggregate(signed))
    assert not bls.aggregate_verify(keys[::-1], messages, bls.aggregate(signed))
    assert bls.fast_aggregate_verify(keys, b"m", bls.aggregate(bls.sign(s, b"m") for s in secrets))
    assert bls.verify_possession(keys[0], bls.prove_possession(secrets[0]))
    assert not bls.verify_possession(keys[0], bls.sign(secrets[0], keys[0].to_bytes()))

    assert bls.batch_verify(keys, messages, signed)
    shift = bls.signatures.generator  # errors that cancel in a plain sum
    assert not bls.batch_verify(keys, messages, [signed[0] + shift, signed[1] - shift, signed[2]])


def test_the_defences_against_rogue_keys():
    basic = BLS("bls12_381", scheme="basic")
    signature = basic.aggregate(basic.sign(s, b"m") for s in (1, 2))
    assert not basic.aggregate_verify(map(basic.public_key, (1, 2)), [b"m", b"m"], signature)
    with pytest.raises(ValueError, match="belongs to the scheme 'pop'"):
        basic.fast_aggregate_verify([], b"m", signature)
    assert BLS("bls12_381", "G1").dst == b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_POP_"


def test_a_mistake_raises_and_is_no_quiet_false():
    bls = BLS("bls12_381")
    key, signature = bls.public_key(5), bls.sign(5, b"m")
    for arguments in [
        (signature, b"m", key),
        (key.to_bytes(), b"m", signature),
        (key, "m", signature),
        (key, b"m", None),
        (bls.keys.identity, b"m", None),
        (pairing.curve("bn254n").G1.generator, b"m", signature),
    ]:
        with pytest.raises(TypeError, match="must be"):
            bls.verify(*arguments)
    for mistake in (
        lambda: bls.sign(0, b"m"),
        lambda: BLS("bn257_dclxvi"),
        lambda: bls.secret_key(b"x"),
    ):
        with pytest.raises(ValueError, match="from 1 to|not prime|32 bytes"):
            mistake()


def test_joux():
    a, b, c = (JouxParty("bn254n") for _ in range(3))
    key = a.shared_key(b.message, c.message)
    assert key == b.shared_key(c.message, a.message) == c.shared_key(a.message, b.message)
    assert key != JouxParty("bn254n").shared_key(b.message, c.message)
    with pytest.raises(ValueError, match="for one a"):
        a.shared_key((b.message[0], c.message[1]), c.message)
