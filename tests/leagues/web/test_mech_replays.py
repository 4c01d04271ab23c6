import pytest

from engine.games import get_game
from leagues.matches.models import Match
from tests.cast import Season
from tests.leagues.web.reading import soup
from tests.leagues.web.test_replays import path_of, visible

pytestmark = pytest.mark.usefixtures("db", "unrated")


@pytest.fixture(scope="module")
def replay():
    game = get_game("mech")
    lesson = game.display.viewer.lesson()
    return game.replay(lesson.a, lesson.b, lesson.rules, lesson.seed)


def test_a_page_holds_one_game_with_its_whole_log_and_dice(client, replay):
    first = soup(client.get("/tutorial/?game=mech"))
    for number, button in enumerate(first.select(".field-games button")):
        page = soup(client.get("/tutorial/", {"game": "mech", "turn": button["value"]}))
        events = [event for event in replay.events if event["game"] == number]
        lines = page.select("[data-log] summary")
        assert [line.contents[0].strip() for line in lines] == [event["text"] for event in events]
        assert [[die["class"][1] for die in line.select(".die")] for line in lines] == [
            [f"die-{value}" for value in event.get("dice", [])] for event in events
        ]
        assert len(page.select(".field-card")) == 13
    assert number == 1
    assert "0" * 64 in first.select_one(".player-seed").text


def test_a_link_to_a_round_needs_no_script(client, replay):
    page = soup(client.get("/tutorial/", {"game": "mech", "turn": replay.length}))
    end = replay.events[-2]
    assert visible(page, "[data-points]") == [str(points) for points in end["points"]]
    assert visible(page, ".field-clock b") == [str(end["round"])]
    chests = [visible(page, f".side-{seat} .field-doll .section-1") for seat in "ab"]
    assert [sum(int(text.split()[-1]) for text in side) for side in chests] == end["hp"]


def test_an_unknown_game_has_no_tutorial(client):
    assert client.get("/tutorial/?game=chess").status_code == 404


def test_a_stored_pairing_is_replayed_from_its_seed_and_lists_its_ten_games(client, organiser):
    game = get_game("mech")
    lesson = game.display.viewer.lesson()
    season = Season(organiser, game="mech").play(game.write_sheet(lesson.a), game.write_sheet(lesson.b))
    page = soup(client.get(path_of(season, "Anvil", "Wasps")))
    match = Match.objects.get()
    assert "Replay checked" in page.text
    assert match.seed in page.select_one(".player-seed").text
    assert len(page.select(".field-results li")) == 10
    assert [len(page.select(f".field-results .side-{seat}")) for seat in "ab"] == [
        match.score_a,
        match.score_b,
    ]
