"""Tiny staged matches, in which each skill fires exactly on the turns that a test names."""

from engine.duel import Rules, play, read_rules, read_sheet
from engine.duel.skills import LEVELS, Kind

HP = 100
STANCES = (Kind.GUARD, Kind.FILTER, Kind.DELAY)


def fighter(script, rules):
    """From `"1: trap2 stun>smash; 3: smash"`: a Lv2 trap and a targeted Stun on turn 1, Smash on turn 3."""
    skills, lines = [], []
    for part in filter(None, script.split(";")):
        turn, names = part.split(":")
        for name in names.split():
            name, _arrow, target = name.partition(">")
            kind = name.rstrip("123")
            copies = sum(skill["skill"] == kind for skill in skills)
            label = f"{kind}-{copies + 1}" if copies else kind
            skills.append({"skill": kind, "label": label, "level": name[len(kind) :] or 1, "target": target})
            lines.append(["rest"] * (int(turn) - 1) + [label, "rest*99"])
    return read_sheet({"name": "Fighter", "hp": HP, "skills": skills, "lines": lines}, rules)


def stage(a, b="", *, turns=8, **numbers):
    """Every skill charges in one turn, and every stance is up for two. Powers are the original's."""
    skills = {
        kind: {level: {"charge": 1, "cooldown": 2 * (kind in STANCES)} for level in LEVELS} for kind in Kind
    }
    for name, changes in numbers.items():
        skills[name[:-1]][int(name[-1])] |= changes
    rules = read_rules({"budget": 100, "turn_limit": turns, "skills": skills})
    match = play(fighter(a, rules), fighter(b, rules), rules)
    assert play(fighter(b, rules), fighter(a, rules), rules).hp == match.hp[::-1]
    return match


def damage(a, b="", **options):
    """The HP that each side lost."""
    return tuple(HP - hp for hp in stage(a, b, **options).hp)


def of(match, event_type):
    return [event for event in match.events if isinstance(event, event_type)]


def sheet(skills, *lines, hp=5, name="Test", rules=Rules()):  # noqa: B008
    return read_sheet({"name": name, "hp": hp, "skills": skills, "lines": list(lines)}, rules)


def codes(remarks):
    return [remark.code for remark in remarks]
