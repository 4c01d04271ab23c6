"""What is shown of the largest sheets, and of their matches, stays within its limits."""

from engine.duel import read_rules, read_sheet, timetable
from engine.duel.display import level_up, viewer
from engine.duel.log import ENCHANTMENTS_PER_EVENT, DuelLog
from engine.games import get_game
from engine.logs import MOST_IN_A_REPLY
from engine.values import Growth
from tests import heavy

RULES = read_rules(heavy.DUEL_RULES)


def pair(strain):
    return [read_sheet(each, RULES) for each in heavy.duellists()[strain]]


def size(events):
    return sum(1 + len(event.get("enchantments", ())) // ENCHANTMENTS_PER_EVENT for event in events)


def test_piles_of_enchantments_count_towards_a_part_and_a_page():
    log = DuelLog(*pair("piles"), RULES)
    assert log.is_complete
    assert log.whole() is None
    middle = log.part(log.parts // 2)
    assert len(middle) < 100
    assert MOST_IN_A_REPLY / 2 < size(middle) <= MOST_IN_A_REPLY
    film = viewer.film(*pair("piles"), RULES)
    page = film.page(next(turns for turns in film.pages if 100 in turns))
    assert size(page.events) <= viewer.MOST_EVENTS
    assert len(page.events) + page.left_out == sum(event.turn == 100 for event in log.events)


def test_the_level_up_screen_looks_fewer_turns_ahead_for_the_largest_sheets():
    def turns(sheet):
        return level_up.options(sheet, RULES, get_game("flipflop").usage(sheet, [], Growth())[:1])["turns"]

    assert (turns(pair("events")[0]), turns(pair("firings")[0])) == (level_up.TURNS, 6)


def test_builds_are_run_to_the_end_only_if_they_start_alike(monkeypatch):
    def build(name, **groups):
        return get_game("flipflop").build_of(read_sheet(heavy.character(name, **groups), RULES), RULES)

    steady = build("Ash", attack1=(2, "X"))
    assert steady == build("Birch", attack3=(2, "X*7"))
    assert steady != build("Cedar", attack1=(2, "X*999 rest"))
    monkeypatch.delattr(timetable, "_firings")
    assert steady != build("Elm", attack1=(2, "X rest"))
