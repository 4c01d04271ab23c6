"""The dice of a line of the log, each with what it did."""

from engine.display.viewer import Die
from engine.i18n import gettext as _
from engine.values import Json


def dice_of(event: Json) -> list[Die]:
    values: list[int] = event.get("dice", [])
    successes = event.get("hits", event.get("result"))
    if successes is None:
        # A section's die: after a reroll, only the second stands.
        return [
            Die(value, "plain", _("Rolled %(value)d") % {"value": value})
            if number == len(values)
            else _failure(value)
            for number, value in enumerate(values, 1)
        ]
    # Every roll succeeds from the top down, so the count says which dice did.
    best = sorted(range(len(values)), key=lambda index: -values[index])[:successes]
    return [
        Die(value, "hit", _("Rolled %(value)d: counts") % {"value": value})
        if index in best
        else _failure(value)
        for index, value in enumerate(values)
    ]


def _failure(value: int) -> Die:
    return Die(value, "miss", _("Rolled %(value)d: does not count") % {"value": value})
