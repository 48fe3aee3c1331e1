"""BLS signatures, as in draft-irtf-cfrg-bls-signature-07 (July 2026). Nothing is constant-time."""

from __future__ import annotations

import hashlib
import hmac
import re
from collections.abc import Iterable
from typing import Any

from pairing.formula.arguments import as_bytes
from pairing.groups import Curve, GroupPoint
from pairing.groups.extension import CurveInternals, require
from pairing.groups.hashing import HashChoice
from pairing.groups.scalars import scalar
from pairing.protocols.common import prime_order_curve, secret_scalar

_TAGS = {"basic": "NUL", "aug": "AUG", "pop": "POP"}
_POP_CIPHERSUITE = re.compile(rb"BLS_SIG_.+_(RO|NU)_POP[^_]*_")  # section 4.1
_KEYGEN_SALT = hashlib.sha256(b"BLS-SIG-KEYGEN-SALT-").digest()


class BLS:
    """The signatures of draft-irtf-cfrg-bls-signature-07, on any curve.

    Secret keys are integers, and public keys and signatures are points.

    `signatures` names the group of the signatures, and the keys take the other. `scheme` is the
    defence against rogue keys: "basic" (distinct messages), "aug" (the key is signed along with the
    message) or "pop" (proofs of possession). `dst` replaces the draft's domain separation tag.
    `hash` and `k` are those of `G1.hash`, and the default tag names the hash function.

    `curve` is a `Curve` or its name. Raises `ValueError` for another group or scheme, or a curve
    whose r is not prime. The methods raise `TypeError` for a message that is not bytes or a point
    of the wrong group, and `ValueError` for a secret key that is not from 1 to r − 1.

    >>> bls = BLS("bls12_381")
    >>> secret = bls.secret_key()
    >>> bls.verify(bls.public_key(secret), b"hello", bls.sign(secret, b"hello"))
    True
    """

    _hashing = HashChoice("sha256", 128)  # for an older pickle, which has no choice of its own

    def __init__(
        self,
        curve: Curve | str,
        signatures: str = "G2",
        scheme: str = "pop",
        dst: Any = None,
        *,
        hash: str | None = None,
        k: int | None = None,
    ) -> None:
        if signatures not in ("G1", "G2"):
            raise ValueError(f"signatures are in 'G1' or 'G2', not {signatures!r}")
        if scheme not in _TAGS:
            raise ValueError(f"the scheme is 'basic', 'aug' or 'pop', not {scheme!r}")
        self.curve = c = prime_order_curve(curve)
        self.scheme = scheme
        self.signatures, self.keys = (c.G1, c.G2) if signatures == "G1" else (c.G2, c.G1)
        plan = CurveInternals(c).scheme.plan
        method, self._hashing = plan.hash_method, HashChoice.on(plan, hash, k)
        name = "BLS12381" if method == "SSWU" else c.name.upper()
        suite = f"{name}{signatures}_{self._hashing.label}_{method}_RO_{_TAGS[scheme]}_".encode()
        self.dst = b"BLS_SIG_" + suite if dst is None else as_bytes("dst", dst)
        if not self.dst:
            raise ValueError("dst must not be empty; leave it out for the standard one")
        self._possession_dst = _possession_tag(self.dst)

    def secret_key(self, seed: Any = None, info: Any = b"", *, salt: Any = None) -> int:
        """A random secret key; or the draft's KeyGen, from `info` and a `seed` of 32 bytes or more.

        The default salt is the SHA-256 of "BLS-SIG-KEYGEN-SALT-", which gives the keys of version 4
        of the draft. That text itself gives the keys of earlier versions (section 2.3). Raises
        `ValueError` for a shorter seed, or a salt without a seed.

        >>> BLS("toy_bn").secret_key(bytes(range(32)))
        38
        """
        if seed is None:
            if salt is not None:
                raise ValueError("a salt is for deriving a key from a seed, so give a seed too")
            return secret_scalar(self.curve)
        if len(material := as_bytes("seed", seed)) < 32:
            raise ValueError("the seed must have at least 32 bytes")
        salt = _KEYGEN_SALT if salt is None else as_bytes("salt", salt)
        length = -(-3 * self.curve.r.bit_length() // 16)
        while True:
            key = _hkdf(salt, material + b"\0", as_bytes("info", info) + length.to_bytes(2), length)
            if secret := int.from_bytes(key) % self.curve.r:
                return secret
            salt = hashlib.sha256(salt).digest()

    def public_key(self, secret: int) -> GroupPoint:
        """The public key of a secret key: that multiple of the generator of the group `keys`.

        >>> bls = BLS("toy_bn")
        >>> bls.public_key(5) == 5 * bls.keys.generator
        True
        """
        return self._secret(secret) * self.keys.generator

    def sign(self, secret: int, message: Any) -> GroupPoint:
        """The signature of a message of bytes: the secret key times the message's hash.

        >>> BLS("toy_bn", signatures="G1").sign(5, b"hello")
        <G1 point of toy_bn: 28, 11>
        """
        text = as_bytes("message", message)
        if self.scheme == "aug":
            text = self._augmented(self.public_key(secret), text)
        return self._secret(secret) * self._hashed(text)

    def verify(self, key: GroupPoint, message: Any, signature: GroupPoint) -> bool:
        """Whether this is the signature of the message under this public key.

        >>> bls = BLS("toy_bn")
        >>> [bls.verify(bls.public_key(5), text, bls.sign(5, b"yes")) for text in (b"yes", b"no")]
        [True, False]
        """
        return self.aggregate_verify([key], [message], signature)

    def aggregate(self, signatures: Iterable[GroupPoint]) -> GroupPoint:
        """One signature that stands for all of these: their sum. Raises `ValueError` for none.

        >>> bls = BLS("toy_bn")
        >>> bls.aggregate([bls.sign(5, b"hello"), bls.sign(7, b"hello")]) == bls.sign(12, b"hello")
        True
        """
        if not (points := self._signatures(signatures)):
            raise ValueError("there are no signatures to aggregate")
        return sum(points[1:], points[0])

    def aggregate_verify(
        self, keys: Iterable[GroupPoint], messages: Iterable[Any], signature: GroupPoint
    ) -> bool:
        """Whether an aggregate signature shows that each key signed its message.

        Under "pop", verify each key's proof first. The keys of one message are added up. If that
        sum is the identity, they would vouch for any message, so the answer is False (section 2.9).
        Raises `ValueError` unless there are as many keys as messages.

        >>> bls = BLS("toy_bn")
        >>> both = bls.aggregate([bls.sign(5, b"yes"), bls.sign(7, b"no")])
        >>> bls.aggregate_verify([bls.public_key(5), bls.public_key(7)], [b"yes", b"no"], both)
        True
        """
        points, texts = self._keys_and_messages(keys, messages)
        sums: dict[bytes, GroupPoint] = {}
        for key, text in zip(points, map(self._augmented, points, texts), strict=True):
            sums[text] = sums[text] + key if text in sums else key
        valid = self._holds(list(sums.values()), self._all_hashed(sums), signature)
        if self.scheme == "basic" and len(sums) < len(texts):
            return False
        return valid and not any(key.is_identity for key in points)

    def fast_aggregate_verify(
        self, keys: Iterable[GroupPoint], message: Any, signature: GroupPoint
    ) -> bool:
        """Whether an aggregate signature shows that all the keys signed one message.

        Verify each key's proof of possession first. Raises `ValueError` unless the scheme is "pop".

        >>> bls = BLS("toy_bn")
        >>> both = bls.aggregate([bls.sign(5, b"yes"), bls.sign(7, b"yes")])
        >>> bls.fast_aggregate_verify([bls.public_key(5), bls.public_key(7)], b"yes", both)
        True
        """
        self._require_pop("fast_aggregate_verify")
        points = self._keys(keys)
        valid = self.verify(sum(points, self.keys.identity), message, signature)
        return valid and not any(key.is_identity for key in points)

    def batch_verify(
        self, keys: Iterable[GroupPoint], messages: Iterable[Any], signatures: Iterable[GroupPoint]
    ) -> bool:
        """Whether each signature is valid for its key and message. For no signatures it is False.

        All the checks share one final exponentiation. Each equation is scaled by a secret of up to
        128 bits, so that errors cannot cancel. Raises `ValueError` if the three lengths differ.

        >>> bls = BLS("toy_bn")
        >>> keys, texts = [bls.public_key(5), bls.public_key(7)], [b"yes", b"no"]
        >>> bls.batch_verify(keys, texts, [bls.sign(5, b"yes"), bls.sign(7, b"no")])
        True
        """
        (points, texts), signed = (
            self._keys_and_messages(keys, messages),
            self._signatures(signatures),
        )
        if len(signed) != len(points):
            raise ValueError(f"there are {len(points)} keys and {len(signed)} signatures")
        weights = [secret_scalar(self.curve) % 2**128 or 1 for _ in points]
        hashes = self._all_hashed(map(self._augmented, points, texts))
        in_G1 = points if self.keys is self.curve.G1 else hashes
        in_G1[:] = self.curve.G1.mul_many(in_G1, weights)
        return self._holds(points, hashes, self.signatures.msm(signed, weights))

    def prove_possession(self, secret: int) -> GroupPoint:
        """A proof that the owner of a public key knows its secret: a signature of the key itself.

        Raises `ValueError` unless the scheme is "pop".

        >>> bls = BLS("toy_bn")
        >>> bls.verify_possession(bls.public_key(5), bls.prove_possession(5))
        True
        """
        self._require_pop("prove_possession")
        return self._secret(secret) * self._hashed_key(self.public_key(secret))

    def verify_possession(self, key: GroupPoint, proof: GroupPoint) -> bool:
        """Whether `proof` is what `prove_possession` gives for this public key.

        Raises `ValueError` unless the scheme is "pop".

        >>> bls = BLS("toy_bn")
        >>> bls.verify_possession(bls.public_key(5), bls.prove_possession(7))
        False
        """
        self._require_pop("verify_possession")
        return self._holds(self._keys([key]), [self._hashed_key(key)], proof)

    def _holds(
        self, keys: list[GroupPoint], hashes: list[GroupPoint], signature: GroupPoint
    ) -> bool:
        """Π e(key, hash) = e(generator, signature), for one or more keys that are not 0."""
        pairs = [
            *zip(keys, hashes, strict=True),
            (-self.keys.generator, *self._signatures([signature])),
        ]
        if not keys or any(key.is_identity for key in keys):
            return False
        in_order = self.keys is self.curve.G1
        return self.curve.pair_check((a, b) if in_order else (b, a) for a, b in pairs)

    def _augmented(self, key: GroupPoint, message: bytes) -> bytes:
        """What is signed: the message, which under "aug" follows the key."""
        return key.to_bytes() + message if self.scheme == "aug" else message

    def _hashed(self, text: bytes) -> GroupPoint:
        return self.signatures.hash(text, self.dst, **self._hashing._asdict())

    def _all_hashed(self, texts: Iterable[bytes]) -> list[GroupPoint]:
        batch = list(texts)
        if len(batch) == 1:  # as in `verify`, which the set-up of a batch would slow
            return [self._hashed(batch[0])]
        return self.signatures.hash_many(batch, self.dst, **self._hashing._asdict())

    def _hashed_key(self, key: GroupPoint) -> GroupPoint:
        return self.signatures.hash(key.to_bytes(), self._possession_dst, **self._hashing._asdict())

    def _secret(self, secret: int) -> int:
        if not 0 < (value := scalar("a secret key", secret, self.curve.r)) < self.curve.r:
            raise ValueError("a secret key is an integer from 1 to r − 1")
        return value

    def _keys(self, keys: Iterable[GroupPoint]) -> list[GroupPoint]:
        return [require(self.keys, key, "a public key") for key in keys]

    def _signatures(self, signatures: Iterable[GroupPoint]) -> list[GroupPoint]:
        return [require(self.signatures, signature, "a signature") for signature in signatures]

    def _keys_and_messages(
        self, keys: Iterable[GroupPoint], messages: Iterable[Any]
    ) -> tuple[list[GroupPoint], list[bytes]]:
        points, texts = self._keys(keys), [as_bytes("each message", m) for m in messages]
        if len(points) != len(texts):
            raise ValueError(f"there are {len(points)} keys and {len(texts)} messages")
        return points, texts

    def _require_pop(self, method: str) -> None:
        if self.scheme != "pop":
            raise ValueError(f"{method} belongs to the scheme 'pop', and this is {self.scheme!r}")


def _possession_tag(dst: bytes) -> bytes:
    """BLS_POP_ takes the place of a ciphersuite's BLS_SIG_, and goes in front of any other tag."""
    if _POP_CIPHERSUITE.fullmatch(dst):
        return b"BLS_POP_" + dst.removeprefix(b"BLS_SIG_")
    return b"BLS_POP_" + dst


def _hkdf(salt: bytes, material: bytes, info: bytes, length: int) -> bytes:
    """RFC 5869 with SHA-256."""
    key, blocks = hmac.digest(salt, material, "sha256"), [b""]
    for n in range(1, -(-length // 32) + 1):
        blocks.append(hmac.digest(key, blocks[-1] + info + bytes([n]), "sha256"))
    return b"".join(blocks)[:length]
