"""The eleven kinds of skill, and their names."""

from enum import IntEnum, StrEnum

from engine.i18n import language

LEVELS = (1, 2, 3)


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
        return _PHASES[self]

    @property
    def japanese(self) -> str:
        return _JAPANESE[self]

    @property
    def word(self) -> str:
        """As in a sentence of the current language."""
        return self.japanese if language() == "ja" else self.value


_PHASES = {
    **dict.fromkeys((Kind.ATTACK, Kind.SMASH, Kind.SONIC), Phase.ATTACK),
    **dict.fromkeys((Kind.GUARD, Kind.TRAP, Kind.FILTER, Kind.DELAY), Phase.DEFENCE),
    **dict.fromkeys((Kind.BREAKTHROUGH, Kind.UNLOCK, Kind.ADDITIONAL, Kind.STUN), Phase.ENCHANTMENT),
}
_JAPANESE = {
    Kind.ATTACK: "アタック",
    Kind.SMASH: "スマッシュ",
    Kind.SONIC: "ソニック",
    Kind.GUARD: "ガード",
    Kind.TRAP: "トラップ",
    Kind.FILTER: "フィルター",
    Kind.DELAY: "ディレイ",
    Kind.BREAKTHROUGH: "ブレイクスルー",
    Kind.UNLOCK: "アンロック",
    Kind.ADDITIONAL: "アディッショナル",
    Kind.STUN: "スタン",
}
KINDS_BY_NAME = {kind.value: kind for kind in Kind} | {kind.japanese: kind for kind in Kind}
