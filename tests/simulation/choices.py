"""Random moves, leagues, sheets, changes and rulings. Many are refused, and that is part of the test."""

import json

from engine.games import get_game
from engine.mech import write_sheet
from engine.mech.modules import MODULES
from engine.mech.samples import MODULE_SAMPLES
from engine.stages import Format
from leagues.matches.models import Match, current_ids
from tests.cast import squads

SKILLS = ("attack", "smash", "sonic", "guard", "stun")
SQUADS, ADVANCED_SQUADS = squads(8), list(map(write_sheet, MODULE_SAMPLES.values()))
CRITERIA = (None, None, ["points"], ["points", "total_score"], ["wins", "head_to_head", "hp_difference"])
GUESTS = ("Aoi", "Ren", "")
MOVES = []


def move(weight, *states, needs=None):
    """It can be made while a stage is in one of those states, and while what it `needs` is there."""

    def is_possible(life, present):
        in_state = not states or not present.isdisjoint(states)
        return in_state and (needs is None or needs(life))

    def register(method):
        MOVES.append((method, weight, is_possible))
        return method

    return register


def league_settings(luck, game, formats):
    return {
        "game": game,
        "rules": {"games": 2, "rounds": 8, "budget": 123, **modules(luck)} if game == "mech" else {},
        "stages": [stage(luck, game, format, formats[:number]) for number, format in enumerate(formats)],
        "levels": luck.choice(["chosen", "chosen", "automatic", "off"]),
        "use": luck.choice(["stage", "match", "firing"]),
        "between_stages": luck.choice(["levels", "refit", "rebuild"]),
        "entries_per_player": luck.choice([1, 2, 3]),
        "approval": luck.random() < 0.15,
    }


def without_modules(settings):
    stages = [stage | {"rules": {}} for stage in settings["stages"]]
    return settings | {"rules": settings["rules"] | {"modules": []}, "stages": stages}


def as_a_hill(luck, settings):
    *earlier, last = settings["stages"][: luck.choice([1, 1, 2])]
    last = last | {"repeat": True, "rounds_per_matchday": None, "take": luck.choice([None, 1, 3, 4, 5])}
    last |= {"take_per_group": None, "budget": None}
    if last.get("groups") == 2 and last["take"]:
        last["take"] = max(last["take"], 4)  # Fewer could not fill both.
    challenges = {"lock_on_challenge": luck.random() < 0.5, "challenges_per_day": luck.choice([2, 10])}
    return settings | challenges | {"stages": [*earlier, last]}


def stage(luck, game, format, earlier):
    stage = {
        "format": format,
        "deadline": luck.choice([None, "1 day", "3 days", "daily 21:00", "Sunday 8pm"]),
        "rounds_per_matchday": luck.choice([None, None, 1, 1, 2, 3]),
        "rules": house_rules(luck, game) if earlier and luck.random() < 0.15 else {},
    }
    if format is Format.SWISS:
        stage["rounds"] = luck.choice([None, 4, 7])
    if format is Format.ROUND_ROBIN:
        stage["groups"] = luck.choice([1, 1, 2])
        if luck.random() < 0.3:
            stage |= {"groups": 2, "grouping": "divisions", "promote": luck.choice([None, 1, 2])}
    elif format is Format.SINGLE_ELIMINATION:
        stage["third_place"] = luck.random() < 0.5
    elif format is Format.DOUBLE_ELIMINATION:
        stage["final_reset"] = luck.random() < 0.5
    if earlier and luck.random() < 0.5:
        stage["take"] = 4
        if not earlier[-1].is_knockout and luck.random() < 0.5:
            stage["take_per_group"] = 1
    return stage | {"criteria": luck.choice(CRITERIA), "points": luck.choice([None, [2, 1, 0], [1, 0.5, 0]])}


def sheet(luck, game, name, label, last=None, *, plain=False):
    """A new sheet, or one that changes little from the `last`, as a league may insist.

    One that is `plain` needs no module.
    """
    if last and luck.random() < 0.75:
        made = last | {"name": name}
        if game == "flipflop":
            made["skills"] = [skill | {"level": luck.choice([1, 1, 1, 2, 2, 3])} for skill in last["skills"]]
            made["hp"] = max(5, last["hp"] + luck.choice([0, 0, 0, 0, 5, -5, 15]))
        return made
    if game == "mech":
        return luck.choice(SQUADS if plain or luck.random() < 0.8 else ADVANCED_SQUADS) | {"name": name}
    skills = [{"skill": luck.choice(SKILLS), "label": label}, {"skill": "attack", "label": "plain"}]
    return {"name": name, "hp": luck.choice([10, 20, 20, 30]), "skills": skills, "lines": [[label, "plain"]]}


def as_text(sheet, comment):
    return f"# {comment}\n{json.dumps(sheet)}"


def modules(luck):
    return {"modules": luck.sample(list(MODULES), luck.choice([0, 3, 6, 6]))}


def house_rules(luck, game):
    if game == "mech":
        return luck.choice([{"budget": luck.choice([90, 100, 123, 140])}, modules(luck)])
    banned = {"banned": luck.sample(SKILLS[1:], luck.randint(0, 1))}
    return luck.choice([banned, banned, {"budget": luck.choice([8, 10, 12])}, {"turn_limit": 30}])


def ruling(luck, stage):
    names = list(stage.places.exclude(seed=None).order_by("seed").values_list("name", flat=True))
    kind = luck.choice(["disqualify", "overrule", "overrule", "break_tie"])
    if stage.game.version < get_game(stage.league.game).version and luck.random() < 0.5:
        return {"kind": "replay"}
    if kind == "disqualify":
        terms = {"penalty": luck.choice(["forfeit", "strike"]), "scope": luck.choice(["league", "stage"])}
        return {"kind": kind, "entry": luck.choice(names), **terms}
    if kind == "overrule" and (ids := current_ids(stage)):
        match = Match.objects.get(pk=luck.choice(ids))
        return {"kind": kind, "match": match.pk, "winner": luck.choice([match.a.name, match.b.name, None])}
    rows = list(stage.standings.order_by("position").values_list("place__name", "row__group", "row__rank"))
    _name, *placing = luck.choice(rows)
    tied = [name for name, *other in rows if other == placing]
    return {"kind": "break_tie", "entries": luck.sample(tied, len(tied))}
