"""The table that tells a search which shards cannot hold a term. assets/js/search/grams.js reads it.

Each shard has a signature: one bit for the hash of every four bytes in a row of its lower-cased text.
A slice of the table holds the same stretch of every signature, so a search fetches only a few slices.
"""

import struct
from collections.abc import Iterator, Sequence

GRAM = 4
HASH_BITS = 16
MULTIPLIER = 0x9E3779B1
SIGNATURE_BYTES = 2**HASH_BITS // 8
MAX_SLICES = 1024


def signature_of(text: str) -> bytes:
    # Python and browsers know different versions of Unicode, so a search relies on ASCII alone.
    data = text.lower().encode("ascii", "replace") + bytes(GRAM)
    grams: set[int] = set()
    for start in range(GRAM):
        grams.update(struct.unpack_from(f"<{(len(data) - start) // GRAM}I", data, start))
    digits = bytearray(b"0" * 2**HASH_BITS)
    one, shift = ord("1"), 32 - HASH_BITS
    for gram in grams:
        digits[(gram * MULTIPLIER & 0xFFFFFFFF) >> shift] = one
    return int(digits[::-1], 2).to_bytes(SIGNATURE_BYTES, "little")


def table_slices(signatures: Sequence[bytes]) -> Iterator[bytes]:
    """More slices for more shards, so that each stays at a few kilobytes."""
    count = min(2 << (len(signatures) - 1).bit_length(), MAX_SLICES)
    width = SIGNATURE_BYTES // count
    for start in range(0, SIGNATURE_BYTES, width):
        yield b"".join(signature[start : start + width] for signature in signatures)
