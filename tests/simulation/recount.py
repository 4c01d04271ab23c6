"""A stage's schedule and table so far, counted again the slow way with none of the engine's code."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

from leagues.matches.models import Match, current_ids
from leagues.seasons.models import FormerSheet


def check_stage(stage):
    places = {place.pk: place for place in stage.places.exclude(seed=None)}
    ids, fallen = current_ids(stage), stage.verdicts.filter(reason="superseded").values("match")
    matches = list(Match.objects.filter(pk__gte=ids.start, pk__lt=ids.stop).exclude(pk__in=fallen))
    rulings = _in_force(stage)
    attended = {(pk, place.matchday) for pk, place in places.items()}
    attended.update(
        FormerSheet.objects.filter(place__stage=stage, void=None).values_list("place", "matchday")
    )
    _check_schedule(stage, places, matches, rulings, attended)
    _check_table(stage, places, matches, rulings, attended)


def _matchday(stage, round):
    if stage.before_replay and stage.finished_at and stage.last_played == 1:
        return 1  # A ruling can draw a larger field than the one that needed only one matchday.
    return (round - 1) // (stage.plan.rounds_per_matchday or 10**6) + 1


def _in_force(stage):
    rulings = list(stage.rulings.all())
    undone = {ruling.details["undoes"] for ruling in rulings if ruling.kind == "undo"}
    return [(ruling.kind, ruling.details) for ruling in rulings if ruling.number not in undone]


def _check_schedule(stage, places, matches, rulings, attended):
    plan, size = stage.plan, len(places)
    slots = Counter((match.group, match.round, match.slot) for match in matches)
    met = Counter(frozenset((match.a_id, match.b_id)) for match in matches)
    assert max(slots.values(), default=1) == 1, "A scheduled match is stored twice."
    assert len(matches) == stage.standing, "The stage miscounts its matches."
    if plan.format == "round_robin":
        due = [frozenset((a, b)) for a, b in combinations(places, 2) if places[a].group == places[b].group]
        groups = [place.group for place in sorted(places.values(), key=lambda place: place.seed)]
        assert groups == sorted(groups) or plan.grouping != "divisions", (
            "A better seed is in a lower division."
        )
        assert met <= Counter(due), "A round robin repeats a match, or mixes its groups."
        assert met == Counter(due) or not stage.finished_at, "A round robin lacks a match."
        for group, members in Counter(place.group for place in places.values()).items():
            rounds = [r for r in range(1, members + members % 2) if _matchday(stage, r) <= stage.last_played]
            played = Counter(match.round for match in matches if match.group == group)
            assert played == dict.fromkeys(rounds, members // 2), "A matchday is not its own whole rounds."
    elif plan.format == "swiss":
        opening = sum(matchday == 1 for _place, matchday in attended)
        rounds = min(plan.rounds or (opening - 1).bit_length(), opening - 1 + opening % 2)
        assert set(met.values()) <= {1}, "A Swiss stage repeats a match."
        seen = Counter((side, match.round) for match in matches for side in (match.a_id, match.b_id))
        by_seed = {place.seed - 1: pk for pk, place in places.items()}
        seen.update((by_seed[bye["entrant"]], bye["round"]) for bye in stage.passes)
        due = [(p, r) for p in places for r in range(1, rounds + 1) if (p, _matchday(stage, r)) in attended]
        assert seen == Counter(due), "In a Swiss round, each who is there has one match or a bye."
        if not stage.missed:
            assert len(stage.passes) == len(seen) // size * (size % 2), "A Swiss stage has a needless bye."
    elif stage.finished_at and not stage.missed and not any(kind == "disqualify" for kind, _ in rulings):
        usual = size - 1 + (plan.third_place and size >= 4)
        due = (
            {usual}
            if plan.format == "single_elimination"
            else {2 * size - 2, 2 * size - 2 + plan.final_reset}
        )
        assert len(matches) in due, "A bracket has too many matches, or too few."


def _check_table(stage, places, matches, rulings, attended):
    records = {place: Counter() for place in places}
    for match in matches:
        a, b = places[match.a_id], places[match.b_id]
        away = [(side.pk, _matchday(stage, match.round)) not in attended for side in (a, b)]
        if (outcome := _outcome(stage, match, a, b, rulings, away)) is not None:
            records[a.pk][outcome] += 1
            records[b.pk][-outcome] += 1
    win, draw, loss = (Fraction(str(award)) for award in stage.plan.points)
    rows = dict(stage.standings.order_by("position").values_list("place", "row"))
    assert rows.keys() == places.keys(), "The table is not of the lineup."
    for place, row in rows.items():
        wins, draws, losses = (records[place][outcome] for outcome in (1, 0, -1))
        points = (wins + row["byes"]) * win + draws * draw + losses * loss
        stored = [row[key] for key in ("wins", "draws", "losses", "points")]
        assert stored == [wins, draws, losses, points], "A table differs from a recount."
    if not stage.plan.format.is_knockout and stage.plan.criteria[0] == "points":
        for above, below in pairwise(row for row in rows.values() if not row["disqualified"]):
            assert above["group"] != below["group"] or above["points"] >= below["points"], (
                "A table is out of order."
            )


def _outcome(stage, match, a, b, rulings, away):
    """+1, 0 or -1 for the first side, or None if the match counts for nobody."""
    is_knockout = stage.plan.format.is_knockout
    penalties = {details["entry"]: details["penalty"] for kind, details in rulings if kind == "disqualify"}
    out = [penalties.get(side.entry_id) for side in (a, b)]
    if all(out) or "strike" in out or a.shared_owner == b.shared_owner != 0:
        return None
    outcome = (match.score_a > match.score_b) - (match.score_a < match.score_b)
    if any(away) and not is_knockout:  # A bracket has a walkover, and a ruling can bring an entrant back.
        outcome = None if all(away) else -1 if away[0] else 1
    for kind, details in rulings:
        if kind != "overrule" or set(details["entries"]) != {a.entry_id, b.entry_id}:
            continue
        if not is_knockout or (details["round"], details["slot"]) == (match.round, match.slot):
            outcome = {a.entry_id: 1, b.entry_id: -1, None: 0}[details["winner"]]
    if any(out) and outcome is not None:
        return -1 if out[0] else 1
    return outcome or (outcome if not is_knockout else 1 if a.seed < b.seed else -1)


def check_challenge(stage, places):
    """At its lock. Nobody plays a repeat but by staying on the hill or sending a sheet."""
    before = set(
        stage.before.standings.filter(place__disqualified=False).values_list("place__entry", flat=True)
    )
    staying = [place.entry_id for place in places if place.carried_over]
    assert before.issuperset(staying), "An entry that was off the hill plays with no challenge."
    assert len(staying) <= (stage.plan.take or len(before)), "A hill keeps too many."


def check_hill(league):
    """Each age and reign, counted back from the tables. With one group, a table's order is the hill's."""
    stages = [stage for stage in league.stages.all() if stage.plan.repeat and stage.finished_at]
    stored = [repeat.hill for repeat in league.repeats.order_by("stage_id")]
    assert len(stored) == len(stages), "A hill's history is not of its repeats."
    for index, (stage, hill) in enumerate(zip(stages, stored, strict=True)):
        rows = stage.standings.filter(place__disqualified=False).order_by("position")
        best = list(rows.values_list("place__entry", flat=True)[: stage.plan.take])
        assert stage.plan.groups > 1 or list(hill.ages) == best, "The wrong entries hold a hill."
        since = stored[: index + 1][::-1]
        for entry, age in hill.ages.items():
            assert age == [*(entry in each.ages for each in since), False].index(False), "An age is wrong."
        if hill.king:
            assert hill.reign == [*(e.king == hill.king for e in since), False].index(False), (
                "A reign is wrong."
            )
