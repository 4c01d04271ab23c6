"""What skills are called, and what each one does, in the reader's language.

In Japanese the three families are 攻撃 (attacks), 補助 (defences, the original's word) and エンチャント.
"""

import re
from functools import lru_cache

from engine.duel.labels import JAPANESE_REST, japanese_label, standard_label
from engine.duel.rules import Rules
from engine.duel.sheet import REST
from engine.duel.skills import Kind, Phase
from engine.text.fields import show
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, language, pgettext

_STRIKES = (gettext_noop("Strikes with power %(power)d."),) * 3
_SUBTRACTS = gettext_noop("While up, takes %(amount)d off each strike.")
_EFFECTS = {
    Kind.ATTACK: _STRIKES,
    Kind.SMASH: _STRIKES,
    Kind.SONIC: _STRIKES,
    Kind.GUARD: (
        _SUBTRACTS,
        gettext_noop("While up, divides each strike by %(amount)d, rounding down."),
        _SUBTRACTS,
    ),
    Kind.TRAP: (
        gettext_noop("Lays a trap that sends a strike's power back."),
        gettext_noop("Lays a trap that sends back a strike's power and its enchantments."),
        gettext_noop("Lays a trap that sends power back and, once sprung, stays for that whole turn."),
    ),
    Kind.FILTER: (
        gettext_noop("While up, removes a strike's enchantments."),
        gettext_noop("While up, removes enchantments, and reflects Additional and Stun."),
        gettext_noop("While up, voids an enchanted strike, and reflects Additional and Stun."),
    ),
    Kind.DELAY: (
        gettext_noop("While up, puts enemy attacks off by a turn."),
        gettext_noop("While up, puts enemy enchantments off by a turn."),
        gettext_noop("While up, puts enemy defences off by a turn."),
    ),
    Kind.BREAKTHROUGH: (
        gettext_noop("The attack ignores guards."),
        gettext_noop("The attack ignores guards, and fells them."),
        gettext_noop(
            "The attack ignores guards, then follows up with %(amount)d times what they would block."
        ),
    ),
    Kind.UNLOCK: (
        gettext_noop("The attack springs no trap."),
        gettext_noop("The attack springs every trap at once."),
        gettext_noop("The attack steals a trap instead of springing it."),
    ),
    Kind.ADDITIONAL: (
        gettext_noop("On damage, follows up with power %(power)d."),
        gettext_noop("On damage, follows up with power %(power)d × %(amount)d."),
        gettext_noop("On damage, adds Additional Lv1 to this attack and your later ones this turn."),
    ),
    Kind.STUN: (
        gettext_noop("On damage, voids the enemy's next skill."),
        gettext_noop("Strikes first and, on damage, voids the enemy's attacks this turn."),
        gettext_noop("On damage, switches the enemy's defences off this turn."),
    ),
}


def effect(kind: Kind, level: int, rules: Rules) -> str:
    """One line, with the numbers of `rules`. It leaves out the charge and the cooldown."""
    return _(_EFFECTS[kind][level - 1]) % rules.numbers(kind, level)._asdict()


def skill_title(kind: Kind) -> str:
    """As in a heading: `Attack` or アタック."""
    return kind.word.capitalize()


def label_name(label: str) -> str:
    """`trap-a` reads トラップA in Japanese, which a sheet accepts for it too. Other labels stay as typed."""
    return _in_japanese(label) if language() == "ja" else label


@lru_cache(maxsize=1024)
def _in_japanese(label: str) -> str:
    if label == REST:
        return JAPANESE_REST
    spelling = re.sub("[ _]", "-", label.lower())
    kind, _standard = standard_label(spelling)
    return (kind and japanese_label(kind, spelling)) or label


def title_parts(label: str) -> tuple[str, str]:
    """The skill's name, and what tells this copy from the others. A label of one's own is all name."""
    kind, standard = standard_label(label)
    if kind is None or standard != label or japanese_label(kind, label) is None:
        return label_name(label), ""
    return skill_title(kind), label.removeprefix(kind).removeprefix("-").upper()


def label_title(label: str) -> str:
    """`label_name` as in a heading: `trap-a` is Trap A or トラップA."""
    name, copy = title_parts(label)
    return f"{name} {copy}" if copy and name.isascii() else name + copy


def show_label(label: str | None) -> str:
    """`label_name`, quoted for a message."""
    return show(label and label_name(label))


def family_title(phase: Phase) -> str:
    return {
        Phase.ATTACK: pgettext("family of skills", "Attacks"),
        Phase.DEFENCE: pgettext("family of skills", "Defences"),
        Phase.ENCHANTMENT: pgettext("family of skills", "Enchantments"),
    }[phase]
