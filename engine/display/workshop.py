"""Building a sheet, and showing one.

A draft is a sheet in the making, which may break any rule. It is opaque to the page, and lives in the fields
of the game's own templates: `workshop_editor`, `workshop_gauge` and `workshop_preview`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeVar

from engine.text.remarks import Remark
from engine.values import Replay

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT")


class Workshop(Protocol[RulesT, SheetT]):
    def describe(self, sheet: SheetT, rules: RulesT, turns: int = 30) -> dict[str, Any]:
        """For the templates `sheet_card` and `sheet_timeline`."""

    def samples(self, rules: RulesT) -> Sequence[SheetT]:
        """Sparring partners for these rules. A famous one is kept as it is, even if they forbid it."""

    def practice(self, rules: RulesT) -> tuple[Any, int]:
        """The rules to spar under, which keep a match short, and how many games such a match has."""

    def spar(self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None) -> tuple[Replay | None, int]:
        """A practice match with no events, or None if it is too long; and the work that it took.

        Work is in microseconds, but counted and never timed, so a request always gets the same answer.
        """

    def new_draft(self, rules: RulesT) -> Any:
        """A small sheet to start from."""

    def draft_of(self, sheet: SheetT) -> Any: ...

    def read_draft(self, fields: Mapping[str, str]) -> Any:
        """Takes whatever can be typed. Raises `InputError` for fields that the editor never sends."""

    def edit(self, draft: Any, command: str, rules: RulesT) -> str | None:
        """Carry out a button's command, if it still applies. Returns the id of the control to focus next."""

    def source(self, draft: Any) -> dict[str, Any]:
        """The draft as the game's `read_sheet` takes it, faults included."""

    def texts(self, draft: Any, rules: RulesT) -> dict[str, str]:
        """The draft in each form that can be pasted, by the form's title."""

    def editor(self, draft: Any, rules: RulesT, problems: Sequence[Remark]) -> dict[str, Any]:
        """For the editor's templates. Its `words` are `sheet`, `samples`, `paste` and `save_as_new`."""
