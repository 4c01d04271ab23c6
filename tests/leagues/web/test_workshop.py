import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from engine.duel import read_sheet
from leagues.seasons.models import Place
from leagues.web.pages import page_limit
from leagues.web.player.workshop import pages
from tests.cast import Season, ladder, sheet
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.usefixtures("db", "unrated")
LAURA = "name:Laura HP:15 1:[additional>attack][attack] 2:[stun>sonic][breakthrough>sonic][sonic]"


def test_a_stranger_builds_a_sheet_and_sees_the_points_left():
    visit = Visit().send("buy sonic", name="Kite").send("put 1")
    assert read_sheet(visit.sheet) == read_sheet("name:Kite HP:25 1:[attack][rest][sonic]")
    assert visit.texts(".points") == ["2 points left"]
    assert "no-store" in visit.reply["Cache-Control"]


def test_an_illegal_sheet_hears_every_problem_and_keeps_its_input_and_timeline():
    visit = Visit().send("buy sonic").send(name="", hp="62", **{"label-1": "attack"})
    assert len(visit.texts(".findings .bad")) == 4
    assert visit.page.find(id="hp")["value"] == "62"
    assert len(visit.page.select(".by-skill .fires")) == 15
    assert all(button.has_attr("disabled") for button in visit.page.select("[name=partner]"))


def test_a_pasted_sheet_loads_even_over_budget_and_an_unreadable_one_loses_nothing():
    visit = Visit().send("paste", pasted="名前:大物 HP:100 1:〔トラップA〕")
    assert visit.texts(".points") == ["12 points over"]
    visit.send("paste", pasted="name: X\nhp: 5\nskills: [sonik]")
    assert "Did you mean 'sonic'?" in visit.texts("#unread")[0]
    assert "sonik" in visit.page.textarea.text
    assert visit.page.find(id="name")["value"] == "大物"


def test_sparring_gives_the_worked_match_and_opens_it_as_a_replay():
    visit = Visit().send("paste", pasted=LAURA)
    assert visit.texts(".sparring-results li")[1].startswith("○ Won Frapple 1 to 0 on turn 18")
    watch = visit.page.find(id="watch-2")
    reply = visit.client.post(watch["formaction"], {"sheet": visit.sheet, "partner": watch["value"]})
    assert "Frapple" in visit.show(reply).page.main.text


def test_a_league_sets_the_budget_the_bans_and_the_levels(organiser, owner):
    Season(organiser, rules={"banned": ["stun"]}, stages=[{"budget": 14}])
    visit = Visit("?league=cup", owner)
    assert visit.texts(".points") == ["5 points left"]
    assert visit.page.find(id="buy-stun").has_attr("disabled")
    assert not visit.page.find(id="enter").has_attr("disabled")
    visit.send(**{"level-0": "2"})
    assert visit.page.find(id="enter").has_attr("disabled")
    assert not visit.page.find(id="save").has_attr("disabled")


def test_only_its_owner_opens_a_sealed_sheet_or_a_library_character(organiser, owner, rival):
    entry = Season(organiser).enter(owner, sheet("Ash", "smash"))
    kept = owner.post("me/characters/", {"sheet": sheet("Kept", hp=60), "rules": {"budget": 20}})
    sealed, private = f"?league=cup&entry={entry['id']}", f"?character={kept['id']}"
    visit = Visit(sealed, owner)
    assert read_sheet(visit.sheet) == read_sheet(sheet("Ash", "smash"))
    assert visit.page.find(id="replace")["formaction"].endswith(f"/entries/{entry['id']}/sheet/")
    assert Visit(private, owner).texts(".points") == ["6 points left"]
    assert Visit("", owner).send(among="library").partners == ["Kept"]
    for other in (rival, organiser):
        Visit(sealed, other, 403)
        visit = Visit(private, other, 404)
        body = {"sheet": LAURA, "partner": f"character {kept['id']}"}
        assert visit.client.post("/workshop/spar/", body).status_code == 404


def test_revealed_sheets_are_listed_by_rank_in_pages_and_found_by_name(organiser):
    names = [f"C{number:02}" for number in range(12)]
    season = Season(organiser, rules={"budget": 14})
    season.enter_guests(*reversed(ladder(names)))
    assert Visit().send(among="league cup").partners[0] == "Laura"
    season.lock()
    visit = Visit()
    with CaptureQueriesContext(connection) as many:
        assert visit.send(among="league cup").partners == names[:10]
    count = len(many)
    assert len(visit.texts(".sparring-results .tag")) == 4
    assert visit.send(page="2").partners == names[10:]
    with CaptureQueriesContext(connection) as one:
        assert visit.send(search="c03").partners == ["C03"]
    assert len(one) == count
    place = Place.objects.get(name="C00")
    assert Visit(f"?against={place.pk}").partners[0] == "C00"
    assert Visit(f"?place={place.pk}").texts(".points") == ["0 points left"]


def test_a_private_leagues_sheets_are_hidden_from_outsiders(organiser, rival):
    Season(organiser, visibility="private").play(sheet("Ash"), sheet("Birch"))
    pk = Place.objects.first().pk
    assert "Ash" in Visit("", organiser).send(among="league cup").partners
    visit = Visit("", rival).send(among="league cup")
    assert "Ash" not in visit.reply.text
    assert "Cup" not in visit.texts("#among option")
    assert visit.client.post("/workshop/", {"do": f"open place {pk}"}).status_code == 404
    for query in ("league=cup", f"place={pk}", f"against={pk}"):
        Visit(f"?{query}", rival, 404)


@pytest.mark.parametrize(
    ("query", "status"),
    [("place=x", 400), ("league=%00", 400), ("entry=1", 400), ("game=go", 400), (f"place={10**30}", 404)],
)
def test_a_bad_address_is_refused(query, status):
    assert Visit(f"?{query}", status=status).texts("#refusal")


def test_names_and_labels_stay_text():
    markup = '"><zz onload="x">'
    visit = Visit().send(name=markup, **{"label-0": markup})
    assert visit.page.find("zz") is None
    assert read_sheet(visit.sheet).skills[0].label == markup


def test_checks_and_sparring_spend_the_practice_limit():
    assert {page_limit(view, "POST") for view in (pages.workshop, pages.spar)} == {"practice"}


@pytest.mark.parametrize("button", ["enter", "save"])
def test_a_sheet_built_for_a_league_is_handed_on_under_its_rules(organiser, owner, button):
    Season(organiser, rules={"budget": 20})
    visit = Visit("?league=cup", owner).send(name="Giant", hp="90")
    body = {each["name"]: each["value"] for each in visit.page.select("#handover input")}
    visit.show(visit.client.post(visit.page.find(id=button)["formaction"], body))
    assert visit.texts(".vitals dd") == ["90", "1", "20/20"]


def test_a_library_character_enters_from_the_workshop_with_its_story(organiser, owner):
    Season(organiser)
    owner.post("me/characters/", {"sheet": sheet("Kept"), "story": "Raised by crows."})
    visit = Visit(Visit("?league=cup", owner).page.select_one("#from-library a")["href"], owner)
    button = visit.page.find(id="enter")
    body = {"sheet": visit.sheet, button["name"]: button["value"]}
    assert visit.show(visit.client.post(button["formaction"], body)).texts(".story") == ["Raised by crows."]


def test_changing_language_at_a_sparring_replay_returns_to_the_workshop(client):
    reply = client.post(
        reverse("language"), {"language": "ja", "next": "/workshop/spar/?game=flipflop"}, follow=True
    )
    assert reply.redirect_chain[-1][0] == "/workshop/?game=flipflop#sparring"
    assert BeautifulSoup(reply.text, "html.parser").select_one(".sparring-results bdi").text == "ローラ"


def test_building_and_sparring_for_a_league_link_to_its_own_rule_book(organiser):
    Season(organiser)
    visit, book = Visit("?league=cup"), 'a[href^="/leagues/cup/rules/?stage=1"]'
    assert visit.page.select(book)
    visit.show(visit.client.post("/workshop/spar/?league=cup", {"sheet": LAURA, "partner": "sample 1"}))
    assert len(visit.page.select(book)) == len(visit.page.select("[data-log] details")) > 0


def test_sparring_words_no_log_until_one_is_watched(monkeypatch):
    monkeypatch.delattr("engine.duel.narration.Narrator.sentence")
    assert "on turn" in Visit().texts(".sparring-results li")[0]


def test_partners_past_the_limit_of_work_are_not_played_but_can_be_watched(monkeypatch):
    monkeypatch.setattr("leagues.web.player.workshop.sparring.MOST_WORK", 2)
    visit = Visit()
    first, *rest = visit.texts(".sparring-results li")
    assert "on turn" in first
    assert len(rest) == sum("Too long to play here" in row for row in rest) == 9
    assert not visit.page.select("[name=partner][disabled]")


def test_a_page_draws_only_so_many_sheets(client, monkeypatch):
    monkeypatch.setattr("leagues.web.templatetags.sheets.MOST_DRAWN", 100)
    for _visit in range(2):
        page = client.post("/workshop/spar/", {"sheet": LAURA, "partner": "sample 1"}).text
        assert (page.count('class="sheet-card"'), page.count("no room to draw")) == (1, 1)
