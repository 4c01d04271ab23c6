import re

import pytest

from engine.duel.citations import Rule
from engine.games import GAMES, get_game
from tests.cast import Season, sheet
from tests.leagues.web.reading import words

pytestmark = pytest.mark.usefixtures("unrated")


@pytest.mark.parametrize(("language", "tag"), [("en", "Our ruling"), ("ja", "独自解釈")])
def test_every_cited_rule_has_an_anchor_and_only_our_rulings_are_tagged(read, language, tag):
    book = read("/rules/", language)
    for rule in Rule:
        (term,) = book(id=rule.id)
        assert (tag in term.text) == rule.is_ruling
        assert term.find_next_sibling().name == "dd"


def test_every_link_within_the_page_leads_somewhere(read, organiser):
    Season(organiser, rules={"banned": ["stun"], "skills": {"guard": {"1": {"amount": 2}}}})
    book = read("/leagues/cup/rules/")
    targets = {link["href"][1:] for link in book.select('a[href^="#"]')}
    assert {"growth", "skill-stun", "skill-guard"} <= targets <= {tag["id"] for tag in book(id=True)}


def test_the_japanese_book_holds_no_english(read):
    assert set(re.findall("[A-Za-z]{2,}", read("/rules/", "ja").text)) == {"HP", "Lv", "Ver"}


def test_the_original_book_marks_no_change_and_credits_the_original(read):
    book = read("/rules/")
    assert book.select(".changed, .banned, .was, #house-rules") == []
    assert "Lv3 Charge 9 Cooldown 3 Strikes with power 16." in words(book.find(id="skill-smash"))
    assert book.select_one('#credit a[href^="http://mgrt.the-ninja.jp/"]')


def test_house_rules_are_marked_beside_the_original(read, organiser):
    changes = {"attack": {"2": {"charge": 2, "power": 6}}}
    Season(organiser, rules={"turn_limit": 40, "banned": ["stun"], "skills": changes})
    book = read("/leagues/cup/rules/")
    assert [words(level) for level in book.select(".changed")] == [
        "Lv2 Charge 2 Original: 3 Cooldown 3 Strikes with power 6. Original: Strikes with power 4. House rule"
    ]
    assert [words(skill.h4) for skill in book.select(".banned")] == ["Stun Banned"]
    assert "After turn 40," in words(book.find(id="ending"))


def test_a_locked_stage_keeps_the_rules_that_it_played_under(read, organiser):
    season = Season(organiser, stages=2).play(sheet("Ash"), sheet("Birch"))
    organiser.patch(season.path, {"rules": {"budget": 14}})
    first, reached = read("/leagues/cup/rules/?stage=1"), read("/leagues/cup/rules/")
    assert "frozen when Stage 1 locked" in words(first)
    assert "your budget of 10." in words(first)
    assert "rules for Stage 2" in words(reached)
    assert "your budget of 14." in words(reached)


def test_a_league_tells_only_its_own_way_of_growing(read, organiser):
    Season(organiser, stages=2, levels="automatic", use="match", between_stages="rebuild")
    answers = [words(answer)[:20] for answer in read("/leagues/cup/rules/").select("#growth dd")]
    assert answers == ["Each skill is raised", "A match in which the", "Anything. A skill ke"]
    assert len(read("/rules/").select("#growth dd")) == 9


@pytest.mark.parametrize("query", ["stage=2", "stage=one", "stage=-1", "stage=" + "9" * 5000], ids=len)
def test_a_stage_that_does_not_exist_is_not_found(client, organiser, query):
    Season(organiser)
    assert client.get(f"/leagues/cup/rules/?{query}").status_code == 404


def test_a_game_that_does_not_exist_is_not_found(client, db):
    assert client.get("/rules/?game=chess").status_code == 404


@pytest.mark.parametrize("name", GAMES)
def test_presets_start_with_the_original_and_are_all_different_and_legal(name):
    game = get_game(name)
    presets = game.display.rule_book.presets()
    assert presets[0].house_rules == {}
    assert len({game.read_rules(preset.house_rules) for preset in presets}) == len(presets) > 2
