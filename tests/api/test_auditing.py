"""Logs, match filters, ETags and an entry's submissions."""

import pytest

from leagues.matches.services.finish import rate_stage
from leagues.seasons.models import Place, Stage
from tests.cast import PASSWORD, Season, faults, ladder, sheet


@pytest.fixture
def season(organiser):
    return Season(organiser, stages=2).play(*ladder("ABCD"))


def fetch(person, path, **headers):
    return person.client.get(f"/api/v1/{path}", headers=headers)


def test_a_log_comes_as_json_or_as_text_and_cites_its_rules(organiser, stranger):
    season = Season(organiser).play(sheet("Ash", "sonic", hp=35), sheet("Birch", hp=5))
    path = f"matches/{season.rows('matches')[0]['id']}/log/"
    events = stranger.get(path)["events"]
    assert events[0]["rule"] == {"id": "firing", "title": "A skill fires at full charge", "ruling": False}
    text = fetch(stranger, f"{path}?format=text", accept="application/json")
    assert text["Content-Type"] == "text/plain; charset=utf-8"
    assert text.content == fetch(stranger, path, accept="text/plain").content
    lines = text.content.decode().splitlines()
    for line, event in zip(lines[5 : 5 + len(events)], events, strict=True):
        assert line.endswith(event["text"])
        assert (line.split()[2], "[R]" in line) == (event["rule"]["id"], event["rule"]["ruling"])
    assert "  negative-hp [R]: HP may fall below 0" in lines
    assert text["ETag"] != fetch(stranger, path)["ETag"]
    assert fetch(stranger, f"{path}?format=text", accept="*/*", if_none_match=text["ETag"]).status_code == 304
    assert faults(stranger.get(f"{path}?format=xml", 400)) == [("invalid_choice", "/format")]
    missing = fetch(stranger, "matches/1/log/", accept="text/plain")
    assert (missing.status_code, missing["Content-Type"]) == (404, "application/problem+json")


def test_every_match_filter_agrees_with_what_the_list_shows(organiser):
    Season(organiser, "before").play(*ladder("XY"))
    season = Season(organiser, stages=[{}, {"format": "single_elimination", "take": 4}])
    season.play(*ladder("ABCD"), sheet("E", hp=5), sheet("F", hp=5)).play()
    Season(organiser, "after").play(*ladder("XY"))
    season.rule("overrule", between=["A", "C"], winner="C", replay_later=True)
    season.rule("overrule", between=["A", "F"], winner=None, replay_later=True)
    season.rule("disqualify", entry="B", penalty="forfeit", replay_later=True)
    season.rule(
        "overrule", 2, match=season.rows("matches", 2)[0]["id"], winner=season.rows("matches", 2)[0]["b"]
    )
    entry = season.lineup()["A"]["entry"]

    def reason(match):
        return (match["verdict"] or {}).get("reason")

    tests = {
        "stage=2": lambda m: m["stage"] == 2,
        "stage=1&round=2": lambda m: (m["stage"], m["round"]) == (1, 2),
        "round=1": lambda m: m["round"] == 1,
        f"entry={entry}": lambda m: "A" in (m["a"], m["b"]),
        f"entry={entry}&outcome=win": lambda m: m["winner"] == "A",
        f"entry={entry}&outcome=loss": lambda m: "A" in (m["a"], m["b"]) and m["winner"] not in ("A", None),
        "outcome=a": lambda m: m["winner"] == m["a"],
        "outcome=b": lambda m: m["winner"] == m["b"],
        "outcome=draw": lambda m: m["winner"] is None,
        "ruling=any": lambda m: reason(m) in ("overruled", "forfeit"),
        "ruling=none": lambda m: reason(m) not in ("overruled", "forfeit"),
        "ruling=forfeit": lambda m: reason(m) == "forfeit",
    }
    for scope in ("superseded=1", "superseded=0"):
        every = organiser.all(f"{season.path}matches/?{scope}&limit=7")
        assert every == [
            match | {"stage": number}
            for number in (1, 2)
            for match in organiser.all(f"{season.path}stages/{number}/matches/?{scope}")
        ]
        for query, test in tests.items():
            expected = list(filter(test, every))
            assert organiser.all(f"{season.path}matches/?{scope}&{query}") == expected, query
            assert scope == "superseded=1" or 0 < len(expected) < len(every), query
    assert len(organiser.all(f"{season.path}stages/1/matches/?ruling=overruled")) == 2


@pytest.mark.parametrize("groups", [1, 2])
def test_a_round_is_found_in_groups_of_odd_and_even_sizes(organiser, groups):
    season = Season(organiser, stages=[{"groups": groups}]).play(*ladder("ABCDEFG"))
    every = season.rows("matches")
    for number in range(1, 9):
        found = organiser.all(f"{season.path}stages/1/matches/?round={number}")
        assert found == [match for match in every if match["round"] == number]


def test_a_wrong_filter_is_refused_and_a_league_with_no_matches_lists_none(season, organiser):
    for query, fault in {
        "outcome=win": ("needs_entry", "/outcome"),
        "ruling=maybe": ("invalid_choice", "/ruling"),
        f"entry={2**70}": ("max_value", "/entry"),
        "a__sheet=x": ("unknown_key", "/a__sheet"),
    }.items():
        assert faults(organiser.get(f"{season.path}matches/?{query}", 400)) == [fault]
    assert organiser.get(f"{season.path}matches/?stage=3", 404)["code"] == "no_such_stage"
    assert organiser.all(f"{season.path}matches/?stage=2") == []


def test_the_other_lists_filter_by_what_they_show(season, organiser, owner):
    entry = season.enter(owner, sheet("Elm"))["id"]
    season.rule("disqualify", entry="B", penalty="strike")
    Season(organiser, "other", visibility="private")
    last, cut = season.trail()[-1]["number"], season.lineup()["B"]["entry"]
    for path, key, expected in [
        ("leagues/?visibility=private", "slug", ["other"]),
        ("leagues/?state=finished&cancelled=false&name=CU", "slug", ["cup"]),
        (f"{season.path}entries/?guest=false", "name", ["Elm"]),
        (f"{season.path}entries/?player=b&withdrawn=0", "name", ["B"]),
        (f"{season.path}audit/?entry={entry}&stage=2", "action", ["sheet.submitted"]),
        (f"{season.path}audit/?entry={cut}&action=ruling", "action", ["ruling.made"]),
        (f"{season.path}audit/?actor={owner.player.opaque_id}&action=entry", "action", ["entry.created"]),
        (f"{season.path}audit/?from_number={last}", "number", [last]),
        (f"{season.path}stages/1/standings/?disqualified=true&group=1", "name", ["B"]),
        (f"{season.path}stages/1/rulings/?kind=disqualify&made_by=organiser", "number", [1]),
        (f"{season.path}stages/1/rulings/?kind=undo", "number", []),
    ]:
        assert [row[key] for row in organiser.all(path)] == expected, path


def results_of(season):
    match = season.rows("matches")[0]["id"]
    row = season.rows("standings")[0]["entry"]
    in_stage = ["standings", f"standings/{row}", "matches", "byes", "statistics"]
    return [
        *(f"{season.path}stages/1/{what}/" for what in in_stage),
        *(f"{season.path}{what}/" for what in ("standings", "matches")),
        *(f"matches/{match}/", f"matches/{match}/log/"),
    ]


def test_finished_results_keep_their_etags_until_something_changes_them(organiser, owner, stranger):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Elm"))
    assert "ETag" not in fetch(stranger, f"{season.path}stages/1/standings/")
    paths = results_of(season.play(*ladder("ABC")))
    Stage.objects.update(statistics=None)
    for change in [
        lambda: rate_stage(Stage.objects.first().pk),
        lambda: season.rule("disqualify", entry="A", penalty="strike"),
        lambda: season.submit(owner, entry, sheet("Oak")),
        lambda: owner.post("me/delete/", {"password": PASSWORD}),
    ]:
        tags = {path: fetch(stranger, path)["ETag"] for path in paths}
        assert {fetch(stranger, path, if_none_match=tags[path]).status_code for path in paths} == {304}
        change()
        assert {fetch(stranger, path, if_none_match=tags[path]).status_code for path in paths} == {200}


def test_an_etag_spares_the_replay_but_opens_no_private_league(season, stranger, monkeypatch):
    paths = results_of(season)
    tag = fetch(stranger, paths[-1])["ETag"]
    monkeypatch.delattr("engine.duel.game.DuelGame.replay")
    assert fetch(stranger, paths[-1], if_none_match=tag).status_code == 304
    season.organiser.patch(season.path, {"visibility": "private"})
    assert {fetch(stranger, path, if_none_match="*").status_code for path in paths} == {404}


def test_results_that_are_still_coming_have_no_etag(season, stranger):
    paths = results_of(season)
    Stage.objects.filter(number=1).update(state="playing")
    assert [path for path in paths if "ETag" in fetch(stranger, path)] == [f"{season.path}standings/"]


def test_an_entrys_submissions_show_who_sent_what_and_what_played(organiser, owner, rival, auditor, stranger):
    season = Season(organiser, stages=3, levels="automatic", between_stages="rebuild")
    season.appoint("auditor", "auditor")
    first = season.enter(owner, sheet("Ash", "sonic"))
    second = season.submit(owner, first, sheet("Ash"))
    season.play(sheet("Birch")).play()
    third = season.submit(owner, first, sheet("Ash", "smash"))
    path = f"{season.path}entries/{first['id']}/submissions/"

    mine, theirs = owner.all(f"{path}?limit=2"), auditor.all(path)
    assert [(s["status"], s["stage"], s["submitted_by"], s["token_name"], s["receipt"]) for s in theirs] == [
        ("replaced", 1, "owner", "laptop", first["receipt"]),
        ("played", 1, "owner", "laptop", second["receipt"]),
        ("waiting", 3, "owner", "laptop", third["receipt"]),
    ]
    raised = [{"label": "attack", "submitted": 1, "played": 2}]
    assert theirs[1]["played"] == [
        {"stage": 1, "matchday": 1, "carried_over": False, "stands": True, "levelled": []},
        {"stage": 2, "matchday": 1, "carried_over": True, "stands": True, "levelled": raised},
    ]
    assert [(s["sheet"], s["salt"]) for s in mine] == [
        (r["sheet"], r["salt"]) for r in (first, second, third)
    ]
    assert [(s["sheet"], s["salt"], s["text"]) for s in theirs] == [
        (None, None, None),
        (second["sheet"], second["salt"], None),
        (None, None, None),
    ]
    assert organiser.all(path) == theirs
    rival.get(path, 403)
    stranger.get(path, 401)

    Place.objects.filter(stage__number=1, name="Ash").update(sheet=second["sheet"] | {"hp": 5})
    assert owner.all(path)[1]["played"][0]["levelled"] is None
    organiser.post(f"{season.path}cancel/", {"reason": "Over."})
    assert (auditor.all(path)[2]["status"], auditor.all(path)[2]["sheet"]) == ("unplayed", None)
