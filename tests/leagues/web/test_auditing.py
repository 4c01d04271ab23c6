import re
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import leagues
from engine.games import get_game
from engine.stages import PLAN_KEYS, Reason
from leagues.accounts.administering import SETTINGS as ACCOUNT_SETTINGS
from leagues.audit.services import record
from leagues.matches.models import Match, Ruling
from leagues.matches.selectors import searching
from leagues.players.actors import OPERATOR
from leagues.proof.models import Reverification
from leagues.proof.services import REVERIFYING, start_reverification
from leagues.seasons.models import Entry, League, Stage, Standing
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_COLUMNS
from leagues.web.audit import action_sentences, reverifications, views
from leagues.web.audit.forms import MatchFilter
from leagues.web.audit.trail_rows import label_of
from leagues.web.templatetags.auditing import REVERIFICATION_STATES
from leagues.webhooks.services import _OPEN_SETTINGS
from tests.api.world import HOOK
from tests.cast import Person, Season, ladder, sheet, workers_running
from tests.leagues.web.reading import soup, texts

pytestmark = pytest.mark.usefixtures("unrated")

AUDIT = "/leagues/cup/audit/"


@pytest.fixture
def season(organiser, owner):
    season = Season(organiser, stages=2, rules={"budget": 20})
    first, *rest = ladder(["Ash", "Birch", "Cedar", "Date"])
    season.entry = season.enter(owner, first)
    return season.play(*rest)


def test_every_action_in_the_source_has_a_sentence():
    source = "".join(
        path.read_text()
        for path in Path(leagues.__file__).parent.rglob("*.py")
        if "web" not in path.relative_to(Path(leagues.__file__).parent).parts
    )
    calls = re.findall(
        r'\b(?:record|note_in_trails)\((?:[^()]|\([^()]*\))*|\("[a-z._]+", (?:each|\{)', source
    )
    actions = {action for call in calls for action in re.findall(r'"([a-z]+\.[a-z_]+)"', call)}
    assert actions == set(action_sentences.ACTIONS)
    assert {action.partition(".")[0] for action in actions} == set(action_sentences.KINDS)


def test_every_setting_ruling_state_and_filter_has_its_words():
    changed = {*LEAGUE_SETTINGS, *STAGE_COLUMNS, *PLAN_KEYS, *_OPEN_SETTINGS, *ACCOUNT_SETTINGS}
    never_recorded, told_by_parts = {"match_quota", "is_staff", "approved"}, {"plan_settings"}
    games_own = get_game("flipflop").display.level_up.settings().keys()
    assert all(label_of(name) for name in changed - never_recorded - told_by_parts - games_own)
    assert {kind.partition(".")[0] for kind in action_sentences.RULINGS} == set(Ruling.Kind.values)
    assert (set(REVERIFICATION_STATES), list(reverifications.STEPS)) == (
        set(Reverification.Outcome.values),
        ["trail", "results"],
    )
    for key, words in (("outcome", searching.OUTCOMES), ("ruling", searching.RULINGS)):
        assert {word for word, _label in MatchFilter.base_fields[key].choices} == {"", *words}


def test_a_busy_trail_reads_as_sentences_with_old_and_new_values(client, season, organiser, owner, auditor):
    Person("outsider")
    organiser.patch(season.path, {"name": "<zz>", "capacity": 9, "reason": "100% <zz>"})
    organiser.patch(f"{season.path}stages/2/", {"deadline": "2099-01-31 19:00"})
    season.appoint("auditor", "auditor")
    invitation = organiser.post(f"{season.path}invitations/", {"username": "outsider"})
    organiser.delete(f"{season.path}invitations/{invitation['id']}/")
    hook = f"{season.path}webhooks/{organiser.post(f'{season.path}webhooks/', HOOK)['id']}/"
    organiser.patch(hook, {"active": False})
    organiser.delete(hook)
    season.rule("overrule", between=["Ash", "Birch"], winner="Birch")
    season.rule("overrule", between=["Ash", "Cedar"], winner=None)
    season.rule("disqualify", entry="Date", penalty="strike")
    season.rule("undo", undoes=3)
    auditor.post(f"{season.path}stages/1/reverifications/")
    owner.delete(f"{season.path}entries/{season.entry['id']}/")
    page, overruled = (
        soup(client.get(AUDIT)),
        Match.objects.get(verdict__winner__name="Birch", verdict__reason=Reason.OVERRULED),
    )
    assert set(texts(page, ".trail p")) >= {
        "organiser created the league.",
        "auditor took up a role.",
        "owner sealed a sheet of Ash for Stage 1.",
        "organiser locked Stage 1. Entrants: 4. Sitting out: 0.",
        "Reason given: 100% <zz>",
        f"{overruled.a} against {overruled.b} counts as a win for Birch.",
        "Date is disqualified, and its matches count for nobody.",
        "Ruling 3 is undone.",
        "owner withdrew Ash.",
    }
    rows = [texts(row, "th, td") for row in page.select(".trail-changes tbody tr")]
    for row in (["Name", "Cup", "<zz>"], ["Role", "(none)", "Auditor"], ["Switched on", "Yes", "No"]):
        assert row in rows
    assert ["Deadline", "(none)", "2099-01-31 19:00 UTC"] in rows
    assert not page.find("zz")
    assert not re.search("outsider|damaged", page.text)
    assert organiser.get(f"{season.path}head/")["signature"] in page.find(id="head").text


def test_changed_settings_read_as_words_and_not_as_codes(client, organiser):
    season = Season(organiser, stages=2, rules={"budget": 20})
    rules = {"banned": ["stun", "trap"], "skills": {"attack": {"1": {"power": 2}}}}
    organiser.patch(season.path, {"rules": rules, "levels": "off", "overall": "sum"})
    plan = {"format": "swiss", "points": [2, 1, 0], "criteria": ["wins"], "deadline": "36 hours"}
    organiser.patch(f"{season.path}stages/2/", plan)
    hook = organiser.post(f"{season.path}webhooks/", HOOK | {"events": ["stage.opened"]})
    organiser.patch(f"{season.path}webhooks/{hook['id']}/", {"events": ["stage.locked"], "style": "discord"})
    rows = {tuple(texts(row, "th, td")) for row in soup(client.get(AUDIT)).select(".trail-changes tbody tr")}
    assert rows == {
        ("House rules: banned", "(default)", "trap, stun"),
        ("House rules: skills › attack › 1 › power", "(default)", "2"),
        ("Skill levels", "Chosen by each player", "Always Lv1"),
        ("Overall table", "As suits the formats", "The sum of all stages"),
        ("Format", "(default)", "Swiss"),
        ("Points for a win, a draw and a loss", "(default)", "2 / 1 / 0"),
        ("Ranked by", "(default)", "Wins"),
        ("Time for sheets", "(none)", "36 hours"),
        ("Send when", "A stage or a matchday opens", "A stage or a matchday locks"),
        ("Send as", "Signed JSON", "A Discord message"),
    }


def test_a_damaged_record_leaves_the_rest_readable(client, season):
    record(League.objects.get().trail_id, OPERATOR, "stage.opened", stage=99)
    newest, before, *_rest = texts(soup(client.get(AUDIT)), ".trail-sentence")
    assert ("damaged" in newest, before) == (True, "Stage 2 opened.")


def test_the_trails_filters_find_what_the_apis_do(client, season, organiser, owner):
    for query in (
        "action=entry",
        f"entry={season.entry['id']}",
        "stage=2",
        f"actor={owner.player.opaque_id}",
    ):
        numbers = [str(each["number"]) for each in organiser.all(f"{season.path}audit/?{query}")]
        assert texts(soup(client.get(f"{AUDIT}?{query}")), ".trail-number") == numbers[::-1] != []


def test_the_search_finds_what_the_api_does_page_by_page(client, season, organiser, monkeypatch):
    monkeypatch.setattr(views, "MATCHES_ON_A_PAGE", 2)
    season.rule("overrule", between=["Ash", "Birch"], winner="Birch")
    season.lock(2)
    entry = f"entry={season.entry['id']}"
    for query in ("", "stage=2", "round=2", entry, f"{entry}&outcome=win", f"ruling={Reason.OVERRULED}"):
        found, onward = [], f"?{query}"
        while onward:
            page = soup(client.get(f"{AUDIT}matches/{onward}"))
            found += [link["href"] for link in page.select(".found a")]
            onward = (page.select_one("[rel=next]") or {}).get("href")
        assert (
            found == [f"/matches/{m['id']}/" for m in organiser.all(f"{season.path}matches/?{query}")] != []
        )


def test_a_bad_filter_is_named_and_finds_nothing(client, season):
    for query in ("matches/?outcome=win", "matches/?round=0", "matches/?after=x", "?stage=9", "?actor=x"):
        page = soup(client.get(AUDIT + query))
        assert page.select(".errorlist, main [role=alert]")
        assert not page.select(".found, .trail")


def test_more_rows_cost_no_more_queries(client, season):
    def queries():
        with CaptureQueriesContext(connection) as made:
            for path in ("", "matches/"):
                client.get(AUDIT + path)
        return len(made)

    before = queries()
    season.play(sheet("Elm"), sheet("Fir"))
    assert queries() == before


def test_a_report_updates_itself_until_it_ends(client, season, organiser):
    client.force_login(organiser.player)
    check = start_reverification(stage=Stage.objects.first(), actor=organiser.actor)
    path = f"{AUDIT}stages/1/reverifications/{check.pk}/"
    assert soup(client.get(path)).find(id="report")["hx-get"] == path
    assert "still running" in client.post(f"{AUDIT}reverifications/", {"stage": 1}).text
    with workers_running():
        REVERIFYING.run(check.pk)
    report = soup(client.get(path)).find(id="report")
    assert not report.has_attr("hx-get")
    assert "Everything agrees" in report.text
    assert "6 of 6" in report.text


def test_a_report_names_a_changed_result(client, season, organiser):
    client.force_login(organiser.player)
    match = Match.objects.first()
    Match.objects.filter(pk=match.pk).update(length=match.length + 1)
    assert "A seed draws a sample" in client.post(f"{AUDIT}reverifications/", {"stage": 1, "seed": 1}).text
    with workers_running():
        path = client.post(f"{AUDIT}reverifications/", {"stage": 1}).url
    assert f"{match.a.name} v {match.b.name} is stored as" in client.get(path).text
    assert "Differences found" in client.get(f"{AUDIT}reverifications/").text


def test_staff_see_what_became_of_each_submission_but_only_the_sheet_that_played(
    client, season, organiser, owner
):
    for _twice in range(2):
        season.submit(owner, season.entry, ladder(["Ash", "", "", ""])[0])
    for person, entries, sheets in ((organiser, 4, 1), (owner, 1, 6)):
        client.force_login(person.player)
        links = soup(client.get(f"{AUDIT}submissions/")).select(".cards li > a")
        page = soup(client.get(links[0]["href"]))
        assert texts(page, "h3 .tag") == ["Waiting for the lock", "Replaced by a later one", "✓ It played"]
        assert (len(links), len(page.select("details pre"))) == (entries, sheets)


def test_an_entrys_submissions_are_found_by_its_players_name(client, season, organiser):
    client.force_login(organiser.player)
    assert texts(soup(client.get(f"{AUDIT}submissions/?q=OWN")), ".cards li > a") == ["Ash"]


def test_a_private_leagues_bundle_downloads_with_a_session(client, organiser):
    Season(organiser, visibility="private")
    client.force_login(organiser.player)
    page = soup(client.get(f"{AUDIT}bundle/"))
    key = page.find(id="command").text.split()[-1]
    assert key.encode() in client.get(page.select_one("a.primary")["href"]).getvalue()


def test_moving_a_missed_deadline_is_no_damage(client, organiser):
    season = Season(organiser)
    Stage.objects.update(hold=Stage.Hold.DEADLINE_MISSED)
    organiser.patch(f"{season.path}stages/1/", {"deadline": "2099-01-31 19:00"})
    rows = [texts(row, "th, td") for row in soup(client.get(AUDIT)).select(".trail-changes tbody tr")]
    assert rows == [
        ["Deadline", "(none)", "2099-01-31 19:00 UTC"],
        ["Why it waits", Stage.Hold.DEADLINE_MISSED.label, "(none)"],
    ]


def test_only_a_stranger_is_told_to_sign_in_for_submissions(client, season, rival):
    path = f"{AUDIT}submissions/"
    assert "Sign in" in soup(client.get(path)).main.text
    client.force_login(rival.player)
    page = soup(client.get(path)).main
    assert ("Sign in" in page.text, "You have no entry" in page.text) == (False, True)
    assert texts(soup(client.get(page.select_one(".empty a")["href"])), ".trail-number")


def test_findings_name_the_entrant_and_the_figure_and_fold_their_json_away(client, season, organiser, rival):
    Standing.objects.filter(place__name="Date").delete()
    Entry.objects.filter(name="Birch").update(owner=rival.player)
    Match.objects.filter(pk=Match.objects.first().pk).update(score_a=77)
    made = organiser.post(f"{season.path}stages/1/reverifications/", {})
    client.force_login(organiser.player)
    page = soup(client.get(f"{AUDIT}stages/1/reverifications/{made['id']}/")).main
    for folded in page.select("details:not([open])"):
        folded.decompose()
    assert "{" not in page.text
    assert "(Date): replaying the trail gives this row, but it is not stored." in page.text
    assert "The owner of Birch is not" in page.text
    assert re.search(r"\w+ v \w+ is stored as 77 : \d+ at turn \d+, but the referee gives", page.text)
