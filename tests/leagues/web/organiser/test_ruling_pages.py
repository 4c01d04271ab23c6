import pytest

from engine.duel.game import DuelGame
from tests.cast import Season, ladder, offer, sheet

NEW, PREVIEW, APPLY = "stages/1/rulings/new/", "Preview the changes", "Apply the ruling"


@pytest.fixture
def season(organiser):
    return Season(organiser, stages=[{}, {"take": 2}]).play(*ladder("ABC"))


def test_a_disqualification_is_previewed_then_applied_then_undone(clerk, season):
    before = season.ranks()
    clerk.console(f"{NEW}?entry={season.lineup()['A']['entry']}").press(PREVIEW, reason="Late.")
    assert clerk.rows("tbody tr")[0] == "B No. 2 , 3 pts ▲ No. 1 , 6 pts"
    assert season.rows("rulings") == []
    clerk.press(APPLY)
    assert season.ranks() == [(1, "B"), (2, "C"), (3, "A")]
    clerk.follow("Undo this ruling").press(PREVIEW, reason="Not late.").press(APPLY)
    assert season.ranks() == before


@pytest.mark.parametrize("linked", [True, False])
def test_a_match_is_overruled_from_its_link_or_by_names(clerk, season, linked):
    for index, choice in enumerate(["b", "draw"]):
        match = season.rows("matches")[index]
        names = {} if linked else {"a": match["a"], "b": match["b"]}
        clerk.console(f"{NEW}?match={match['id']}" if linked else f"{NEW}?kind=overrule")
        clerk.press(PREVIEW, winner=choice, reason="Agreed.", **names).press(APPLY)
        assert season.rows("matches")[index]["winner"] == match.get(choice)
    assert [ruling["kind"] for ruling in season.rows("rulings")] == ["overrule"] * 2


def test_a_link_to_no_match_of_the_stage_is_not_found(clerk, season):
    for match in ("1", "x", "9" * 5000):
        assert clerk.client.get(f"/leagues/cup/console/{NEW}", {"match": match}).status_code == 404


def test_a_tie_is_offered_ready_to_reorder(clerk, organiser):
    season = Season(organiser).play(sheet("A"), sheet("B"), sheet("C", hp=5))
    assert clerk.console(NEW).follow("Break a tie").value("entries") == "A\nB"
    assert clerk.rows(".facts > *") == ["No. 1", "A, B"]
    assert "everyone in the tie" in clerk.press(PREVIEW, entries="A", reason="A coin.").error("entries")
    clerk.press(PREVIEW, entries="B\r\nA").press(APPLY)
    assert season.ranks() == [(1, "B"), (2, "A"), (3, "C")]
    assert "no unbroken tie" in clerk.console(f"{NEW}?kind=break_tie").text


def test_a_tie_for_the_last_place_leads_to_its_ruling(clerk, organiser):
    season = Season(organiser, stages=[{}, {"take": 2}])
    season.play(sheet("A", hp=30), sheet("B"), sheet("C"))
    assert clerk.console().follow("Break a tie").value("entries") == "B\nC"
    season.lock(2)
    assert "were level" in clerk.console().text
    assert "Break a tie" not in clerk.console().text


def test_a_stage_is_replayed_only_under_newer_rules(clerk, season, monkeypatch):
    assert "Play the stage again" not in clerk.console(f"{NEW}?kind=replay").text
    offer(monkeypatch, DuelGame(), DuelGame(version=2))
    assert "Played again in full" in clerk.open(clerk.path).press(PREVIEW, reason="A fix.").text
    clerk.press(APPLY)
    assert season.stage()["rules_version"] == 2


def test_a_later_stage_is_replayed_only_with_consent(clerk, season):
    season.play()
    clerk.console(NEW).press(PREVIEW, entry="A", reason="Late.").press(APPLY)
    assert season.rows("rulings") == []
    clerk.press(PREVIEW).press(APPLY, replay_later="on")
    assert list(season.lineup(2)) == ["B", "C"]


def test_a_preview_that_another_ruling_has_outdated_is_shown_afresh(clerk, season):
    clerk.console(NEW).press(PREVIEW, entry="A", reason="Late.")
    season.rule("disqualify", entry="C", penalty="strike")
    assert "Another ruling was made" in clerk.press(APPLY).text
    assert len(season.rows("rulings")) == 1
    clerk.press(APPLY)
    assert len(season.rows("rulings")) == 2


def test_the_preview_shows_the_overall_table_and_the_champion(clerk, organiser):
    season = Season(organiser, stages=2).play(*ladder("ABC")).play()
    clerk.console(NEW).press(PREVIEW, entry="A", reason="Late.")
    assert clerk.rows("form .notice") == [
        "★ Champion: B Before the ruling: A",
        "Stage 2 has locked with this entry in it, and keeps its results. "
        "To void its matches there, disqualify it in that stage too.",
    ]
    assert clerk.rows("#overall tbody tr") == [
        "B No. 2 , 6 pts ▲ No. 1 , 9 pts",
        "C No. 3 , 0 pts ▲ No. 2 , 3 pts",
        "A No. 1 , 12 pts ▼ No. 3 , 6 pts Disqualified",
    ]
    assert organiser.get(season.path)["champions"][0]["name"] == "A"


@pytest.mark.parametrize(("scope", "plays"), [({}, False), ({"scope": "stage"}, True)])
def test_the_form_disqualifies_from_the_league_unless_told_otherwise(clerk, organiser, scope, plays):
    season = Season(organiser, stages=2).play(*ladder("ABC"))
    clerk.console(NEW).press(PREVIEW, entry="A", reason="Late.", **scope).press(APPLY)
    assert ("It is out of the league." in clerk.text) is not plays
    assert ("disqualified 1" in " ".join(clerk.console("stages/2/lock/").rows(".tallies div"))) is not plays
    assert "Would sit out 0" in clerk.rows(".tallies div")
    assert ("A" in season.play().lineup(2)) is plays


def test_a_preview_that_a_lock_has_overtaken_is_shown_again(clerk, organiser):
    season = Season(organiser, stages=2).play(*ladder("ABC"))
    clerk.console(NEW).press(PREVIEW, entry="A", reason="Late.")
    season.play()
    assert "or the league has changed" in clerk.press(APPLY).text
    assert "Stage 2 has locked with this entry in it" in clerk.text
    assert season.rows("rulings") == []
    clerk.press(APPLY)
    assert len(season.rows("rulings")) == 1


def test_a_long_ruling_is_previewed_and_applied_by_jobs(clerk, season, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.ruling_jobs.WORK_IN_A_REQUEST", 0)
    clerk.console(f"{NEW}?entry={season.lineup()['A']['entry']}").press(PREVIEW, reason="Late.")
    assert "The preview is being worked out" in clerk.text
    assert clerk.open(clerk.path).rows("tbody tr")[0] == "B No. 2 , 3 pts ▲ No. 1 , 6 pts"
    assert season.rows("rulings") == []
    clerk.console("stages/1/rulings/").follow("The last long preview").press(APPLY)
    assert "The ruling is made" in clerk.open(clerk.path).text
    assert season.ranks() == [(1, "B"), (2, "C"), (3, "A")]


def test_a_long_preview_that_has_grown_stale_is_shown_afresh(clerk, season, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.ruling_jobs.WORK_IN_A_REQUEST", 0)
    clerk.console(f"{NEW}?entry={season.lineup()['A']['entry']}").press(PREVIEW, reason="Late.")
    clerk.open(clerk.path)
    season.rule("overrule", status=202, between=["B", "C"], winner="C")
    assert "Check this new one" in clerk.press(APPLY).open(clerk.path).text
    assert len(season.rows("rulings")) == 1


def test_a_long_ruling_is_cancelled(clerk, season, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.ruling_jobs.WORK_IN_A_REQUEST", 0)
    monkeypatch.setattr("leagues.jobs.broker._send", lambda _task, _ids: None)
    clerk.console(f"{NEW}?entry={season.lineup()['A']['entry']}").press(PREVIEW, reason="Late.")
    assert "It was cancelled" in clerk.press("Cancel it").text
