"""Between what a league stores for proof and what people read, once something in it has been masked.

A column that is only shown, such as a name, holds the stand-in, so that no page can forget the mask. The
trail and the sheets are hashed, so they hold the original, and are masked as they are read.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.values import Json
from leagues.audit.models import Mask
from leagues.errors import invalid
from leagues.names import name_key

STAND_IN = "masked-"
_TEXTS = ("name", "description", "reason", "rejected_for", "disqualified_for", "cancelled_for")
_HASHED = ("trail", "sheet", "sheets", "brought")


class Masks:
    """Those of one league."""

    def __init__(self, masks: Iterable[Mask] = ()) -> None:
        masks = list(masks)
        self._stand_ins = {each.text: each.stand_in for each in masks if each.part == Mask.Part.TEXT}
        self._originals = {stand_in: text for text, stand_in in self._stand_ins.items()}
        self._relabelled = {each.entry: each.stand_in for each in masks if each.part == Mask.Part.LABELS}
        self._spent = set(map(name_key, [*self._stand_ins, *self._originals]))
        self._stories = {name_key(each.text) for each in masks if each.part == Mask.Part.STORY and each.text}

    def __bool__(self) -> bool:
        return bool(self._stand_ins or self._relabelled)

    @property
    def relabelled(self) -> list[int]:
        """The entries whose labels are all masked."""
        return [entry for entry in self._relabelled if entry]

    def shown(self, text: str) -> str:
        return self._stand_ins.get(text, text)

    def original(self, text: str) -> str:
        return self._originals.get(text, text)

    def label(self, entry: int, label: str) -> str:
        if (salt := self._relabelled.get(entry)) is None:
            return self.shown(label)
        return STAND_IN + hashlib.sha256(f"{salt} {label}".encode()).hexdigest()[:6]

    def sheet(self, game: AnyGame, entry: int, written: Json) -> Json:
        if not self:
            return written
        name, label = self.shown(written["name"]), partial(self.label, entry)
        return game.write_sheet(game.reworded(game.load_sheet(written), name, label))

    def details(self, game: AnyGame, action: str, details: Json) -> Json:
        """Return a record's details as they are shown."""
        shown = with_texts(action, details, self.shown) if self else details
        if self and (brought := details.get("brought")):
            earned = [[self.label(details["entry"], label), *rest] for label, *rest in brought["earned"]]
            shown["brought"] = brought | {
                "sheet": self.sheet(game, details["entry"], brought["sheet"]),
                "earned": earned,
            }
        return shown

    def stand_ins(self, labels: Iterable[tuple[int, str]]) -> dict[str, str]:
        """Return the stand-in of each masked text, and of each masked one among these entries' labels."""
        relabelled = {label: self.label(entry, label) for entry, label in labels if entry in self._relabelled}
        return self._stand_ins | relabelled

    def originals_in(self, stored: Any) -> Any:
        """Return stored rows as a bundle holds them. An iterator stays one."""
        if self and isinstance(stored, dict):
            return {key: self._original_of(key, value) for key, value in stored.items()}
        if self and isinstance(stored, list | Iterator):
            each = map(self.originals_in, stored)
            return list(each) if isinstance(stored, list) else each
        return stored

    def _original_of(self, key: str, value: Any) -> Any:
        if key in _TEXTS and isinstance(value, str):
            return self.original(value)
        return value if key in _HASHED else self.originals_in(value)

    def is_stand_in(self, text: str) -> bool:
        return text in self._originals

    def require_new_name(self, name: str, *location: str) -> None:
        if self and name_key(name) in self._spent:
            raise invalid("masked", _("This name has been masked. Choose another."), *location)

    def require_new_story(self, story: str) -> None:
        if name_key(story) in self._stories:
            raise invalid("masked", _("This text has been masked in this league. Write another."), "story")

    def as_recorded(self, text: str) -> str:
        """For what somebody has just sent, which may hold a stand-in but not what that hides."""
        if text in self._stand_ins:
            raise invalid("masked", _("This text has been masked in this league. Write another."))
        return self.original(text)


def with_texts(action: str, details: Json, change: Callable[[str], str]) -> Json:
    """Return a record's details with `change` applied to each text that somebody typed."""

    def changed(value: Any, is_text: bool) -> Any:
        if isinstance(value, dict):
            return {
                key: changed(each, key in _TEXTS or (is_text and key in ("old", "new")))
                if key not in ("brought", "absent", "rules", "house_rules")
                else each
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [changed(each, False) for each in value]
        return change(value) if is_text and value and isinstance(value, str) else value

    # A hold's reason is a code, and a renaming's old and new are names.
    return dict(details if action == "stage.held" else changed(details, action == "entry.renamed"))


def texts_in(action: str, details: Json) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    with_texts(action, details, note)
    return found
