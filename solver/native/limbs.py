"""Big counts as limbs: digits in base 2^bits, least first, held in int64 with room to add before carrying."""

from collections.abc import Iterable

VECTOR = 8  # limbs, or floats, that a kernel handles at once: one cache line
STRIP = 4 * VECTOR  # for a loop that would otherwise be mostly overhead


def limb_bits(terms: int) -> int:
    """The widest limb of which `terms` can be added in an int64, with a carry."""
    return 63 - terms.bit_length()


def limbs_for(most: int, bits: int) -> int:
    return max(1, -(-most.bit_length() // bits))


def to_limbs(count: int, limbs: int, bits: int) -> list[int]:
    return [count >> (bits * limb) & ((1 << bits) - 1) for limb in range(limbs)]


def from_limbs(limbs: Iterable[int], bits: int) -> int:
    return sum(int(digit) << (bits * limb) for limb, digit in enumerate(limbs))
