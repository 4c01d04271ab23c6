"""Ed25519 signatures over canonical JSON. Keys and signatures are written in hex."""

from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from engine.digests import canonical
from engine.values import Json

HEAD_KEYS = ("league", "length", "hash", "public_key")


class Signer:
    def __init__(self, secret: str) -> None:
        seed = HKDF(SHA256(), length=32, salt=None, info=b"flipflop signing key").derive(secret.encode())
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def head(self, *, league: str, length: int, hash: str) -> Json:
        """The server's word that record `length` of the league's trail has that hash."""
        head = {"league": league, "length": length, "hash": hash, "public_key": self.public_key}
        return head | {"signature": self._key.sign(_head_message(head)).hex()}

    def bundle(self, content_digest: str) -> str:
        return self._key.sign(_bundle_message(content_digest)).hex()


@lru_cache(maxsize=1)
def signer_for(secret: str) -> Signer:
    return Signer(secret)


def head_is_signed(head: Json) -> bool:
    return _is_signed(_head_message(head), head["signature"], head["public_key"])


def bundle_is_signed(content_digest: str, signature: str, public_key: str) -> bool:
    return _is_signed(_bundle_message(content_digest), signature, public_key)


# Each message says what it is, so that a signature for one purpose never passes for the other.
def _head_message(head: Json) -> bytes:
    return canonical({"signs": "head", **{key: head[key] for key in HEAD_KEYS}})


def _bundle_message(content_digest: str) -> bytes:
    return canonical({"signs": "bundle", "digest": content_digest})


def _is_signed(message: bytes, signature: str, public_key: str) -> bool:
    try:
        raw = bytes.fromhex(signature)
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(public_key)).verify(raw, message)
    except (InvalidSignature, TypeError, ValueError):
        return False
    return raw.hex() == signature  # `fromhex` also takes capitals and spaces.
