"""Gzip, for what holds no secret.

The size of a compressed reply tells whether a guess planted in it matches a secret beside it (BREACH).
So nothing is compressed unless it is known to be public.
"""

import gzip
import re
import struct
import zlib
from collections.abc import Iterable
from itertools import groupby

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_vary_headers

LEVEL = 4  # Nearly as small as zlib's default, in half the time.
_LEAST_BYTES = 500
_TEXT = re.compile(r"text/|[^;]*(json|xml|yaml|javascript|openapi)")
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_HEADER = gzip.compress(b"", mtime=0)[:10]
_LAST_BLOCK = b"\x03\x00"


def should_compress(request: HttpRequest, response: HttpResponseBase, size: int) -> bool:
    """Whether a reply that is public is worth it. If it is, it now varies with what the client accepts."""
    is_text = _TEXT.match(response.get("Content-Type", "")) and "Content-Encoding" not in response
    if response.status_code != 200 or size < _LEAST_BYTES or not is_text:
        return False
    patch_vary_headers(response, ["Accept-Encoding"])
    return bool(_TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")))


def mark_compressed(response: HttpResponseBase, size: int) -> None:
    response["Content-Encoding"], response["Content-Length"] = "gzip", size
    if response.get("ETag", "").startswith('"'):
        response["ETag"] = f"W/{response['ETag']}"


def compress(content: bytes) -> bytes:
    return gzip.compress(content, LEVEL, mtime=0)


def compress_around(pieces: Iterable[tuple[bytes, bool]]) -> bytes:
    """One gzip stream, in which each piece that is marked as personal is stored as it is."""
    blocks, checksum, size = [_HEADER], 0, 0
    for is_personal, run in groupby((each for each in pieces if each[0]), lambda piece: piece[1]):
        content = b"".join(piece for piece, _is_personal in run)
        # Each run has a compressor of its own, so no block refers to the bytes of another.
        packer = zlib.compressobj(0 if is_personal else LEVEL, wbits=-zlib.MAX_WBITS)
        blocks += [packer.compress(content), packer.flush(zlib.Z_SYNC_FLUSH)]
        checksum, size = zlib.crc32(content, checksum), size + len(content)
    return b"".join([*blocks, _LAST_BLOCK, struct.pack("<II", checksum, size)])
