"""Re-verification: whatever is changed behind the service's back, a report names it."""

import re

import pytest
from django.db import connection, transaction
from django.db.models import F

from engine import digests
from engine.duel import game as duel
from engine.duel.game import DuelGame
from leagues.audit.models import Record
from leagues.matches.models import Match, Ruling, Verdict
from leagues.proof.referee import sample_of
from leagues.seasons.models import (
    Entry,
    League,
    OverallStanding,
    Place,
    Stage,
    Standing,
    Submission,
    UseCount,
)
from tests.cast import Season, faults, ladder, sheet
from tests.proving import found, report, verified

pytestmark = pytest.mark.usefixtures("no_ratings")


@pytest.fixture
def season(organiser):
    return Season(organiser, stages=2, levels="automatic").play(*ladder("ABCD"))


def sql(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def test_an_honest_stage_agrees_and_that_is_in_the_trail(season):
    checked = report(season)
    assert [checked[key] for key in ("state", "checked", "total", "findings")] == ["agrees", 6, 6, []]
    started, finished = season.trail()[-2:]
    assert (started["action"], started["actor"]) == (
        "reverification.started",
        str(season.organiser.player.opaque_id),
    )
    assert (finished["action"], finished["details"]["state"]) == ("reverification.finished", "agrees")


def test_the_referee_finds_a_fault_that_the_fast_path_always_makes(organiser, monkeypatch):
    play, tally = DuelGame.play_pairs, DuelGame.tally
    monkeypatch.setattr(
        DuelGame, "play_pairs", lambda game, s, pairs, *more: play(game, s, pairs[:, ::-1], *more)
    )
    monkeypatch.setattr(DuelGame, "tally", lambda *given: tally(*given)[::-1])
    season = Season(organiser).play(*ladder("ABC"))
    assert verified(season)
    assert found(season).keys() == {"result_differs", "use_count_differs"}


def test_a_changed_champion_or_overall_table_is_named_in_the_readers_language(season):
    season.play()
    League.objects.update(champions=[{"id": Entry.objects.get(name="D").pk, "name": "D"}])
    OverallStanding.objects.filter(position=4).delete()
    checked = report(season)
    wheres = [each["message"].partition(":")[0] for each in checked["findings"]]
    assert wheres == [
        "The overall table, item 4 (D)",
        *(f"The champions, item 1 (A), {k}" for k in ("entry", "name")),
    ]
    season.organiser.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ja"
    again = season.organiser.get(f"{season.path}stages/1/reverifications/{checked['id']}/")
    assert "優勝" in again["findings"][-1]["message"]


def test_in_japanese_a_finding_has_no_english_key_and_a_surplus_row_is_no_json(season):
    top, last = Standing.objects.get(place__name="A"), Standing.objects.get(place__name="D")
    Standing.objects.filter(pk=top.pk).update(row=top.row | {"points": 50})
    UseCount.objects.create(place=last.place, label="zz", matchday=1, firings=1, matches=1)
    season.organiser.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ja"
    findings = found(season)
    assert re.search("順位表, .*勝ち点: ", findings["standing_differs"]["message"])
    surplus = findings["use_count_differs"]
    assert re.search(r"使用回数, .*\(D\): この行は[^{]*$", surplus["message"])
    assert (surplus["where"]["entry"], surplus["stored"]["label"]) == (last.place.entry_id, "zz")


@pytest.mark.parametrize("format_", ["round_robin", "double_elimination"])
def test_honest_stages_agree_after_rulings_and_replays(organiser, format_):
    stages = [{"format": format_}, {"format": "single_elimination", "take": 4}]
    season = Season(organiser, stages=stages, levels="automatic").play(*ladder("ABCDEF")).play()
    assert report(season, 2)["findings"] == []
    season.rule("disqualify", entry="B", penalty="strike", replay_later=True)
    season.rule("disqualify", 2, entry="A", penalty="forfeit")
    assert Stage.objects.get(number=2).before_replay
    reports = [report(season, number) for number in (1, 2)]
    assert [(each["state"], each["findings"]) for each in reports] == [("agrees", [])] * 2
    assert sum(each["checked"] for each in reports) == Match.objects.count()
    UseCount.objects.filter(place__stage__number=2, place__name="C").update(firings=F("firings") + 1000)
    assert found(season, 2).keys() == {"use_count_differs"}


def test_a_changed_result_is_named_with_the_referees(season):
    match = Match.objects.last()
    Match.objects.filter(pk=match.pk).update(score_a=match.score_a + 1)
    fault = found(season)["result_differs"]
    assert (fault["where"], fault["stored"]["hp"][0]) == ({"match": match.pk}, match.score_a + 1)
    assert fault["expected"] == {"hp": [match.score_a, match.score_b], "turns": match.length}
    assert fault["message"].startswith(f"{match} is stored as {match.score_a + 1} : {match.score_b}")


def test_a_sample_is_drawn_by_its_seed_and_the_verifier_covers_the_rest(season):
    assert report(season, sample=100)["total"] == 6
    drawn = report(season, sample=2)
    assert (drawn["state"], drawn["checked"]) == ("agrees", 2)
    assert season.trail()[-2]["details"]["seed"] == drawn["seed"]
    Match.objects.update(score_a=F("score_a") + 1)
    findings = report(season, sample=2, seed=drawn["seed"])["findings"]
    replayed = [each["where"]["match"] for each in findings if each["code"] == "result_differs"]
    assert replayed == [Match.objects.first().pk + serial for serial in sample_of(6, 2, drawn["seed"])]
    assert [each["code"] for each in findings].count("match_differs") == 6


def resend(submission, **changes):
    """Change a submission, and give it the receipt that fits."""
    submission.sheet |= changes
    submission.receipt = digests.receipt(
        league="cup", stage=1, entry=submission.entry_id, salt=submission.salt, sheet=submission.sheet
    )
    submission.save()


def test_a_changed_sheet_is_caught_however_far_the_change_is_covered_up(season):
    place = Place.objects.get(name="A")
    Place.objects.filter(pk=place.pk).update(sheet=place.sheet | {"name": "Z"})  # No result shows this.
    assert {code: each["where"]["entry"] for code, each in found(season).items()} == {
        "sheet_differs": place.entry_id
    }
    Submission.objects.filter(places=place).update(sheet=place.sheet | {"name": "Z"})
    assert "do not give the receipt" in found(season)["sheet_differs"]["message"]
    resend(Submission.objects.get(places=place))
    assert found(season).keys() == {"receipt_differs"}


def test_playing_a_replaced_sheet_is_caught_without_showing_it(organiser, owner):
    season = Season(organiser)
    entry = season.enter(owner, sheet("A", "sonic"))
    season.submit(owner, entry, sheet("A"))
    season.play(sheet("B"))
    Place.objects.filter(name="A").update(submission=Submission.objects.first())
    findings = found(season)
    assert "receipt_differs" in findings
    assert "sonic" not in str(findings)


def test_a_level_that_was_not_earned_is_caught(season):
    season.play()
    place = Place.objects.get(stage__number=2, name="A")
    place.sheet["skills"][0]["level"] = 3
    place.save()
    assert "A, sheet, skills, item 1, level" in found(season, 2)["sheet_differs"]["message"]


TRAIL = Record._meta.db_table
TAMPERINGS = {
    "a raised count": ("use_count_differs", lambda: UseCount.objects.update(firings=F("firings") + 1)),
    "a lowered count": ("use_count_differs", lambda: UseCount.objects.update(matches=F("matches") - 1)),
    "a dropped count": ("use_count_differs", lambda: UseCount.objects.first().delete()),
    "a made-up count": (
        "use_count_differs",
        lambda: Place.objects.first().use_counts.create(label="smash", firings=1, matches=1),
    ),
    "points": (
        "standing_differs",
        lambda: Standing.objects.filter(position=2).update(
            row=Standing.objects.get(position=2).row | {"points": 7}
        ),
    ),
    "a dropped row": ("standing_differs", lambda: Standing.objects.get(position=4).delete()),
    "a verdict": (
        "verdict_differs",
        lambda: Verdict.objects.create(
            match=Match.objects.first(), stage=Stage.objects.first(), counts=True, reason="overruled"
        ),
    ),
    "a disqualification": ("lineup_differs", lambda: Place.objects.update(disqualified=True)),
    "rules": (
        "setting_differs",
        lambda: Stage.objects.filter(number=1).update(rules=Stage.objects.first().rules | {"budget": 11}),
    ),
    "a ruling": (
        "stage_differs",
        lambda: Ruling.objects.create(
            stage=Stage.objects.first(),
            number=1,
            kind="undo",
            details={"undoes": 1},
            made_at="2020-01-01T00:00Z",
        ),
    ),
    "a dropped match": ("match_missing", lambda: Match.objects.filter(pk=Match.objects.last().pk).delete()),
    "a stranger's seat": ("match_unreadable", lambda: Match.objects.update(a_id=10**6)),
    "a garbled sheet": ("match_unreadable", lambda: Place.objects.update(sheet={})),
    "a record": ("trail_differs", lambda: sql(f"UPDATE {TRAIL} SET action = 'x' WHERE number = 2")),
    "a dropped record": ("trail_differs", lambda: sql(f"DELETE FROM {TRAIL} WHERE number = 2")),
    "the head": ("trail_differs", lambda: sql("UPDATE audit_trail SET head = 'x'")),
}


def test_tampering_is_named(season):
    for what, (code, tamper) in TAMPERINGS.items():
        with transaction.atomic():
            tamper()
            assert code in found(season), what
            transaction.set_rollback(True)


def test_a_rehashed_record_breaks_the_chain(season):
    rehashed = digests.link(**Record.objects.get(number=2).content() | {"action": "x"})
    sql(f"UPDATE {TRAIL} SET action = 'x', hash = %s WHERE number = 2", rehashed)
    assert report(season)["findings"][0]["where"] == {"record": 3}


def test_a_report_keeps_the_first_findings_of_each_kind_and_counts_them_all(season, monkeypatch):
    Match.objects.update(score_a=F("score_a") + 1)
    whole = report(season)
    for module in ("leagues.proof.services", "engine.proof.differences"):
        monkeypatch.setattr(f"{module}.KEPT_OF_A_KIND", 1)
    short = report(season)
    assert short["differences"] == len(whole["findings"]) > 6
    assert [each["code"] for each in short["findings"]] == list(
        dict.fromkeys(e["code"] for e in whole["findings"])
    )


def test_a_match_too_long_for_the_referee_is_never_passed_as_checked(season, monkeypatch):
    monkeypatch.setattr(duel, "REFEREE_ALLOWANCE", 1)
    checked = report(season)
    assert (checked["state"], checked["skipped"], checked["differences"]) == ("incomplete", 6, 0)


def test_only_staff_reverify_and_only_a_finished_stage(season, stranger, rival, auditor, superuser):
    path = f"{season.path}stages/1/reverifications/"
    season.appoint("auditor", "auditor")
    ids = [person.post(path, {}, 202)["id"] for person in (auditor, superuser)]
    assert [(each["id"], each["started_by"]) for each in auditor.all(path)] == [
        (ids[1], "superuser"),
        (ids[0], "auditor"),
    ]
    for person, status in ((stranger, 401), (rival, 403)):
        person.post(path, {}, status)
        person.get(path, status)
        person.get(f"{path}{ids[0]}/", status)
    assert (
        auditor.get(f"{season.path}stages/2/reverifications/{ids[0]}/", 404)["code"]
        == "no_such_reverification"
    )
    assert auditor.post(f"{season.path}stages/2/reverifications/", {}, 409)["code"] == "stage_not_finished"
    assert faults(auditor.post(path, {"seed": 1}, 400)) == [("needs_sample", "/seed")]
    assert faults(auditor.post(path, {"sample": 0}, 400)) == [("min_value", "/sample")]


def test_the_admin_shows_a_report_and_cannot_change_it(season, superuser, client):
    UseCount.objects.update(label="<b>x")
    path = f"/admin/proof/reverification/{report(season)['id']}/change/"
    client.force_login(superuser.player)
    assert "what is stored is &quot;&lt;b&gt;x" in client.get(path).content.decode()
    assert client.post(path, {"state": "agrees"}).status_code == 403


@pytest.mark.parametrize("change", [{"name": "B"}, {"group": 2}, {"carried_over": True}], ids=str)
def test_a_changed_place_is_named(season, change):
    Place.objects.filter(name="A").update(**change)
    assert f"lineup, A, {next(iter(change))}:" in found(season)["lineup_differs"]["message"]


def test_a_changed_sender_time_or_owner_is_caught(season, rival):
    first, second, third, _fourth = Submission.objects.order_by("pk")
    Submission.objects.filter(pk=first.pk).update(submitted_by=rival.player)
    Submission.objects.filter(pk=second.pk).update(submitted_at=second.submitted_at.replace(year=2020))
    Entry.objects.filter(pk=third.entry_id).update(owner=rival.player)
    assert [(each["code"], each["where"]["entry"]) for each in report(season)["findings"]] == [
        ("owner_differs", third.entry_id),
        ("submission_differs", first.entry_id),
        ("submission_differs", second.entry_id),
    ]
