"""What an entry can change between stages."""

from typing import Any, Protocol, TypeVar

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


class Coach(Protocol[RulesT, SheetT]):
    def options(self, sheet: SheetT, rules: RulesT) -> dict[str, Any]: ...
