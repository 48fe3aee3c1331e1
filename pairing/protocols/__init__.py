"""Protocols on any curve. Nothing is constant-time: they are for study, prototypes and tests."""

from pairing.protocols.boneh_franklin import BonehFranklin, DecryptionError
from pairing.protocols.chen_kudla import ChenKudla
from pairing.protocols.joux import JouxParty
from pairing.protocols.signatures import BLS

__all__ = ["BLS", "BonehFranklin", "ChenKudla", "DecryptionError", "JouxParty"]
