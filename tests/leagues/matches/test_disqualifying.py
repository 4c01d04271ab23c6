"""How far a disqualification reaches: the stages to come, the overall table and the champion."""

import random

import pytest
from django.urls import reverse

from leagues.matches.services import ruling
from leagues.matches.services.lock import lock_stage
from leagues.seasons.models import Entry, Stage
from tests.cast import Season, ladder, sheet
from tests.proving import download, finding, found, report, verified

pytestmark = pytest.mark.usefixtures("no_ratings")


def disqualify(season, name, number=1, **keys):
    return season.rule("disqualify", number, entry=name, penalty="forfeit", **keys)


def champions(season):
    return [each["name"] for each in season.organiser.get(season.path)["champions"]]


def overall(season):
    rows = season.organiser.all(f"{season.path}standings/")
    return [(row["rank"], row["name"], row["disqualified"]) for row in rows]


def absences(season, number):
    return [(each["name"], each["reason"]) for each in season.rows("absences", number)]


def assert_proven(season):
    verified(season)
    for stage in Stage.objects.filter(state="finished"):
        assert report(season, stage.number)["findings"] == []


def test_a_disqualified_entry_plays_no_more_and_is_not_champion(organiser):
    season = Season(organiser, stages=3).play(*ladder("ABCD"))
    assert disqualify(season, "A")["ruling"]["details"]["scope"] == "league"
    readiness = season.rows("readiness", 2)[0]
    assert (readiness["name"], readiness["status"], readiness["reason"]) == ("A", "sits_out", "disqualified")
    season.play().play()
    for number in (2, 3):
        assert list(season.lineup(number)) == ["B", "C", "D"]
        assert absences(season, number) == [("A", "disqualified")]
    assert (champions(season), overall(season)[-1]) == (["B"], (4, "A", True))
    assert_proven(season)


def test_a_disqualification_from_one_stage_lets_the_entry_play_on(organiser):
    season = Season(organiser, stages=2, overall="last_stage").play(*ladder("ABC"))
    disqualify(season, "A", scope="stage")
    assert champions(season.play()) == ["A"]
    assert_proven(season)


def test_a_ruling_that_was_recorded_with_no_scope_reaches_only_its_stage(organiser, monkeypatch):
    season = Season(organiser, stages=2, overall="last_stage").play(*ladder("ABC"))
    with monkeypatch.context() as patch:
        entry = season.lineup()["A"]["entry"]
        patch.setattr(ruling, "read_ruling", lambda *_: {"entry": entry, "penalty": "forfeit"})
        disqualify(season, "A")
    disqualify(season, "C")
    assert list(season.play().lineup(2)) == ["B", "A"]
    assert champions(season) == ["A"]
    assert_proven(season)


def test_only_a_disqualification_takes_a_scope_and_only_a_known_one(organiser):
    season = Season(organiser).play(*ladder("AB"))
    assert disqualify(season, "A", scope="season", status=400)["errors"][0]["location"] == "/scope"
    refused = season.rule("overrule", between=["A", "B"], winner="B", scope="stage", status=400)
    assert refused["errors"][0]["code"] == "not_for_kind"


@pytest.mark.parametrize("method", ["sum", "last_stage"])
def test_a_stage_that_had_locked_keeps_its_results_but_the_title_is_lost(organiser, method):
    season = Season(organiser, stages=3, overall=method).play(*ladder("ABC")).play().play()
    disqualify(season, "A")
    assert season.ranks(3) == [(1, "A"), (2, "B"), (3, "C")]
    assert (champions(season), overall(season)) == (["B"], [(1, "B", False), (2, "C", False), (3, "A", True)])
    assert_proven(season)
    season.rule("undo", undoes=1)
    assert champions(season) == ["A"]
    assert_proven(season)


def test_the_next_in_line_takes_its_place_at_a_later_cut(organiser):
    season = Season(organiser, stages=[{}, {}, {"take": 2}]).play(*ladder("ABCD")).play()
    disqualify(season, "A")
    assert list(season.play().lineup(3)) == ["B", "C"]
    assert absences(season, 3) == [("A", "disqualified")]
    assert_proven(season)

    assert season.rule("undo", undoes=1, status=409)["errors"][0]["code"] == "later_stage_locked"
    undone = season.rule("undo", undoes=1, replay_later=True)
    assert [repair["stage"] for repair in undone["repairs"]] == [1, 3]
    assert (list(season.lineup(3)), absences(season, 3), champions(season)) == (["A", "B"], [], ["A"])
    disqualify(season, "A", replay_later=True)
    assert list(season.lineup(3)) == ["B", "C"]
    assert_proven(season)


def test_another_ruling_brings_no_disqualified_entry_through(organiser):
    season = Season(organiser, stages=[{}, {}, {"take": 2}]).play(*ladder("ABCD")).play().play()
    disqualify(season, "C")
    disqualify(season, "B", 2, scope="stage", replay_later=True)
    assert list(season.lineup(3)) == ["A", "D"]
    assert_proven(season)


def test_undoing_lets_the_entry_back_and_into_the_stages_that_it_missed(organiser):
    season = Season(organiser, stages=3).play(*ladder("ABC"))
    disqualify(season, "A")
    season.play().rule("undo", undoes=1, replay_later=True)
    assert season.play().ranks(2) == season.ranks(3) == [(1, "A"), (2, "B"), (3, "C")]
    assert_proven(season)


def test_an_entry_stays_out_until_each_of_its_disqualifications_is_undone(organiser):
    season = Season(organiser, stages=3).play(*ladder("ABC")).play()
    disqualify(season, "A", reason="First.")
    disqualify(season, "A", 2, reason="Second.")
    for number, left in [(1, [(2, "Second.")]), (2, [])]:
        season.rule("undo", number, undoes=1)
        assert list(Entry.objects.disqualified().values_list("disqualified_in", "disqualified_for")) == left
        verified(season)


def test_an_entry_that_had_also_withdrawn_is_not_let_back(organiser):
    season = Season(organiser, stages=2).play(*ladder("ABC"))
    disqualify(season, "A")
    organiser.delete(f"{season.path}entries/{season.lineup()['A']['entry']}/")
    season.play().rule("undo", undoes=1)
    assert (list(season.lineup(2)), absences(season, 2)) == (["B", "C"], [("A", "withdrawn")])


def test_its_sheet_is_refused_with_the_reason_and_one_sealed_before_stays_sealed(organiser, owner):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Own"))
    sealed = season.play(*ladder("AB")).submit(owner, entry, sheet("Own"))
    disqualify(season, "Own", reason="Copied a sheet.")
    [refusal] = season.submit(owner, entry, sheet("Own"), 409)["errors"]
    assert refusal["code"] == "entry_disqualified"
    assert refusal["message"].endswith("from the league: Copied a sheet.")
    assert "Own" not in season.play().lineup(2)
    assert sealed["receipt"] not in str(verified(season).bundle["sheets"])


def test_it_frees_its_room_and_comes_back_only_if_there_is_room(organiser, owner, rival):
    season = Season(organiser, stages=2, capacity=3)
    season.enter(owner, sheet("Own"))
    disqualify(season.play(*ladder("AB")), "Own")
    newcomer = season.enter(rival, sheet("New"))
    assert season.rule("undo", undoes=1, query="?dry_run=1", status=409)["errors"][0]["code"] == "league_full"
    rival.delete(f"{season.path}entries/{newcomer['id']}/")
    again = season.enter(owner, sheet("Again"))
    assert "has entered again" in season.rule("undo", undoes=1, status=409)["errors"][0]["message"]
    owner.delete(f"{season.path}entries/{again['id']}/")
    season.rule("undo", undoes=1)
    assert "Own" in season.play().lineup(2)


def test_a_ruling_that_a_lock_overtakes_is_refused_whole(organiser, monkeypatch):
    season, plan = Season(organiser, stages=2).play(*ladder("ABC")), ruling._work_out

    def overtaken(*given):
        repairs = plan(*given)
        lock_stage(stage=Stage.objects.get(number=2), actor=organiser.actor)
        return repairs

    monkeypatch.setattr(ruling, "_work_out", overtaken)
    assert disqualify(season, "A", status=409)["errors"][0]["code"] == "league_moved"
    assert (season.rows("rulings"), Entry.objects.disqualified().count()) == ([], 0)


@pytest.mark.parametrize(("name", "stage"), [("A", None), ("B", 1)])
def test_a_disqualification_made_or_lifted_with_no_ruling_is_found(organiser, name, stage):
    season = Season(organiser, stages=2).play(*ladder("ABC"))
    disqualify(season, "A")
    Entry.objects.filter(name=name).update(disqualified_in=stage)
    assert finding(download(season)).code == "entries"
    assert f"({name}), disqualified" in found(season)["entry_differs"]["message"]


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_disqualifications_verifies_and_undoing_them_all_leaves_no_trace(organiser, seed):
    luck = random.Random(seed)
    stages = [{}, *(luck.choice([{}, {"format": "swiss"}, {"take": 6 - n}]) for n in (1, 2))]
    stages.append({"format": "single_elimination", "take": 3})
    season = Season(organiser, stages=stages, levels="off")
    season.enter_guests(*ladder("ABCDEFG"))
    made = []
    for locked in range(1, 5):
        out = set(Entry.objects.disqualified().values_list("name", flat=True))
        assert out.isdisjoint(season.play().lineup(locked))
        number = luck.randint(1, locked)
        names = [row["name"] for row in season.rows("standings", number) if not row["disqualified"]]
        if len(made) < 2 and luck.random() < 0.7:
            reply = disqualify(season, luck.choice(names[:3]), number, replay_later=True)
            made.append((number, reply["ruling"]["number"]))
    assert not Entry.objects.disqualified().filter(name__in=champions(season))
    for number, undoes in luck.sample(made, len(made)):
        season.rule("undo", number, undoes=undoes, replay_later=True)
    assert_proven(season)
    untouched = Season(organiser, "other", stages, levels="off").play(*ladder("ABCDEFG")).play().play().play()
    for number in range(1, 5):
        assert season.lineup(number).keys() == untouched.lineup(number).keys()
    assert champions(season) == ["A"]


def test_a_preview_shows_the_overall_table_and_the_champion_that_the_ruling_gives(organiser):
    season = Season(organiser, stages=[{}, {}, {"take": 2}]).play(*ladder("ABCD")).play().play()
    preview = disqualify(season, "A", query="?dry_run=1", status=200)
    assert [each["name"] for each in preview["champions_before"] + preview["champions"]] == ["A", "B"]
    assert (preview["stays_in"], champions(season)) == ([2, 3], ["A"])
    disqualify(season, "A")
    assert [row.pop("rank_before") for row in preview["overall"]] == [2, 3, 4, 1]
    assert preview["overall"] == organiser.all(f"{season.path}standings/")
    assert preview["champions"] == organiser.get(season.path)["champions"]

    preview = disqualify(season, "B", 2, query="?dry_run=1", status=200)
    disqualify(season, "B", 2, replay_later=True)
    assert (preview["stays_in"], [each["name"] for each in preview["champions"]]) == ([], champions(season))
    assert [row["name"] for row in preview["overall"]] == [name for _rank, name, _out in overall(season)]


def test_its_owner_and_the_public_are_told_why_it_is_out(organiser, owner, client):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Own"))["id"]
    disqualify(season.play(*ladder("AB")), "Own", reason="Copied a sheet.")
    [listed] = organiser.all(f"{season.path}entries/?disqualified=true")
    assert (listed["id"], listed["disqualified_in"], listed["disqualified_for"]) == (
        entry,
        1,
        "Copied a sheet.",
    )
    assert "Copied a sheet." in client.get(reverse("entry", args=["cup", entry])).text
    client.force_login(owner.player)
    for name in ("my-entry", "entry-outlook", "replace-sheet"):
        page = client.get(reverse(name, args=["cup", entry])).text
        assert "from the league: Copied a sheet." in page
        assert "Replace the sheet</a>" not in page


def test_the_winner_of_a_bracket_is_not_called_champion_once_it_is_out_of_the_league(organiser, client):
    season = Season(organiser, stages=[{}, {"format": "single_elimination"}]).play(*ladder("ABCD")).play()
    paths = ("/leagues/cup/stages/2/", "/leagues/cup/stages/2/bracket/")
    assert all("Champion" in client.get(path).text for path in paths)
    disqualify(season, "A")
    assert not any("Champion" in client.get(path).text for path in paths)
    assert "Disqualified from the league" in client.get(paths[0]).text
    assert season.rows("standings", 2)[0]["disqualified_in"] == 1
