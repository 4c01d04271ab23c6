"""JSON as programs write it, and no more than that: each reader of a text must find the same in it."""

import json
import math
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any, NoReturn

from engine.text.i18n import gettext as _

LARGEST_EXACT = 2**53 - 1


class RepeatedKey(ValueError):
    """Readers differ on which of two values counts, so a repeated key could show one and mean another."""

    def __init__(self, key: str) -> None:
        super().__init__(_("the key %(key)s is repeated") % {"key": json.dumps(key[:60], ensure_ascii=False)})
        self.key = key


def read_json(data: str | bytes) -> Any:
    """Raises `ValueError`, or `RecursionError` if it is nested past all reason."""
    return json.loads(data, object_pairs_hook=_object, parse_float=_number, parse_constant=_not_a_number)


def read_json_around(pieces: Sequence[bytes], values: Sequence[object]) -> Any:
    """Read a text from which those values were cut, one between each two pieces."""
    unplaced = deque(values)

    def place(name: str) -> object:
        """JSON has no NaN, so that can mark the gaps. One in the text itself leaves the values one short."""
        return unplaced.popleft() if unplaced else _not_a_number(name)

    text = b"NaN".join(pieces)
    return json.loads(text, object_pairs_hook=_object, parse_float=_number, parse_constant=place)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise RepeatedKey(Counter(key for key, _value in pairs).most_common(1)[0][0])
    return found


def _number(text: str) -> float:
    """JSON has one kind of number, and formatters turn 3.0 into 3 and back."""
    if math.isinf(number := float(text)):
        _not_a_number(text[:20])
    return int(number) if number.is_integer() and abs(number) <= LARGEST_EXACT else number


def _not_a_number(name: str) -> NoReturn:
    raise ValueError(_("%(name)s is not a number") % {"name": name})
