"""Watching a match."""

from typing import Any, Protocol, TypeVar

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


class Viewer(Protocol[RulesT, SheetT]):
    def film(self, a: SheetT, b: SheetT, rules: RulesT) -> dict[str, Any]: ...
