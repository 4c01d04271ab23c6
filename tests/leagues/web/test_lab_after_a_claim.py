"""Whoever claims an entry has the lab, and learns nothing there of the sheet that an organiser sealed."""

import pytest
import yaml

from leagues.lab.models import LabJob
from leagues.seasons.models import Submission
from tests.cast import Season
from tests.leagues.lab.advising import LAURA, RIVALS, enter_and_play
from tests.leagues.seasons.test_claims import claim, code_for
from tests.leagues.web.reading import texts
from tests.leagues.web.test_lab import SEARCH, Visitor
from tests.leagues.web.test_lab_offers import advice, again, any_build, offers, use
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.usefixtures("unrated")


def claimed(organiser, owner, *, played):
    season = Season(organiser, stages=[{}, {"budget": 20}], levels="automatic")
    [season.entry] = season.enter_guests(LAURA)
    if played:
        enter_and_play(season, RIVALS[:2]).submit(organiser, season.entry, LAURA | {"hp": 65})
    claim(owner, code_for(season, season.entry))
    return season


def gauntlet_of(visitor, entry):
    return visitor.post(
        "/my/lab/gauntlet/", {"league": "cup", "source": f"entry {entry['id']}", "confirm": 1}
    )


def everything_tried_by(owner, entry):
    me = Visitor(owner)
    pages = [advice(me, entry), gauntlet_of(me, entry), any_build(me)]
    handed = [button["value"] for page in pages for button in offers(page)]
    checked = [
        me.post(each["formaction"], {"sheet": each["value"]}) for page in pages for each in offers(page)
    ]
    visit = Visit(f"?league=cup&entry={entry['id']}", owner).send(among="league cup")
    jobs = list(LabJob.objects.order_by("pk").values_list("request", "field", "result"))
    LabJob.objects.all().delete()
    return [texts(page, "main") for page in (*pages, *checked, visit.page)], handed, visit.sheet, jobs


@pytest.mark.parametrize("played", [True, False], ids=["after a stage", "before any"])
def test_nothing_differs_with_the_sealed_sheet_even_when_it_is_illegal(organiser, owner, played):
    entry = claimed(organiser, owner, played=played).entry
    seen = everything_tried_by(owner, entry)
    sealed = Submission.objects.filter(entry=entry["id"]).latest("pk")
    other = Submission.objects.filter(pk=sealed.pk)
    for hp in (5, 500):
        other.update(sheet=sealed.sheet | {"hp": hp, "lines": sealed.sheet["lines"][::-1]})
        assert everything_tried_by(owner, entry) == seen


def test_advice_starts_from_the_revealed_sheet_until_the_owner_seals_one(organiser, owner):
    season, me = claimed(organiser, owner, played=True), Visitor(owner)
    assert gauntlet_of(me, season.entry).select("#rank, #sealed")[1]["id"] == "sealed"
    page = advice(me, season.entry)
    assert page.select("#sealed")
    sent = use(me, offers(page)[0], 2)
    assert sent["hp"] == LAURA["hp"]
    assert offers(again(me))

    season.submit(owner, season.entry, sent | {"hp": 30})
    page = advice(me, season.entry)
    assert not page.select("#sealed")
    assert yaml.safe_load(offers(page)[0]["value"])["hp"] == 30


def test_with_no_sheet_to_read_the_forms_say_so_and_a_new_build_can_be_used(organiser, owner):
    entry, me = claimed(organiser, owner, played=False).entry, Visitor(owner)
    held = SEARCH | {"league": "cup", "samples": "Laura", "entry": entry["id"]}
    for page in (gauntlet_of(me, entry), me.post("/my/lab/counter/", held)):
        assert "sealed from you too" in page.main.text
        assert page.select("[name=confirm]")
    assert not LabJob.objects.exists()
    assert use(me, offers(any_build(me))[0], 1)["name"] == "Laura"
