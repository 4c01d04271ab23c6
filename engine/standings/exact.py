"""Numbers as whole multiples of a common unit, so that no tie is made or broken by rounding."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Number = int | float
Wholes = NDArray[Any]  # int64, or Python's own integers where a sum might not fit


def scaled(numbers: Iterable[object]) -> tuple[list[int], int]:
    """Each number times the least scale that makes them all whole, and that scale.

    A float means the decimal that it prints as: 0.1 is one tenth. Raises `ValueError` for anything but
    finite numbers.
    """
    fractions = []
    for number in numbers:
        if not isinstance(number, Real | Decimal):
            raise ValueError(number)
        fractions.append(Fraction(str(number)))
    scale = lcm(*(fraction.denominator for fraction in fractions))
    return [int(fraction * scale) for fraction in fractions], scale


def scaled_array(numbers: NDArray[Any]) -> tuple[Wholes, int]:
    """`scaled` for an array, in a type that holds any sum of its elements."""
    if numbers.dtype.kind in "iu":
        largest = max(-int(numbers.min(initial=0)), int(numbers.max(initial=0)))
        return numbers.astype(type_for(largest * numbers.size), copy=False), 1
    distinct, places = np.unique(numbers.ravel(), return_inverse=True)
    wholes, scale = scaled(distinct)
    largest = max(map(abs, wholes), default=0)
    return np.array(wholes, dtype=type_for(largest * numbers.size))[places].reshape(numbers.shape), scale


def type_for(bound: int) -> np.dtype[Any]:
    """The fastest type that cannot overflow at magnitudes up to `bound`."""
    return np.dtype(np.int64 if bound < 2**63 else object)


def shown(whole: int, scale: int) -> Number:
    """Back from the scale, ready for JSON: an int where whole, else the nearest float."""
    quotient, remainder = divmod(whole, scale)
    return whole / scale if remainder else quotient
