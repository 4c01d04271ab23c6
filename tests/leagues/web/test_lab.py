"""The lab's pages, with real searches that are kept small."""

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from engine.games import get_game
from leagues.lab.models import LabJob
from leagues.lab.services import FEWEST_MATCHES
from leagues.seasons.models import Place
from leagues.web.player.forms import as_text
from leagues.web.player.lab.balance import compared
from tests.cast import Person, Season, sheet, workers_running
from tests.leagues.web.test_every_page import MARKUP, faults_in

pytestmark = pytest.mark.usefixtures("unrated")

SEARCH = {"confirm": 1, "seed": 0, "most_matches": FEWEST_MATCHES, "max_level": 1, "count": 2}


class Visitor:
    def __init__(self, person):
        self.client = Client()
        self.client.force_login(person.player)

    def read(self, reply):
        assert reply.status_code == 200
        page = BeautifulSoup(reply.content, "html.parser")
        assert list(faults_in(page)) == []
        return page

    def get(self, path):
        return self.read(self.client.get(path, follow=True))

    def post(self, path, fields):
        with workers_running():
            reply = self.client.post(path, fields)
        return self.get(reply["Location"]) if reply.status_code == 302 else self.read(reply)


@pytest.fixture
def player(db):
    return Person("player")


@pytest.fixture
def me(player):
    return Visitor(player)


@pytest.fixture
def cup(player):
    season = Season(Person("organiser"), stages=2)
    season.entry = season.enter(player, sheet("Ash", hp=15))
    return season.play(sheet(f"Birch{MARKUP}", hp=30), sheet("Cedar", hp=5))


def chosen(page, name):
    return [each["value"] for each in page.select(f"[name={name}][checked], [name={name}] [selected]")]


def test_a_gauntlet_gives_the_rank_and_opens_a_loss_as_a_replay(me, cup):
    [stage] = chosen(me.get("/my/lab/gauntlet/?league=cup"), "stage")
    asked = {"confirm": 1, "league": "cup", "stage": stage, "sheet": as_text(sheet("Date", hp=20))}
    page = me.post("/my/lab/gauntlet/", asked)
    assert page.select_one("#rank").text == "Rank 2 of 4"
    first = page.select_one(".meetings li")
    assert first.select(".lost")
    assert me.get(first.a["href"]).h1.text == f"Date v Birch{MARKUP}"


def test_a_gauntlet_takes_my_entry_or_a_character_from_my_library(me, player, cup):
    kept = player.post("me/characters/", {"sheet": sheet("Kept")})
    [stage] = chosen(me.get("/my/lab/gauntlet/?league=cup"), "stage")
    for source, name in ((f"entry {cup.entry['id']}", "Ash"), (f"character {kept['id']}", "Kept")):
        page = me.post("/my/lab/gauntlet/", {"confirm": 1, "league": "cup", "stage": stage, "source": source})
        assert page.h2.text == name


def test_the_workshops_sheet_fills_the_form_and_spends_no_job(me):
    page = me.post(
        "/my/lab/gauntlet/", {"sheet": "name: Draft", "game": "flipflop", "rules": '{"budget": 12}'}
    )
    assert [area.text.strip() for area in page("textarea")] == ["name: Draft", '{"budget": 12}']
    assert not page.select(".errorlist")
    assert not LabJob.objects.exists()


def test_a_refused_sheet_stays_in_the_form_beside_its_problem(me):
    text = as_text(sheet("Giant", hp=500))
    page = me.post("/my/lab/gauntlet/", {"confirm": 1, "sheet": text})
    assert page.select_one("#id_sheet").text.strip() == text.strip()
    assert "budget" in page.select_one("#id_sheet_error").text


def test_the_adviser_starts_from_my_rivals_and_its_build_can_be_used_for_my_entry(me, cup):
    form = me.get(f"/my/lab/counter/?league=cup&entry={cup.entry['id']}")
    rivals = [str(place.pk) for place in Place.objects.exclude(name="Ash")]
    assert sorted(chosen(form, "places")) == sorted(rivals)
    asked = {"league": "cup", "places": rivals, "entry": chosen(form, "entry")}
    build = me.post("/my/lab/counter/", SEARCH | asked).select_one(".build")
    assert len(build.select(".meetings li")) == 2
    sent = {"sheet": build.select_one("[name=sheet]")["value"]}
    assert me.post(build.button["formaction"], sent).select("[name=confirm]")


def test_a_counter_to_samples_and_pasted_sheets_opens_in_the_workshop(me):
    pasted = "---\n".join(as_text(sheet(name)) for name in ("Elm", "Fir"))
    build = me.post("/my/lab/counter/", SEARCH | {"samples": "Laura", "sheets": pasted}).select(".build")[1]
    assert [name.text for name in build.select(".meetings bdi")] == ["Laura", "Elm", "Fir"]
    opened = me.get(build.select_one("form a")["href"]).select_one("#handed [name=sheet]")["value"]
    game = get_game("flipflop")
    built = LabJob.objects.get().result["builds"][1]["sheet"]
    assert game.write_sheet(game.read_sheet(opened, game.read_rules({}))) == built


def test_a_problem_names_the_pasted_sheet_that_it_is_in(me):
    pasted = "---\n".join(as_text(sheet("Elm", hp=hp)) for hp in (10, 7, 10))
    page = me.post("/my/lab/counter/", SEARCH | {"sheets": pasted})
    assert page.select_one("#id_sheets_error").text.startswith("Pasted sheet 2: HP is bought")


@pytest.mark.parametrize("name", ["seed", "most_matches", "max_level", "count"])
def test_a_number_that_is_too_high_is_refused_without_the_apis_name_for_it(me, name):
    page = me.post("/my/lab/counter/", SEARCH | {"samples": "Laura", name: 10**30})
    assert "less than or equal to" in page.select_one(f"#id_{name}_error").text


def test_nobody_else_opens_a_jobs_sheet_in_the_workshop(me):
    me.client.post("/my/lab/gauntlet/", {"confirm": 1, "sheet": as_text(sheet("Secret"))})
    admin = Visitor(Person("admin", superuser=True))
    assert admin.client.get(f"/workshop/?job={LabJob.objects.get().pk}").status_code == 404


def test_the_form_says_when_the_organiser_has_turned_the_search_off(me, cup):
    cup.organiser.patch(cup.path, {"counter_search": False})
    page = me.get(f"/my/lab/counter/?place={Place.objects.get(name='Cedar').pk}")
    assert "turned the counter search off" in page.main.text
    assert page.select("[name=confirm][disabled]")


def test_a_waiting_job_shows_progress_until_it_is_cancelled(me):
    path = me.client.post("/my/lab/counter/", SEARCH | {"samples": "Laura"})["Location"]
    assert me.get(path).select("#progress[hx-get]")
    assert "Jobs left: 49 of 50" in me.get("/my/lab/jobs/").text
    assert "You cancelled this job" in me.post(f"{path}cancel/", {}).text
    assert me.client.get(path, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_comparison_shows_the_numbers_that_differ_and_replays_a_cell(me):
    asked = {
        "from_a": "preset sprint",
        "rules_b": "skills: {attack: {1: {power: 2}}}",
    }
    page = me.post("/my/lab/balance/", SEARCH | asked)
    assert [cell.text for cell in page.select("#differences tbody tr > *")] == [
        "skills › attack › 1 › power",
        "1",
        "2",
    ]
    assert len(page.select("#skill-shares .share")) == 22
    assert "not a proof" in page.text
    path = f"/my/lab/jobs/{LabJob.objects.get().pk}/replay/"
    assert me.get(f"{path}?report=1&build=0&against=0").select(".crumbs a")
    statuses = [me.client.get(path + query).status_code for query in ("?report=2", "?build=999", "?build=x")]
    assert statuses == [404, 404, 400]


def test_a_bad_rule_is_shown_beside_its_own_rule_set(me):
    page = me.post("/my/lab/balance/", SEARCH | {"from_a": "preset original", "rules_b": "budgit: 3"})
    assert [errors["id"] for errors in page.select(".errorlist")] == ["id_rules_b_error"]


def test_a_report_marks_skills_below_five_percent_and_signs_each_matchup():
    game = get_game("flipflop")
    rules = game.read_rules({})
    build = {"sheet": game.write_sheet(game.read_sheet(sheet("Ash"), rules)), "weight": 0.5}
    shares = {"stun": 0.049, "attack": 0.05}
    report = {
        "rules": game.write_rules(rules),
        "mix": [build, build],
        "matrix": [[0, 1], [-1, 0]],
        "margins": [[0, 7], [-7, 0]],
        "cycles": [],
        "best_counter": build,
        "skills": [
            {"skill": skill, "share": share, "levels": {"1": share}} for skill, share in shares.items()
        ],
        "levels": {"1": 1.0},
    }
    shown = compared(game, [report])
    assert [(row["title"], row["bars"][0]["is_low"]) for row in shown["skills"]] == [
        ("Attack", False),
        ("Stun", True),
    ]
    [side] = shown["sides"]
    assert [[figure for _, figure in row["cells"]] for row in side["builds"]] == [["0", "+7"], ["−7", "0"]]
    assert (side["in_use"], side["title"]) == (1, "The original game")


def test_a_league_that_no_address_could_name_is_refused(client, owner):
    client.force_login(owner.player)
    for tool in ("gauntlet", "counter", "balance"):
        assert client.get(f"/my/lab/{tool}/?league=a%00b").status_code == 400
