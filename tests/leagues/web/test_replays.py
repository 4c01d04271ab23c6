import pytest
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse

from engine.duel import matches
from engine.duel.display import viewer
from engine.games import get_game
from leagues.matches.models import Match
from leagues.web.public import replays
from tests.cast import Season, sheet
from tests.leagues.web.reading import soup

pytestmark = pytest.mark.usefixtures("unrated")


def visible(page, selector):
    return [" ".join(each.text.split()) for each in page.select(f"{selector}:not([hidden])")]


def links(page):
    return {link["href"] for link in page("a")}


@pytest.fixture
def season(organiser):
    return Season(organiser).play(sheet("Ash"), sheet("Birch", "smash"), sheet("Cedar", "sonic"))


def path_of(season, *names):
    match = next(each for each in season.rows("matches") if {each["a"], each["b"]} == set(names))
    return f"/matches/{match['id']}/"


def test_the_page_has_the_apis_whole_log_with_each_rule(client, season):
    path = path_of(season, "Ash", "Birch")
    events = season.organiser.get(f"{path[1:]}log/")["events"]
    page = soup(client.get(path))
    assert [
        (line.summary.contents[0].strip(), line.a["href"]) for line in page.select("[data-log] details")
    ] == [(event["text"], f"/leagues/cup/rules/?stage=1#{event['rule']['id']}") for event in events]
    assert "Replay checked" in page.text


def test_our_rulings_are_marked_in_the_log(client, db):
    page = soup(client.get("/tutorial/"))
    game = get_game("flipflop")
    lesson = game.display.viewer.lesson()
    ours = [event["rule"]["ruling"] for event in game.replay(lesson.a, lesson.b, lesson.rules).events]
    assert [bool(line.select(".tag")) for line in page.select("[data-log] summary")] == ours
    assert any(ours)


def test_a_name_is_only_text_in_the_log(client, organiser):
    season = Season(organiser)
    season.enter(organiser, sheet("<i>Ash</i>"))
    season.play(sheet("Birch", "smash"))
    page = soup(client.get(path_of(season, "<i>Ash</i>", "Birch")))
    assert (visible(page, "[data-log] summary")[0], page.select("[data-log] i")) == (
        "<i>Ash</i> fires attack.",
        [],
    )


def test_a_replay_that_disagrees_with_its_row_says_so(client, season):
    path = path_of(season, "Ash", "Birch")
    Match.objects.update(length=99)
    text = soup(client.get(path)).text
    assert "disagrees with the stored result" in text
    assert "Replay checked" not in text


def test_a_link_to_a_turn_needs_no_script(client, db):
    page = soup(client.get("/tutorial/?turn=5"))
    assert visible(page, ".duel-hp b") == ["10", "24"]
    assert visible(page, ".duel-tokens li") == ["Additional waits for Attack", "stun mark"]
    assert page.select_one("[data-log] [aria-current] a")["href"] == "?turn=5"
    assert [button["value"] for button in page.select(".player-controls [name=turn]")] == [
        "0",
        "4",
        "6",
        "18",
    ]


@pytest.mark.parametrize("turn", ["19", "-1", "five", "9" * 5000])
def test_a_turn_that_does_not_exist_is_named_as_the_trouble(client, db, turn):
    page = soup(client.get("/tutorial/", {"turn": turn}))
    assert "this match ends on turn 18" in page.text
    assert visible(page, ".duel-hp b") == ["15", "30"]


def test_only_organisers_are_offered_a_ruling(client, season):
    path = path_of(season, "Ash", "Birch")
    match = Match.objects.get(pk=path.split("/")[2])
    ruling = f"{reverse('new-ruling', args=['cup', 1])}?match={match.pk}"
    public = links(soup(client.get(path)))
    for place in (match.a, match.b):
        assert {
            f"{reverse('workshop')}?place={place.pk}",
            reverse("entry", args=["cup", place.entry_id]),
        } < public
    assert ruling not in public
    client.force_login(season.organiser.player)
    assert ruling in links(soup(client.get(path)))


def test_a_match_shows_the_rulings_in_force_on_it_and_no_others(client, season):
    def verdict(*names):
        return " ".join(visible(soup(client.get(path_of(season, *names))), "#verdict"))

    season.rule("overrule", between=["Ash", "Birch"], winner="Ash", reason="Wrong sheet.")
    assert "An organiser overruled the result." in verdict("Ash", "Birch")
    assert "Wrong sheet." in verdict("Ash", "Birch")
    assert verdict("Ash", "Cedar") == ""
    season.rule("disqualify", entry="Cedar", penalty="forfeit", reason="Late.")
    season.rule("undo", undoes=1)
    assert "Late." in verdict("Ash", "Cedar")
    assert verdict("Ash", "Birch") == ""


def test_a_match_too_long_to_replay_shows_its_start_its_result_and_its_sheets(client, season, monkeypatch):
    monkeypatch.setattr(matches, "REPLAY_ALLOWANCE", 8)
    page = soup(client.get(path_of(season, "Ash", "Birch")))
    assert "too many strikes to show in full, so the replay stops during turn 4." in page.text
    assert [each["data-entry"] for each in page.select("[data-entry]")] == ["0", "1", "2", "3", "4"]
    assert "Winner: Birch" in page.text
    assert "Replay checked" not in page.text
    assert (len(page.select(".sheet-card")), page.select("[role=alert]:not([hidden]), .duel-won")) == (2, [])


def practice(request, **house_rules):
    game = get_game("flipflop")
    rules = game.read_rules(house_rules)
    guard = game.read_sheet(sheet("Ash", "guard"), rules)
    request.user = AnonymousUser()
    return soup(replays.replay_page(request, game, guard, guard, rules))


def test_a_long_match_comes_in_parts_that_hold_every_turn_once(rf):
    first = practice(rf.get("/"), turn_limit=250)
    starts = [button["value"] for button in first.select(".player-log nav button")]
    pages = [practice(rf.get("/", {"turn": start}), turn_limit=250) for start in starts]
    assert starts == ["0", "101", "201"]
    assert [int(each["data-entry"]) for page in pages for each in page.select("[data-entry]")] == [
        *range(251)
    ]


def test_a_turn_too_long_for_a_page_says_what_it_leaves_out(rf, monkeypatch):
    monkeypatch.setattr(viewer, "MOST_EVENTS", 1)
    turn = practice(rf.get("/")).select_one('[data-entry="1"]')
    assert len(turn("details")) == 1
    assert "Lines left out: 3." in turn.text


def test_a_posted_sheet_is_posted_again_to_reach_a_turn(rf):
    page = practice(rf.post("/spar/", {"sheet": "sealed", "turn": "3"}))
    form = page.select_one("#seek")
    assert (form["method"], form["action"]) == ("post", "/spar/#player")
    assert [(field["name"], field["value"]) for field in form("input")] == [("sheet", "sealed")]
    assert page.select_one("[data-log] [aria-current] button")["value"] == "3"
