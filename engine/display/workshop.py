"""Building a sheet, and showing one."""

from typing import Any, Protocol, TypeVar

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


class Workshop(Protocol[RulesT, SheetT]):
    def describe(self, sheet: SheetT, rules: RulesT, turns: int = 30) -> dict[str, Any]: ...
