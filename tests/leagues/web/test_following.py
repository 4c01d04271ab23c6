from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from leagues.matches.services.lock import lock_stage
from leagues.seasons.models import Stage
from tests.cast import Season, ladder, sheet, workers_running
from tests.leagues.web.reading import soup, words

LEAGUE, STAGE = "/leagues/cup/", "/leagues/cup/stages/1/"
NAMES = ".group th, tbody th > :is(a, .tag)"


def read(client, path):
    page = soup(client.get(path))
    return page.main or page


def texts(page, selector):
    return [words(each) for each in page.select(selector)]


def test_the_front_page_sorts_leagues_by_whether_a_newcomer_can_enter(client, organiser):
    Season(organiser, "open", stages=[{"take": None}])
    Season(organiser, "latecomers", stages=2).play(*ladder("AB"))
    Season(organiser, "closed", entry_open=False)
    Season(organiser, "full", capacity=2).enter_guests(*ladder("AB"))
    Season(organiser, "cut", stages=[{}, {"take": 2}]).play(*ladder("AB"))
    Season(organiser, "done").play(*ladder("AB"))
    organiser.post(f"{Season(organiser, 'off').path}cancel/", {"reason": "Rain."})
    Season(organiser, "hidden", visibility="private")

    def listed(query):
        return texts(read(client, f"/?{query}"), ".league-card h3")

    assert listed("phase=open") == ["Latecomers", "Open"]
    assert listed("phase=playing") == ["Cut", "Full", "Closed"]
    assert listed("phase=finished") == ["Off", "Done"]
    assert listed("") == ["Latecomers", "Open", "Cut", "Full", "Closed", "Off", "Done"]
    assert listed("q=OSE") == ["Closed"]


def test_the_call_to_enter_becomes_a_link_to_my_entry(client, organiser, owner):
    season = Season(organiser)
    client.force_login(owner.player)
    assert texts(read(client, LEAGUE), ".now .button") == ["Enter this league"]
    season.enter(owner, sheet("Ash"))
    assert texts(read(client, LEAGUE), ".now .button") == ["My entry: Ash"]


def test_a_league_shows_its_champion_its_house_rules_and_staff_who_compete(client, organiser, owner):
    season = Season(organiser, rules={"banned": ["trap"], "turn_limit": 77})
    season.enter(organiser, sheet("Ash", hp=30))
    season.enter(owner, sheet("Birch"))
    season.lock()
    page = read(client, LEAGUE)
    assert texts(page, ".champion a") == ["Ash"]
    assert texts(page, ".entrants li > div") == ["Birch owner", "Ash organiser Staff"]
    assert {"77", "Trap"} <= set(texts(page, ".facts dd"))
    assert texts(read(client, f"{LEAGUE}overall/?q=owner"), "tbody th") == ["Birch"]
    assert texts(read(client, f"{LEAGUE}entries/?q=ａｓｈ"), ".entrants a") == ["Ash", "organiser"]


def test_a_page_polls_until_its_stage_moves_on_and_is_then_reloaded(client, organiser):
    Season(organiser).enter_guests(*ladder("ABC"))

    def polled():
        path = read(client, STAGE).find(id="live")["hx-get"]
        assert "HX-Refresh" not in client.get(path)
        return path

    before_the_deadline = polled()
    Stage.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    assert client.get(before_the_deadline)["HX-Refresh"] == "true"
    with workers_running():
        lock_stage(stage=Stage.objects.get(), actor=organiser.actor)
        playing = polled()
        assert texts(read(client, playing), "#played") == ["Matches played: 0 of 3."]
        assert read(client, playing).find(id="preparing")
        assert texts(read(client, STAGE), ".lineup li") == ["A", "B", "C"]
    assert client.get(playing)["HX-Refresh"] == "true"
    assert not read(client, STAGE).select("[hx-get]")


def test_standings_say_what_placed_each_row_and_who_goes_on(client, organiser):
    season = Season(organiser, stages=[{}, {"take": 2}]).play(sheet("A", hp=30), sheet("B"), sheet("C"))
    page = read(client, STAGE)
    assert texts(page, ".rank") == ["1", "= 2 (shared rank)", "= 2 (shared rank)"]
    assert texts(page, ".why") == ["Points", "Tied", "Tied"]
    assert texts(page, NAMES) == ["A", "Goes on", "B", "Goes on", "C"]
    season.play()
    assert texts(read(client, STAGE), NAMES) == ["A", "Goes on", "B", "Goes on", "C"]
    assert "The better seed went on: B." in read(client, LEAGUE).text


def test_standings_are_narrowed_by_group_and_by_name(client, organiser):
    Season(organiser, stages=[{"groups": 2}]).play(*ladder("ABCD"))
    assert texts(read(client, f"{STAGE}?group=2"), NAMES) == ["Group 2", "B", "C"]
    assert texts(read(client, f"{STAGE}?q=d"), NAMES) == ["Group 1", "D"]


def test_rulings_are_told_with_their_reasons_and_the_newest_fingerprint(client, organiser):
    season = Season(organiser).play(*ladder("ABC"))
    season.rule("overrule", between=["A", "B"], winner="B")
    season.rule("disqualify", entry="C", penalty="strike")
    season.rule("undo", undoes=2)
    page = read(client, STAGE)
    assert "counts as a win for B." in texts(page, ".rulings b")[0]
    assert texts(page, ".rulings s") == [
        "C is disqualified, and its matches count for nobody. It is out of the league."
    ]
    assert texts(page, ".rulings blockquote") == ["For the test."] * 3
    fingerprints = [
        record["details"]["fingerprint"]
        for record in season.trail()
        if record["action"] == "stage.fingerprinted"
    ]
    assert page.find(id="fingerprint").text == fingerprints[-1] != fingerprints[0]


def test_the_disqualified_have_no_rank(client, organiser):
    season = Season(organiser).play(*ladder("ABCD"))
    for name in "AC":
        season.rule("disqualify", entry=name, penalty="forfeit")
    for path in (STAGE, f"{LEAGUE}overall/"):
        assert texts(read(client, path), ".rank") == ["1", "2", "\N{EN DASH}", "\N{EN DASH}"]


def test_a_standings_shares_add_up_with_its_bye(client, organiser):
    season = Season(organiser, stages=[{"format": "swiss", "rounds": 3, "criteria": ["buchholz", "points"]}])
    season.play(*ladder("ABCDE"))
    row = next(row for row in season.rows("standings") if row["byes"])
    shares = read(client, f"{STAGE}standings/{row['entry']}/").select_one(".shares")
    *parts, total = map(float, texts(shares, "dd"))
    assert sum(parts) == total == row["values"]["buchholz"]
    assert "Byes" in texts(shares, "dt")
    assert row["name"] in texts(read(client, f"{STAGE}byes/"), "dd b")


@pytest.mark.parametrize("narrowed", ["", "round=2", "entry={entry}"])
def test_matches_page_both_ways_with_no_count_or_offset(client, organiser, monkeypatch, narrowed):
    monkeypatch.setattr("leagues.web.public.stages._MATCHES", 2)
    season = Season(organiser).play(*ladder("ABCDEF"))
    query = "?" + narrowed.format(entry=season.lineup()["C"]["entry"])
    expected = [
        f"/matches/{match['id']}/" for match in organiser.all(f"{season.path}stages/1/matches/{query}")
    ]

    def walk(query, way):
        page = read(client, f"{STAGE}matches/{query}")
        link = page.find("a", rel=way)
        return [
            (query, [a["href"] for a in page.select(".match-list a")]),
            *(walk(link["href"], way) if link else []),
        ]

    with CaptureQueriesContext(connection) as queries:
        forwards = walk(query, "next")
        backwards = walk(forwards[-1][0], "prev")
    assert [path for _query, paths in forwards for path in paths] == expected
    assert [paths for _query, paths in backwards] == [paths for _query, paths in reversed(forwards)]
    assert not [each for each in queries if "COUNT(" in each["sql"] or "OFFSET" in each["sql"]]


def test_a_name_finds_its_matches_and_part_of_one_offers_a_choice(client, organiser):
    Season(organiser).play(*ladder(["Ash", "Ashen", "Birch"]))
    assert texts(read(client, f"{STAGE}matches/?q=ash"), ".outcome .tag") == ["Win", "Win"]
    assert texts(read(client, f"{STAGE}matches/?q=as"), ".button.small") == ["Ash", "Ashen"]
    assert read(client, f"{STAGE}matches/?q=oak").select(".empty")


def test_a_drawn_knockout_match_says_that_the_better_seed_won(client, organiser):
    Season(organiser, stages=[{"format": "single_elimination"}]).play(sheet("A"), sheet("B"))
    page = read(client, f"{STAGE}matches/")
    assert texts(page, ".won bdi") == ["A"]
    assert texts(page, ".verdict") == ["The match was drawn, so the better seed wins it."]


@pytest.mark.parametrize("query", ["after=x", "round=0", f"entry={10**30}", "q=%00"])
def test_a_bad_query_is_refused_by_name(client, organiser, query):
    Season(organiser)
    reply = client.get(f"{STAGE}matches/?{query}")
    assert reply.status_code == 400
    assert f"{query.split('=')[0]}: " in reply.text


def test_an_entry_shows_what_it_played_and_never_what_is_sealed(client, organiser, owner):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Ash", skills=[{"skill": "attack", "label": "jab"}], lines=[["jab"]]))
    path = f"{LEAGUE}entries/{entry['id']}/"
    client.force_login(owner.player)
    assert "jab" not in str(read(client, path))
    season.play(sheet("Birch", hp=5))
    raised = sheet("Ash", skills=[{"skill": "attack", "label": "jab", "level": 2}], lines=[["jab"]])
    season.submit(owner, entry, raised)
    assert "What changed" not in read(client, path).text
    season.play()
    # The level was earned when it played, though this takes away the use that earned it.
    season.rule("disqualify", entry="Ash", penalty="forfeit")
    page = read(client, path)
    [change] = texts(page, ".columns ul:not(.match-list) li")
    assert "jab" in change
    assert "Lv2" in change
    assert len(page.select('a[href^="/workshop/?against="]')) == 2


def test_no_page_asks_more_of_the_database_for_more_entrants(client, organiser):
    def counts(slug, names):
        entry = Season(organiser, slug, stages=2).play(*ladder(names)).lineup()["A"]["entry"]
        under = ["", "overall/", "entries/", f"entries/{entry}/", "stages/1/", "stages/1/matches/"]
        for path in ["/", *(f"/leagues/{slug}/{each}" for each in under)]:
            with CaptureQueriesContext(connection) as queries:
                read(client, path)
            yield len(queries)

    assert list(counts("few", "AB")) == list(counts("many", "ABCDEF"))


def test_a_stage_and_an_entry_both_say_why_it_sat_out(client, organiser, owner):
    season = Season(organiser, approval=True)
    entry = season.enter(owner, sheet("Ash"))
    season.play(*ladder("BC"))
    assert read(client, STAGE).find("a", href=f"{STAGE}absences/")
    assert texts(read(client, f"{STAGE}absences/"), ".facts > *") == ["Ash", "No organiser has approved it."]
    assert "No organiser has approved it." in read(client, f"{LEAGUE}entries/{entry['id']}/").text


def test_a_match_that_counts_for_nobody_is_not_called_a_draw(client, organiser):
    Season(organiser).play(*ladder("AB")).rule("disqualify", entry="B", penalty="strike")
    assert texts(read(client, f"{STAGE}matches/"), ".outcome .tag") == ["Not counted"]


def test_a_default_stage_name_is_japanese_in_the_tabs_and_the_overall_table(client, organiser):
    Season(organiser).play(*ladder("AB"))
    page = client.get(f"{LEAGUE}overall/", headers={"Accept-Language": "ja"}).text
    assert page.count("ステージ1") == 2
    assert "Stage 1" not in page


@pytest.mark.parametrize(
    ("format_", "diagrams"),
    [("round_robin", ["Crosstable", "Rounds"]), ("swiss", ["Rounds"]), ("single_elimination", ["Bracket"])],
)
def test_a_stage_has_a_tab_for_each_diagram_of_its_format(client, organiser, format_, diagrams):
    Season(organiser, stages=[{"format": format_}]).play(*ladder("ABCD"))
    assert texts(read(client, STAGE), "[aria-label=Stage] a")[1:-2] == diagrams


def test_a_record_shows_the_bye_that_its_points_include(client, organiser):
    season = Season(organiser, stages=[{"format": "swiss", "rounds": 1}]).play(*ladder("ABC"))
    entry = next(row["entry"] for row in season.rows("standings") if row["byes"])
    assert "0 +1 bye" in " ".join(texts(read(client, STAGE), ".narrow-only"))
    assert "Points 3 · won 0, drew 0, lost 0 +1 bye" in read(client, f"{LEAGUE}entries/{entry}/").text


def test_a_cancelled_league_promises_nothing(client, organiser):
    season = Season(organiser)
    [entry] = season.enter_guests(sheet("A"))
    organiser.post(f"{season.path}cancel/", {"reason": "Rain."})
    for path in (f"{LEAGUE}overall/", f"{LEAGUE}entries/{entry['id']}/", f"{STAGE}matches/"):
        assert "was cancelled" in read(client, path).select_one(".empty").text


@pytest.mark.django_db
def test_the_welcome_gives_way_to_a_search_but_not_to_a_shared_links_query(client):
    assert read(client, "/?from=chat").select(".hero")
    assert not read(client, "/?phase=open").select(".hero")


def test_only_the_last_stages_bracket_crowns_a_champion(client, organiser):
    Season(organiser, stages=[{"format": "single_elimination"}] * 2).play(*ladder("AB")).play()
    crowns = [texts(read(client, f"{LEAGUE}stages/{number}/bracket/"), ".crowned") for number in (1, 2)]
    assert crowns == [["★ Stage winner A"], ["★ Champion A"]]


def test_a_link_into_a_private_league_leads_a_stranger_to_sign_in_as_a_dead_link_does(client, organiser):
    match = Season(organiser, visibility="private").play(*ladder("AB")).rows("matches")[0]["id"]
    for path in (STAGE, f"/matches/{match}/", "/leagues/gap/", "/matches/999/"):
        assert soup(client.get(path), 404).select_one("main .primary")["href"] == f"/sign-in/?next={path}"
    assert soup(client.get("/nowhere/"), 404).select("main .primary") == []


def test_the_overall_table_says_what_parted_level_totals(client, organiser):
    season = Season(organiser, stages=[{"name": "May"}, {"name": "June"}], between_stages="rebuild")
    first, second, _third = season.enter_guests(*ladder("ABC"))
    season.play()
    season.submit(organiser, first, sheet("A", hp=10))
    season.submit(organiser, second, sheet("B", hp=15))
    season.play()
    for path in (LEAGUE, f"{LEAGUE}overall/"):
        page = read(client, path)
        assert texts(page, ".why") == [
            "Level on points; No. 1 in June",
            "Level on points; No. 2 in June",
            "Points",
        ]
        assert texts(page, ".standings .narrow-only")[:2] == ["May : 3 June : 6", "May : 6 June : 3"]
    assert "B" in read(client, page.select_one(".why a")["href"]).select_one("h2.row").text


def test_a_brackets_matches_are_searched_by_the_rounds_that_it_shows(client, organiser):
    Season(organiser, stages=[{"format": "double_elimination"}], rules={"budget": 20}).play(
        *ladder("ABCDEFGH")
    )
    for path, found in ((f"{STAGE}matches/", ".fixture"), (f"{LEAGUE}audit/matches/", ".found a")):
        form = read(client, path)
        rounds = {each.text: each["value"] for each in form.select("[name=bracket_round] option")[1:]}
        assert (form.select("[name=round]"), len(rounds)) == ([], 8)
        assert texts(read(client, f"{path}?bracket_round={rounds['Grand final']}"), found) == ["Grand final"]
        for title in ("Losers' round 2", "Winners' round 2"):
            listed = texts(read(client, f"{path}?bracket_round={rounds[title]}"), found)
            assert listed == [f"{title}, match 1", f"{title}, match 2"]


def test_a_list_of_stages_gives_a_waiting_stages_time_and_a_recurrences_clock(client, organiser):
    stages = [{"deadline": "every Sunday 8pm", "rounds_per_matchday": 1}, {"deadline": "3 days"}]
    Season(organiser, stages=stages, time_zone="Asia/Tokyo")
    client.force_login(organiser.player)
    for path, selector in ((LEAGUE, ".stages li"), (f"{LEAGUE}console/", ".roll li")):
        weekly, waiting = texts(read(client, path), selector)
        assert "Every Sunday at 20:00 (Asia/Tokyo)" in weekly
        assert "3 days to send sheets" in waiting
