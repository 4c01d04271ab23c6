from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from engine.formats import layout
from leagues.matches.models import Batch
from leagues.matches.selectors import results
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import ADVANCING, PLAYING
from leagues.seasons.models import Stage
from leagues.web.public.diagrams import crosstable, views
from tests.cast import Season, ladder, sheet
from tests.leagues.web.reading import soup, texts

STAGE = "/leagues/cup/stages/1/"
SINGLE, DOUBLE, SWISS = ({"format": name} for name in ("single_elimination", "double_elimination", "swiss"))


@pytest.fixture
def read(client):
    def read(name, language="en", /, **query):
        return soup(client.get(f"{STAGE}{name}/", query, headers={"Accept-Language": language}))

    return read


def entered(organiser, names, plan=None):
    """Seeded as named, and each beats all those after it."""
    season = Season(organiser, stages=[plan or {}], rules={"budget": 80})
    season.enter_guests(*ladder(names))
    organiser.patch(f"{season.path}stages/1/", {"seeds": list(names)})
    return season


def played(organiser, names, plan=None):
    return entered(organiser, names, plan).play()


def half_played(organiser, names, plan):
    """The first round is stored, and the second planned."""
    entered(organiser, names, plan)
    stage = Stage.objects.get()
    lock_stage(stage=stage, actor=organiser.actor)
    ADVANCING.run(stage.pk)
    PLAYING.run(Batch.objects.get().pk)
    ADVANCING.run(stage.pk)


def signs(page):
    """Each row's name, with its cells less their margins."""
    return {
        row.bdi["title"]: " ".join(cell.text.rstrip("0123456789") or "." for cell in row("td")[:-1]).replace(
            "\N{MINUS SIGN}", "-"
        )
        for row in page.select(".cross tbody tr")
    }


def boxes(page):
    """By code: the names, the winner's, and what the box remarks."""
    return {
        box["id"]: (
            "".join(name["title"] for name in box("bdi")),
            "".join(name["title"] for name in box.select(".won bdi")),
            texts(box, ".match-card-head span")[1],
        )
        for box in page.select(".knockout li")
    }


def test_each_cell_opens_the_match_between_its_row_and_column_in_its_own_group(organiser, read):
    season = played(organiser, "ABCDEFG", {"groups": 2})
    matches = {f"/matches/{m['id']}/": {m["a"], m["b"]} for m in season.rows("matches")}
    for group, names in ((1, "ADE"), (2, "BCFG")):
        page = read("crosstable", group=group)
        assert "".join(texts(page, "thead bdi")) == "".join(signs(page)) == names
        for name, row in zip(names, page.select(".cross tbody tr"), strict=True):
            links = row.select("td a")
            assert [matches[link["href"]] for link in links] == [{name, n} for n in names if n != name]
    assert list(signs(read("crosstable", name="g"))) == list("BCFG")
    assert "different groups" in read("crosstable", name="A", against="B").text


def test_a_kept_crosstable_follows_each_ruling(organiser, read, monkeypatch):
    monkeypatch.setattr(results, "_WORTH_KEEPING", 0)
    monkeypatch.setattr(results, "_READ_AT_ONCE", 2)
    season = played(organiser, "ABC")
    assert signs(read("crosstable")) == {"A": ". + +", "B": "- . +", "C": "- - ."}
    season.rule("overrule", between=["A", "B"], winner="B")
    assert list(signs(read("crosstable")).items()) == [("B", ". +* +"), ("A", "-* . +"), ("C", "- - .")]
    season.rule("disqualify", entry="B", penalty="strike")
    page = read("crosstable")
    assert (list(signs(page)), len(page.select(".cross .void")), texts(page, "tbody s")) == (
        list("ACB"),
        4,
        ["B"],
    )


def test_one_owners_match_is_marked_as_scoring_nothing(organiser, owner, read):
    season = Season(organiser, entries_per_player=2)
    season.enter(owner, sheet("A"))
    season.enter(owner, sheet("B", hp=10))
    season.play(sheet("C"))
    page = read("crosstable")
    assert ["one owner" in cell["aria-label"] for cell in page.select(".cross .void")] == [True, True]
    assert texts(page, ".cross .draw") == ["=", "="]


def test_a_large_groups_window_moves_by_number_click_and_name(organiser, read, client, monkeypatch):
    monkeypatch.setattr(crosstable, "SHOWN_WHOLE", 3)
    monkeypatch.setattr(crosstable, "WINDOW", 3)
    played(organiser, "ABCDEFGH")

    def window(**query):
        page = read("crosstable", **query)
        return "".join(signs(page)), "".join(texts(page, "thead bdi"))

    assert window() == window(row="x", column=-4, group=9) == window(name="nobody") == ("ABC", "ABC")
    assert window(row=2, column=99) == window(x=279, y=80) == window(name="c", against="H") == ("BCD", "FGH")
    assert signs(read("crosstable", row=2, column=3)) == {"B": "+ + +", "C": ". + +", "D": "- . +"}
    assert "no entry called 'nobody'" in read("crosstable", name="nobody").text

    reply = client.get(read("crosstable").select_one("[type=image]")["src"])
    picture = Image.open(BytesIO(reply.content)).convert("RGB")
    (red, _, blue), (lost_red, _, lost_blue) = picture.getpixel((500, 10)), picture.getpixel((10, 500))
    assert (blue > red, lost_red > lost_blue, "private" in reply["Cache-Control"]) == (True, True, True)


def test_a_bracket_shows_byes_and_the_match_for_third_place(organiser, read):
    played(organiser, "ABCDE", SINGLE | {"third_place": True})
    page = read("bracket")
    assert boxes(page) == {
        "W1.1": ("A", "A", "Bye"),
        "W1.2": ("DE", "D", ""),
        "W1.3": ("B", "B", "Bye"),
        "W1.4": ("C", "C", "Bye"),
        "W2.1": ("AD", "A", ""),
        "W2.2": ("BC", "B", ""),
        "W3.1": ("AB", "A", ""),
        "T1.1": ("DC", "C", ""),
    }
    assert texts(page, ".crowned a") == ["A"]


def test_a_ruling_redraws_the_bracket_with_only_the_matches_that_stand(organiser, read):
    season = played(organiser, "ABCD", DOUBLE | {"final_reset": True})
    assert boxes(read("bracket"))["GF2.1"] == ("", "", "Not needed")
    season.rule("overrule", between=["A", "D"], winner="D")
    page = read("bracket")
    drawn = boxes(page)
    assert [drawn[code] for code in ("W1.1", "GF1.1", "GF2.1")] == [
        ("AD", "D", "By ruling"),
        ("BA", "A", ""),
        ("BA", "A", ""),
    ]
    links = {link.parent["id"]: link["href"] for link in page.select(".knockout a.match-card")}
    assert links == {match["code"]: f"/matches/{match['id']}/" for match in season.rows("matches")}


def test_a_bracket_says_why_a_drawn_match_has_a_winner(organiser, read):
    Season(organiser, stages=[SINGLE]).play(sheet("A"), sheet("B"))
    names, winner, remark = boxes(read("bracket"))["W1.1"]
    assert (winner, remark) == (names[0], "Drawn: better seed")


def test_a_half_played_stage_shows_what_is_known_and_asks_again(organiser, read):
    half_played(organiser, "ABCD", DOUBLE | {"final_reset": True})
    page = read("bracket")
    drawn = boxes(page)
    assert [drawn[code] for code in ("W1.1", "W2.1", "GF2.1")] == [
        ("AD", "A", ""),
        ("AB", "", "To be played"),
        ("", "", "If needed"),
    ]
    assert texts(page.find(id="L2.1"), ".match-card-side") == ["Loser of W2.1", "Winner of L1.1"]
    assert page.select("#diagram > [hx-trigger]")
    assert not page.select(".crowned")


def test_a_large_bracket_opens_in_sections_and_finds_an_entrants_run(organiser, read, client, monkeypatch):
    monkeypatch.setattr(layout, "MOST_DRAWN_WHOLE", 7)
    monkeypatch.setattr(layout, "TALLEST_CUT", 2)
    played(organiser, "ABCDEFGHI", SINGLE)
    assert len(boxes(read("bracket"))) == 3
    section = boxes(read("bracket", to="W3.2"))
    assert (len(section), section) == (7, boxes(read("bracket", at="W1.5")))
    assert len(read("bracket", name="A").select(".match-cards li")) == 4
    assert client.get(f"{STAGE}bracket/?to=W9.9").status_code == 404


@pytest.mark.parametrize("plan", [SWISS | {"rounds": 4}, {}], ids=["swiss", "round robin"])
def test_points_going_in_add_up_from_round_to_round_to_the_table(organiser, read, plan):
    season = played(organiser, "ABCDE", plan | {"points": [1, 0.5, 0]})
    first, second = season.rows("matches")[:2]
    season.rule("overrule", match=first["id"], winner=None)
    season.rule("disqualify", entry=second["b"], penalty="forfeit")
    points = dict.fromkeys("ABCDE", 0)
    for number in range(1, 5 if plan else 6):
        page = read("rounds", round=number)
        sides = page.select(".match-card-side")
        assert {side.bdi["title"]: float(side.small.text.split()[-1]) for side in sides} == points
        for side in sides:
            head = side.parent.select_one(".match-card-head").text
            points[side.bdi["title"]] += ("won" in side["class"] or "as a win" in head) + ("Draw" in head) / 2
    assert points == {row["name"]: row["points"] for row in season.rows("standings")}


def test_a_name_opens_its_page_of_a_round(organiser, read, monkeypatch):
    monkeypatch.setattr(views, "_CARDS_PER_PAGE", 1)
    played(organiser, "ABCDEF", SWISS)
    assert texts(read("rounds"), ".match-card bdi") == ["A", "D"]
    assert texts(read("rounds", name="F"), ".match-card bdi") == ["C", "F"]


def test_a_swiss_in_play_shows_its_whole_rounds(organiser, read):
    half_played(organiser, "ABCD", SWISS)
    assert texts(read("rounds", round=2), ".round-numbers a") == ["1"]


def test_statistics_give_each_skills_figures_under_its_translated_name(organiser, read):
    Season(organiser).play(sheet("A", hp=5), sheet("B", hp=5), sheet("C", "smash"), sheet("D", "guard"))
    [group] = organiser.get("leagues/cup/stages/1/statistics/")["groups"]
    page = read("statistics")
    assert texts(page, "tbody th") == ["Attack Lv1", "Guard Lv1", "Smash Lv1"]
    assert texts(page, "tbody td:first-of-type") == ["50% (2)", "25% (1)", "25% (1)"]
    assert texts(page, "tbody td:nth-of-type(2) b") == [f"{s['win_rate']:.1%}" for s in group["skills"]]
    assert texts(read("statistics", "ja", order="wins"), "tbody th")[0] == "スマッシュ Lv1"
    Stage.objects.update(statistics=None)
    assert read("statistics").select("#diagram > [hx-trigger]")


@pytest.mark.parametrize(
    ("plan", "name", "onward"),
    [
        (SINGLE, "crosstable", "bracket/"),
        (SINGLE, "rounds", "bracket/"),
        (SWISS, "bracket", "rounds/"),
        ({}, "crosstable", ""),
        (SINGLE, "bracket", ""),
        (SWISS, "rounds", ""),
        ({}, "statistics", ""),
    ],
)
def test_a_page_that_does_not_fit_the_format_or_state_links_on(organiser, read, plan, name, onward):
    Season(organiser, stages=[plan])
    assert read(name).select_one(".empty a")["href"] == STAGE + onward


@pytest.mark.parametrize(("plan", "name"), [({}, "crosstable"), (DOUBLE, "bracket"), (SWISS, "rounds")])
def test_names_stay_text_and_more_entrants_take_no_more_queries(organiser, client, plan, name):
    counts = []
    for size in (3, 9):
        Season(organiser, f"cup{size}", [plan]).play(*(sheet(f'"><zz>{n}') for n in range(size)))
        with CaptureQueriesContext(connection) as queries:
            page = client.get(f"/leagues/cup{size}/stages/1/{name}/", {"name": "<zz>1"}).text
        assert "&lt;zz&gt;" in page
        assert "<zz>" not in page
        counts.append(len(queries))
    assert counts[0] == counts[1]
