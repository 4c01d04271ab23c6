"""The kinds of skill: their families, their names, and the rules version that brought each."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from engine.text.fields import Problems, fold, show
from engine.text.i18n import gettext as _
from engine.text.i18n import language
from engine.text.remarks import Location

LEVELS = (1, 2, 3)
NEWEST_VERSION = 1
"""Of the rules. Whatever adds a skill or alters a result makes a new one, and the old ones stay playable."""


class Phase(IntEnum):
    """The three families of skill, in the order in which they act in a turn."""

    DEFENCE = 0
    ENCHANTMENT = 1
    ATTACK = 2


class Kind(StrEnum):
    ATTACK = "attack"
    SMASH = "smash"
    SONIC = "sonic"
    GUARD = "guard"
    TRAP = "trap"
    FILTER = "filter"
    DELAY = "delay"
    BREAKTHROUGH = "breakthrough"
    UNLOCK = "unlock"
    ADDITIONAL = "additional"
    STUN = "stun"

    @property
    def phase(self) -> Phase:
        return _FACTS[self].phase

    @property
    def japanese(self) -> str:
        return _FACTS[self].japanese

    @property
    def since(self) -> int:
        """The first rules version that has it."""
        return _FACTS[self].since

    @property
    def word(self) -> str:
        """As in a sentence of the current language."""
        return self.japanese if language() == "ja" else self.value


class _Facts(NamedTuple):
    phase: Phase
    japanese: str
    since: int = 1


_FACTS = {
    Kind.ATTACK: _Facts(Phase.ATTACK, "アタック"),
    Kind.SMASH: _Facts(Phase.ATTACK, "スマッシュ"),
    Kind.SONIC: _Facts(Phase.ATTACK, "ソニック"),
    Kind.GUARD: _Facts(Phase.DEFENCE, "ガード"),
    Kind.TRAP: _Facts(Phase.DEFENCE, "トラップ"),
    Kind.FILTER: _Facts(Phase.DEFENCE, "フィルター"),
    Kind.DELAY: _Facts(Phase.DEFENCE, "ディレイ"),
    Kind.BREAKTHROUGH: _Facts(Phase.ENCHANTMENT, "ブレイクスルー"),
    Kind.UNLOCK: _Facts(Phase.ENCHANTMENT, "アンロック"),
    Kind.ADDITIONAL: _Facts(Phase.ENCHANTMENT, "アディッショナル"),
    Kind.STUN: _Facts(Phase.ENCHANTMENT, "スタン"),
}
KINDS_BY_NAME = {kind.value: kind for kind in Kind} | {kind.japanese: kind for kind in Kind}


_LONGEST_NAME = 40


def read_kind(value: object, where: Location, problems: Problems) -> Kind | None:
    if isinstance(value, str) and (kind := KINDS_BY_NAME.get(fold(value[:_LONGEST_NAME]))):
        return kind
    advice = problems.advice(value, KINDS_BY_NAME, offered=[kind.word for kind in Kind])
    message = _("There is no skill called %(name)s. %(advice)s")
    problems.add("unknown_skill", where, message, name=show(value), advice=advice)
    return None
