"""The rules in force, as tables."""

from typing import Any, Protocol, TypeVar

RulesT = TypeVar("RulesT", contravariant=True)


class RuleBook(Protocol[RulesT]):
    def tables(self, rules: RulesT) -> dict[str, Any]: ...
