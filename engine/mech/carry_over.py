"""From one lock to the next: a squad stays as it was built, and its parts break down."""

from collections.abc import Sequence
from dataclasses import fields, replace

from engine.mech.breakdowns import report_after
from engine.mech.legality import build_problems, is_legal
from engine.mech.rules import Rules
from engine.mech.sheet import Squad
from engine.mech.wording import part_name, slot_name
from engine.text.fields import Problems, show
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, Remark
from engine.values import Admission, Appearance, BetweenStages, Earned, Growth, Levels, Usage

History = Sequence[Appearance[Rules, Squad]]


def admit(squad: Squad, history: History, rules: Rules, growth: Growth) -> Admission[Squad]:
    """Only the name may change, unless the old squad has become illegal or has fallen off a hill."""
    problems = build_problems(squad, rules)
    last = history[-1].sheet if history else None
    if last and history[-1].binds and last.units != squad.units and is_legal(last, rules):
        _refuse_changes(last, squad, problems)
    if problems.found:
        raise IllegalError(problems.found)
    playing = replace(squad, broken=())
    if last and growth.levels != Levels.OFF:
        broken = tuple(
            (index, slot)
            for index, slot in report_after(history[-1]).broken
            if index < len(squad.mechs)
            and getattr(squad.mechs[index], slot) == getattr(last.mechs[index], slot)
        )
        playing = replace(squad, broken=broken)
    notices = changes(playing, history) if history else ()
    if growth.between_stages != BetweenStages.LEVELS:
        message = _("A squad is fixed for the season: 'between_stages: %(word)s' has no effect in this game.")
        notices += (Remark("rebuild_ignored", message % {"word": growth.between_stages}),)
    return Admission(playing, notices)


def _refuse_changes(last: Squad, squad: Squad, problems: Problems) -> None:
    if len(last.mechs) != len(squad.mechs):
        message = _("A squad is fixed for the season. Put the number of mechs back to %(count)d.")
        problems.add("squad_changed", ("mechs",), message, count=len(last.mechs))
    if last.troops != squad.troops:
        message = _("A squad is fixed for the season. Put its troops back as they last played.")
        problems.add("squad_changed", ("troops",), message)
    for index, (old, new) in enumerate(zip(last.mechs, squad.mechs, strict=False)):
        for key in (field.name for field in fields(old)):
            if getattr(old, key) != getattr(new, key):
                message = _(
                    "A squad is fixed for the season. Put mech %(mech)d's '%(key)s' back as it last played."
                )
                problems.add("squad_changed", ("mechs", index, key), message, mech=index + 1, key=key)


def changes(played: Squad, history: History) -> tuple[Remark, ...]:
    last, found = history[-1].sheet, Problems()
    if played.name != last.name:
        found.add("renamed", ("name",), _("The squad was called %(name)s."), name=show(last.name))
    if played.units != last.units:
        message = (
            _("The squad was rebuilt to fit new house rules.")
            if history[-1].binds
            else _("The squad was rebuilt.")
        )
        found.add("rebuilt", ("mechs",), message)
    for index, slot in played.broken:
        message = _("Mech %(mech)d's %(slot)s (%(part)s) is broken until the next repair.")
        names = {"slot": slot_name(slot), "part": part_name(getattr(played.mechs[index], slot))}
        found.add("broken", ("mechs", index, slot), message, mech=index + 1, **names)
    for index, slot in last.broken:
        if played.mechs == last.mechs and (index, slot) not in played.broken:
            message = _("Mech %(mech)d's %(slot)s works again.")
            found.add("working_again", ("mechs", index, slot), message, mech=index + 1, slot=slot_name(slot))
    return tuple(found.found)


def earned(squad: Squad, history: History) -> tuple[Earned, ...]:
    """For the mechs that it once had, too: a squad that new rules shrank may grow again."""
    totals = {each.label: each for each in history[0].earlier} if history else {}
    for played in history:
        for tally in played.tallies:
            totals[tally.label] = totals.get(tally.label, Earned(tally.label)).plus([tally])
    return tuple(totals.values())


def usage(squad: Squad, history: History) -> list[Usage]:
    """A row for each mech: `firings` are the times it was wrecked, and `uses` the games it played."""
    totals, rows = {each.label: each for each in earned(squad, history)}, []
    for number, mech in enumerate(squad.mechs, 1):
        label, wrecks, games, _matchdays = totals.get(str(number), Earned(str(number)))
        rows.append(Usage(label, mech.frame, wrecks, games, unlocked_level=1, uses_needed=None))
    return rows
