"""A build is offered for an entry only if the league takes it, and plays it as advised."""

import pytest
import yaml

from leagues.lab.models import LabJob
from leagues.seasons.models import Entry
from tests.cast import Season, sheet
from tests.leagues.lab.advising import LAURA, RIVALS, lauras_season, levels_of
from tests.leagues.web.reading import texts
from tests.leagues.web.test_lab import SEARCH, Visitor, chosen

pytestmark = pytest.mark.usefixtures("unrated")


@pytest.fixture
def me(owner):
    return Visitor(owner)


def advice(visitor, entry):
    form = visitor.get(f"/my/lab/counter/?league=cup&entry={entry['id']}")
    asked = {name: chosen(form, name) for name in ("league", "places", "entry")}
    return visitor.post("/my/lab/counter/", SEARCH | asked)


def any_build(visitor, **more):
    return visitor.post("/my/lab/counter/", SEARCH | {"league": "cup", "samples": "Laura"} | more)


def again(visitor):
    return visitor.get(f"/my/lab/jobs/{LabJob.objects.latest('pk').pk}/")


def offers(page):
    return page.select(".build button[name=sheet]")


def use(visitor, button, stage):
    """Check, then seal. Returns the sheet as it was sent."""
    assert visitor.post(button["formaction"], {"sheet": button["value"]}).select("[name=confirm]")
    reply = visitor.client.post(button["formaction"], {"sheet": button["value"], "confirm": stage})
    assert reply.status_code == 302
    return yaml.safe_load(button["value"])


def test_the_adviser_ticks_the_whole_lineup_and_shows_each_builds_points(organiser, owner, me):
    page = advice(me, lauras_season(organiser, owner, levels="automatic").entry)
    builds = LabJob.objects.get().result["builds"]
    assert len(page.select_one(".build").select(".meetings li")) == len(RIVALS)
    assert texts(page, ".build .headline") == [f"Points {build['points']}" for build in builds]
    assert [use(me, button, 2) for button in offers(page)] == [build["sheet"] for build in builds]
    assert len(offers(again(me))) == len(builds)


def test_a_whole_lineup_is_ticked_and_cleared_at_a_press(organiser, owner, rival):
    lauras_season(organiser, owner)
    visitor, asked = Visitor(rival), {"league": "cup"}
    ticked = chosen(visitor.post("/my/lab/counter/", asked | {"tick": "all"}), "places")
    assert len(ticked) == 1 + len(RIVALS)
    assert not chosen(visitor.post("/my/lab/counter/", asked | {"tick": "none", "places": ticked}), "places")
    assert not LabJob.objects.exists()


def test_an_organiser_is_advised_for_a_guest(organiser, owner):
    lauras_season(organiser, owner)
    page = advice(Visitor(organiser), {"id": Entry.objects.get(name="Wasp").pk})
    assert {button.text for button in offers(page)} == {"Use for Wasp"}


def test_a_new_build_keeps_the_entrys_name_by_either_way(organiser, owner, me):
    Season(organiser).enter(owner, LAURA)
    page = any_build(me)
    assert use(me, offers(page)[0], 1)["name"] == Entry.objects.get().name == "Laura"
    opened = me.get(page.select_one(".build form a")["href"])
    assert yaml.safe_load(opened.select_one("#handed [name=sheet]")["value"])["name"] == "Laura"


def test_a_build_with_other_skills_is_offered_only_where_entries_may_rebuild(organiser, owner, me):
    lauras_season(organiser, owner)
    page = any_build(me)
    assert not offers(page)
    assert texts(page, ".build .refusal")[0].startswith("Laura cannot use this build.")
    lauras_season(organiser, owner, "free", between_stages="rebuild")
    assert use(me, offers(any_build(me, league="free"))[0], 2)["name"] == "Laura"


def test_a_build_with_unearned_levels_is_not_offered(organiser, owner, me):
    Season(organiser).enter(owner, LAURA)
    page = any_build(me, max_level=3)
    assert all(max(levels_of(build["sheet"])) > 1 for build in LabJob.objects.get().result["builds"])
    assert not offers(page)
    assert "for Lv" in texts(page, ".refusal")[0]


def test_an_entry_that_missed_the_cut_is_offered_nothing(organiser, owner, me):
    season = Season(organiser, stages=[{}, {"take": 2}])
    entry = season.enter(owner, sheet("Twig", hp=5))
    season.play(sheet("Ash", hp=30), sheet("Birch", hp=20))
    page = advice(me, entry)
    assert page.select(".build")
    assert not offers(page)
    assert "only for the entries that qualified" in texts(page, ".refusal")[0]


def test_advice_is_withdrawn_once_it_would_undo_a_sheet_sealed_since(organiser, owner, me):
    season = lauras_season(organiser, owner, stages=[{}, {"budget": 12}])
    advice(me, season.entry)
    season.submit(owner, season.entry, LAURA | {"name": "Laura II"})
    assert yaml.safe_load(offers(again(me))[0]["value"])["name"] == "Laura II"
    season.submit(owner, season.entry, LAURA | {"hp": 25})
    page = again(me)
    assert not offers(page)
    assert "Ask the adviser again" in texts(page, ".refusal")[0]


def test_a_search_from_version_1_0_0_opens_and_offers_no_build_that_would_be_raised(organiser, owner, me):
    advice(me, lauras_season(organiser, owner, levels="automatic").entry)
    job = LabJob.objects.get()
    del (
        job.request["points"],
        job.request["holding"]["automatic"],
        job.request["holding"]["passes_over_sealed"],
    )
    build = {key: job.result["builds"][0][key] for key in ("sheet", "hp", "margin")}
    lowered = build["sheet"] | {"skills": [skill | {"level": 1} for skill in build["sheet"]["skills"]]}
    job.result = {"builds": [build | {"sheet": lowered}, build]}
    job.save()
    page = again(me)
    assert texts(page, ".headline small") == ["Worst margin"] * 2
    assert [bool(build.select("button[name=sheet]")) for build in page.select(".build")] == [False, True]
    assert "would raise its levels" in texts(page, ".refusal")[0]
