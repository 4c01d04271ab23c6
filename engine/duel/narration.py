"""A plain sentence for each event."""

from collections.abc import Callable, Sequence
from functools import cache

from engine.duel import events
from engine.duel.citations import cite
from engine.duel.events import Ending, Event, Origin, SkillInPlay
from engine.duel.wording import label_name
from engine.logs import Names as Names
from engine.logs import narrate, told_apart
from engine.text.i18n import gettext
from engine.values import Json

Translate = Callable[[str], str]


def narrated_log(log: Sequence[Event], names: Names) -> list[Json]:
    return narrate(log, cite(log), Narrator(told_apart(names)).sentence)


def sentence(event: Event, names: Names) -> str:
    return Narrator(names).sentence(event)


class Narrator:
    """Looks each translation up once, so it serves one log in one language."""

    def __init__(self, names: Names) -> None:
        self._names, self._translate, self._label_name = names, cache(gettext), cache(label_name)

    def sentence(self, event: Event) -> str:
        if isinstance(event, events.MatchEnded):
            return _ending(event, self._names, self._translate)
        assert isinstance(event, events.SkillEvent)
        values: dict[str, object] = {"name": self._names[event.side], "enemy": self._names[1 - event.side]}
        for field in ("cause", "skill", "trap", "guard"):
            if skill := getattr(event, field, None):
                values[field] = self._skill(skill)
        for field in ("power", "amount", "damage", "last_turn"):
            values[field] = getattr(event, field, None)
        values["enchantments"] = " + ".join(map(self._skill, getattr(event, "enchantments", ())))
        values["hp"] = event.hp[event.side]
        return _template(event, self._translate) % values

    def _skill(self, skill: SkillInPlay) -> str:
        name = self._label_name(skill.label)
        return name if skill.level == 1 else f"{name} Lv{skill.level}"


def _template(event: events.SkillEvent, _: Translate) -> str:
    match event:
        case events.Fired():
            return _("%(name)s fires %(cause)s.")
        case events.Held():
            return _("%(enemy)s's %(cause)s holds %(name)s's %(skill)s until next turn.")
        case events.Voided(enchantments=()):
            return _("A stun mark voids %(name)s's %(skill)s.")
        case events.Voided():
            return _("A stun mark voids %(name)s's %(skill)s, and %(enchantments)s with it.")
        case events.StanceTaken() if event.last_turn == event.turn:
            return _("%(name)s's %(cause)s has no cooldown, so it is never up.")
        case events.StanceTaken():
            return _("%(name)s's %(cause)s is up from next turn to turn %(last_turn)d.")
        case events.TrapLaid():
            return _("%(name)s lays %(cause)s.")
        case events.EnchantmentReadied():
            return _("%(name)s's %(cause)s waits for an attack.")
        case events.AttackEnchanted(quick=True):
            return _("%(name)s's %(cause)s takes %(enchantments)s, and is quick.")
        case events.AttackEnchanted():
            return _("%(name)s's %(cause)s takes %(enchantments)s.")
        case events.AttackLost():
            return _("%(name)s is silenced, and %(skill)s is lost.")
        case events.Struck(origin=Origin.FOLLOW_UP):
            return _("%(name)s follows up with %(cause)s, power %(power)d.")
        case events.Struck(origin=Origin.COUNTER, enchantments=()):
            return _("%(name)s counters with power %(power)d.")
        case events.Struck(origin=Origin.COUNTER):
            return _("%(name)s counters with power %(power)d, carrying %(enchantments)s.")
        case events.Struck(enchantments=()):
            return _("%(name)s strikes with %(cause)s, power %(power)d.")
        case events.Struck():
            return _("%(name)s strikes with %(cause)s, power %(power)d, carrying %(enchantments)s.")
        case events.Filtered(voided=True):
            return _("%(name)s's %(cause)s strips %(enchantments)s and voids the strike.")
        case events.Filtered():
            return _("%(name)s's %(cause)s strips %(enchantments)s.")
        case events.TrapEvaded():
            return _("%(name)s slips past %(trap)s with %(cause)s.")
        case events.TrapStolen():
            return _("%(name)s steals %(trap)s with %(cause)s.")
        case events.TrapSprung(stays=True):
            return _("%(name)s's %(cause)s springs, and lasts to the end of the turn.")
        case events.TrapSprung():
            return _("%(name)s's %(cause)s springs.")
        case events.TrapVanished():
            return _("%(name)s's sprung %(cause)s vanishes.")
        case events.Blocked():
            return _("%(name)s's %(cause)s blocks %(amount)d.")
        case events.GuardIgnored(felled=True):
            return _("%(enemy)s fells %(name)s's %(guard)s with %(cause)s.")
        case events.GuardIgnored():
            return _("%(enemy)s ignores %(name)s's %(guard)s with %(cause)s.")
        case events.Damaged(damage=0):
            return _("%(name)s takes no damage.")
        case events.Damaged():
            return _("%(name)s takes %(damage)d damage, and has %(hp)d HP left.")
        case events.Marked():
            return _("%(name)s gets a stun mark from %(cause)s.")
        case events.Silenced():
            return _("%(name)s is silenced by %(cause)s for the rest of the turn.")
        case events.Exposed():
            return _("%(name)s is exposed by %(cause)s for the rest of the turn.")
        case events.Frenzied():
            return _("%(name)s gains a frenzy from %(cause)s for the rest of the turn.")
        case events.Reflected():
            return _("%(name)s's %(cause)s reflects %(enchantments)s.")
    raise TypeError(f"no sentence for {event.type}")


def _ending(event: events.MatchEnded, names: Names, _: Translate) -> str:
    values: dict[str, object] = {"turn": event.turn, "high": max(event.hp), "low": min(event.hp)}
    if event.winner is None:
        if event.cause is Ending.TURN_LIMIT:
            return _("Time runs out on turn %(turn)d: a draw, at %(high)d HP each.") % values
        return _("Both fall on turn %(turn)d: a draw, at %(high)d HP each.") % values
    values["name"] = names[event.winner]
    if event.cause is Ending.TURN_LIMIT:
        return _("Time runs out on turn %(turn)d: %(name)s wins, %(high)d HP to %(low)d.") % values
    return _("%(name)s wins on turn %(turn)d, %(high)d HP to %(low)d.") % values
