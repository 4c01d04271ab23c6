import re

import pytest

from engine.games import get_game
from engine.mech.citations import Rule
from leagues.seasons.models import Place, Stage
from tests.cast import Season, squads
from tests.leagues.web.reading import soup, words

BOOK = "/rules/?game=mech"
GAME = get_game("mech")
_PARTS = {"right": "mg", "left": "mg", "fcs": "close", "gear": "link"}
# On a budget of 123 it always has more faults than repair dice, and nothing to spend on repairs.
FRAIL = {
    "name": "Ash",
    "mechs": [{"frame": "medium", "legs": "tracks", "doctrine": ["always -> fire"], **_PARTS}] * 3,
}


@pytest.mark.parametrize(("language", "tag"), [("en", "Our ruling"), ("ja", "独自解釈")])
def test_every_cited_rule_has_an_anchor_and_only_our_rulings_are_tagged(read, language, tag):
    book = read(BOOK, language)
    for rule in Rule:
        (term,) = book(id=rule.id)
        assert (tag in term.text) == rule.is_ruling


def test_the_book_credits_its_source_and_leads_to_the_other_game(read):
    book = read(BOOK)
    assert book.select_one('a[href="https://w.atwiki.jp/okajitei/"]')
    assert [link["href"] for link in book.select(".tabs a:not([aria-current])")] == ["?game=flipflop"]
    assert {link["href"][1:] for link in book.select('a[href^="#"]')} <= {t["id"] for t in book(id=True)}
    assert book.select(".was, #house-rules") == []


def test_the_japanese_book_has_english_only_in_a_sheets_keywords(read):
    book = read(BOOK, "ja")
    for code in book.select("code, pre"):
        code.extract()
    assert set(re.findall("[A-Za-z]{2,}", book.article.text)) <= {"FCS", "HP", "OS", "SHA"}


def test_the_books_sample_sheet_is_legal(read):
    assert GAME.read_sheet(read(BOOK).pre.text, GAME.read_rules({})).name == "Lantern Watch"


def test_the_tables_show_house_rules_beside_the_standard_figures(read, organiser):
    Season(organiser, game="mech", rules={"rounds": 8, "weapons": {"rifle": {"damage": 5}}})
    book = read("/leagues/cup/rules/")
    assert [words(was.parent) for was in book.select(".was")] == ["8 Original: 20", "5 Original: 4"]
    assert "After round 8," in words(book)


def test_the_report_shows_the_parts_that_the_next_lineup_has_broken(read, organiser):
    season = Season(organiser, game="mech", stages=2, rules={"budget": 123, "games": 2})
    entry, _ = season.enter_guests(FRAIL, *squads(1))
    page = f"/leagues/cup/entries/{entry['id']}/"
    assert "Nothing has broken" in words(read(page))
    season.play().play()
    (report,) = read(page).select(".breakdown")  # Nothing follows the last stage.
    broken = season.lineup(2)["Ash"]["sheet"]["broken"]
    assert sorted(words(row.small)[:6] for row in report.select("tbody tr:has(.bad)")) == sorted(
        f"Mech {part['mech']}" for part in broken
    )
    assert "Spent on repairs 0 / 0" in words(report)
    assert Stage.objects.get(number=1).dice["breakdown_seed"] in report.text


def test_a_league_without_breakdowns_reports_none(read, organiser):
    season = Season(organiser, game="mech", stages=2, levels="off", rules={"games": 2})
    entry, _ = season.enter_guests(*squads(2))
    season.play()
    assert "Breakdown" not in words(read(f"/leagues/cup/entries/{entry['id']}/"))
    assert "Breakdowns are off" in words(read("/leagues/cup/rules/"))


def test_a_squad_with_a_broken_part_can_be_renamed_and_is_a_legal_partner(browser, organiser, owner):
    season = Season(organiser, game="mech", stages=2, rules={"budget": 123, "games": 2})
    path = f"/my/leagues/cup/entries/{season.enter(owner, FRAIL)['id']}/sheet/"
    season.play(*squads(1))
    offered = soup(browser.get(path)).select_one("textarea[name=sheet]").text
    assert browser.post(path, {"sheet": offered.replace("Ash", "Elm"), "confirm": 2}).status_code == 302
    season.play()
    place = Place.objects.get(name="Elm")
    assert place.sheet["broken"]
    assert "outside these rules" not in browser.get(f"/workshop/?against={place.pk}").text
