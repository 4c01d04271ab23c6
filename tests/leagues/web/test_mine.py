"""My leagues, entering, levelling up and the library, by their forms."""

import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from typer.testing import CliRunner

from flipflop.cli import build_app
from flipflop.rates import read_rates
from leagues.seasons.models import Entry, Submission
from tests.cast import Season, picture, sheet
from tests.leagues.web.reading import press, soup, texts

pytestmark = pytest.mark.usefixtures("unrated")

ENTER = "/my/leagues/cup/enter/"
COMBO = sheet("Ash", skills=["attack", "sonic", "guard"], lines=[["attack", "sonic"]])


def read(reply):
    return soup(reply).select_one("main, section, p")


def words(reply):
    return " ".join(read(reply).get_text().split())


def confirm(browser, reply, **more):
    return press(browser, read(reply).select_one("[name=confirm]"), reply, **more)


def text(sheet):
    return {"sheet": yaml.safe_dump(sheet)}


def upload(content):
    return SimpleUploadedFile("photo.jpg", content)


def played(organiser, owner, stages=2, **settings):
    season = Season(organiser, stages=stages, **settings)
    entry = season.enter(owner, COMBO)
    season.play(sheet("Birch"))
    return season, f"/my/leagues/cup/entries/{entry['id']}/"


def test_entering_shows_hints_first_then_gives_a_receipt_that_verifies(browser, organiser, tmp_path):
    season = Season(organiser)
    checked = browser.post(ENTER, text(COMBO))
    assert "worth a look" in words(checked)
    assert not Entry.objects.exists()
    page = read(confirm(browser, checked))
    assert page.find(id="receipt-hash").text == Submission.objects.get().receipt
    receipt, bundle = tmp_path / "receipt.json", tmp_path / "bundle.json"
    receipt.write_bytes(browser.get(page.select_one("a[download]")["href"]).content)
    season.play(sheet("Birch"))
    bundle.write_bytes(browser.get("/api/v1/leagues/cup/bundle/").getvalue())
    result = CliRunner().invoke(
        build_app(), ["verify", str(bundle), f"--receipt={receipt}", f"--head={receipt}"]
    )
    assert result.exit_code == 0
    assert "played unchanged" in result.output


@pytest.mark.parametrize("shown", [True, False])
def test_a_library_characters_story_is_shown_only_if_the_box_stays_ticked(browser, organiser, owner, shown):
    Season(organiser)
    kept = owner.post("me/characters/", {"sheet": COMBO, "story": "Born in a storm."})
    assert "public at once" in words(browser.post(ENTER, {"character": kept["id"]}))
    browser.post(ENTER, {"character": kept["id"], "confirm": 1} | ({"show_profile": "on"} if shown else {}))
    assert Entry.objects.get().story == ("Born in a storm." if shown else "")


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"entry_open": False}, "no new entries"), ({"capacity": 2}, "at most 2 entries")],
)
def test_a_shut_league_says_why_and_keeps_a_sheet_that_was_sent(browser, organiser, settings, said):
    Season(organiser, **settings).enter_guests(sheet("Birch"), sheet("Cedar"))
    assert said in words(browser.get(ENTER))
    assert not read(browser.get(ENTER)).textarea
    refused = browser.post(ENTER, text(COMBO) | {"confirm": 1})
    assert said in words(refused)
    assert yaml.safe_load(read(refused).textarea.text) == COMBO


def test_an_entry_that_needs_approval_says_so(browser, organiser):
    Season(organiser, approval=True)
    assert "Awaiting approval" in words(confirm(browser, browser.post(ENTER, text(COMBO))))


def test_entering_twice_offers_the_sheet_to_the_first_entry(browser, organiser, owner):
    entry = Season(organiser).enter(owner, COMBO)
    offer = read(browser.post(ENTER, text(COMBO))).select_one("[formaction]")
    assert offer["formaction"].endswith(f"/{entry['id']}/sheet/")


def test_a_confirmation_for_a_stage_that_has_locked_is_asked_again(browser, organiser, owner):
    _season, path = played(organiser, owner)
    reply = browser.post(f"{path}sheet/", text(COMBO) | {"confirm": 1})
    assert read(reply).select_one("[name=confirm]")["value"] == "2"
    assert "too late for that one. You can seal it for Stage 2" in words(reply)
    refused = browser.post(f"{path}sheet/", text(sheet(COMBO["name"], "guard")) | {"confirm": 1})
    assert "too late for that one. What follows is about Stage 2" in words(refused)
    assert not Submission.objects.filter(stage__number=2).exists()


def test_a_checked_sheet_can_be_taken_back_to_mend(browser, organiser):
    Season(organiser)
    checked = browser.post(ENTER, text(COMBO))
    assert "too late" not in words(checked)
    form = read(press(browser, read(checked).select_one("[name=mend]"), checked))
    assert (yaml.safe_load(form.textarea.text), form.select(".bad")) == (COMBO, [])
    assert not Entry.objects.exists()


def test_a_sheet_that_new_rules_forbid_is_warned_of(browser, organiser, owner):
    season = Season(organiser)
    path = f"/my/leagues/cup/entries/{season.enter(owner, COMBO)['id']}/"
    assert "ready to play" in words(browser.get(path))
    organiser.patch(season.path, {"rules": {"banned": ["sonic"]}})
    card = read(browser.get("/my/leagues/")).select_one("[hx-get]")
    for each in (path, card["hx-get"]):
        assert "would not play" in browser.get(each).text


def test_my_entry_tells_how_its_latest_stage_went_and_that_it_is_out(browser, organiser, owner):
    season = Season(organiser, stages=[{}, {}, {"take": 2}])
    path = f"/my/leagues/cup/entries/{season.enter(owner, sheet('Ash', hp=10))['id']}/"
    assert not read(browser.get(path)).select(".latest")
    season.play(sheet("Birch", hp=5)).play(sheet("Cedar"), sheet("Dune", hp=30))
    for each in (path, f"{path}outlook/"):
        page = soup(browser.get(each))
        assert texts(page, ".latest") == ["3 Stage 2 · Its matches Points 3 · won 1, drew 0, lost 2"]
        assert "did not qualify" in page.text
    season.play()
    assert texts(read(browser.get("/my/leagues/")), ".final .rank") == ["3"]


def test_a_withdrawn_entry_comes_back_with_its_sheet(browser, organiser, owner):
    _season, path = played(organiser, owner)
    assert "is withdrawn" in words(browser.post(f"{path}withdraw/", follow=True))
    offered = read(browser.get(f"{path}sheet/")).textarea.text
    assert "ready to play" in words(confirm(browser, browser.post(f"{path}sheet/", {"sheet": offered})))


def test_a_level_is_previewed_then_sealed_then_played(browser, organiser, owner):
    season, path = played(organiser, owner)
    page = read(browser.get(f"{path}between-stages/"))
    open_levels = [(i["name"], i["value"]) for i in page.select("[type=radio]:not([disabled])")]
    assert open_levels == [(f"level-{s}", n) for s in ("attack", "sonic") for n in "12"] + [
        ("level-guard", "1")
    ]
    card = page.find("input", {"name": "level-attack", "value": "2"}).find_parent("label").get_text()
    assert "Charge 3 · cooldown 3" in card
    assert "first on turn 3" in card
    assert "Also moves: Sonic" in card
    preview = browser.post(f"{path}between-stages/", {"level-attack": 2}, headers={"HX-Request": "true"})
    before, after = read(preview)("table")
    assert ("Lv2" in before.text, "Lv2" in after.text) == (False, True)
    checked = browser.post(f"{path}between-stages/", {"level-attack": 2})
    assert "from Lv1 to Lv2" in words(checked)
    confirm(browser, checked)
    season.lock(2)
    assert [skill["level"] for skill in season.lineup(2)["Ash"]["sheet"]["skills"]] == [2, 1, 1]


def test_a_level_that_is_not_earned_or_not_a_level_is_refused(browser, organiser, owner):
    _season, path = played(organiser, owner)
    assert "needs 2 uses" in words(browser.post(f"{path}between-stages/", {"level-attack": 3}))
    assert browser.post(f"{path}between-stages/", {"level-attack": "x"}).status_code == 400


@pytest.mark.parametrize(
    ("levels", "said", "charts"), [("automatic", "are automatic", 2), ("off", "are off", 0)]
)
def test_there_is_nothing_to_choose_unless_levels_are_chosen(browser, organiser, owner, levels, said, charts):
    page = read(browser.get(f"{played(organiser, owner, levels=levels)[1]}between-stages/"))
    assert said in page.text
    assert not page.select("[type=radio]:not([disabled]), button")
    assert len(page.select("#before-and-after table")) == charts


def test_my_leagues_puts_the_next_deadline_first_in_a_fixed_number_of_queries(browser, organiser, owner):
    counts = []
    for slug, stage in [("soon", {"deadline": "1 day"}), ("never", {}), ("later", {"deadline": "9 days"})]:
        season = Season(organiser, slug, [stage])
        season.enter(owner, sheet(slug))
        season.appoint("owner", "auditor")
        with CaptureQueriesContext(connection) as queries:
            page = read(browser.get("/my/leagues/"))
        counts.append(len(queries))
    assert [name.text for name in page("h3")] == ["soon", "later", "never"]
    assert len(set(counts)) == 1


def test_an_invitations_link_is_used_up_only_by_accepting_it(browser, organiser):
    code = organiser.post(f"{Season(organiser, visibility='private').path}invitations/")["code"]
    assert read(browser.get("/my/invitations/", {"code": code})).find(id="id_code")["value"] == code
    assert browser.get(ENTER).status_code == 404
    assert "wrong, used or revoked" in words(browser.post("/my/invitations/", {"code": "guess"}))
    assert browser.post("/my/invitations/", {"code": code}).url == "/leagues/cup/"
    assert read(browser.get("/my/leagues/")).find(href=ENTER)


def test_a_character_is_saved_with_a_large_photo_then_edited_then_deleted(browser, owner):
    checked = browser.post("/my/library/save/", text(COMBO))
    refused = confirm(browser, checked, story="A storm.", picture=upload(bytes(13 * 2**20)))
    assert "at most 12 MiB" in words(refused)
    assert "A storm." in read(refused).textarea.text
    assert owner.all("me/characters/") == []
    confirm(browser, refused, story="A storm.", picture=upload(picture().ljust(5 * 2**20, b"\0")))
    [kept] = owner.all("me/characters/")
    confirm(browser, browser.post("/my/library/save/", text(sheet("Birch")) | {"character": kept["id"]}))
    [edited] = owner.all("me/characters/")
    assert (edited["name"], edited["story"], edited["picture"]) == ("Birch", "A storm.", kept["picture"])
    assert read(browser.get("/my/library/")).img["src"] == kept["picture"]
    browser.post(f"/my/library/{kept['id']}/", {"story": "", "remove_picture": "on"})
    assert not read(browser.get("/my/library/")).img
    assert "Nothing here yet" in words(browser.post(f"/my/library/{kept['id']}/delete/", follow=True))


def test_a_character_built_for_a_league_keeps_its_rules(browser, owner):
    heavy = text(sheet("Ash", hp=80))
    assert "the budget is 10" in words(browser.post("/my/library/save/", heavy))
    assert "a mapping" in words(browser.post("/my/library/save/", heavy | {"rules": "[20]"}))
    confirm(browser, browser.post("/my/library/save/", heavy | {"rules": '{"budget": 20}'}))
    assert owner.all("me/characters/")[0]["rules"] == {"budget": 20}


def test_the_owner_hears_why_an_organiser_removed_their_story(browser, organiser, owner):
    entry = Season(organiser).enter(owner, COMBO)["id"]
    path = f"/my/leagues/cup/entries/{entry}/"
    assert "A storm." in words(browser.post(f"{path}profile/", {"story": "A storm."}, follow=True))
    organiser.client.force_login(organiser.player)
    organiser.client.post(
        f"/leagues/cup/console/entries/{entry}/remove-profile/", {"reason": "Rude."}, "multipart"
    )
    said = words(browser.get(path))
    assert "Rude." in said
    assert "A storm." not in said


@pytest.mark.parametrize(("path", "limit"), [(ENTER, "submission"), ("/my/library/save/", "write")])
def test_checking_a_sheet_spends_practice_and_only_confirming_spends_more(
    browser, organiser, settings, path, limit
):
    Season(organiser)
    settings.RATE_LIMITS = read_rates(f"{limit}=1/h,practice=2/h")
    checks = [browser.post(path, text(COMBO)) for _ in range(3)]
    assert [reply.status_code for reply in checks] == [200, 200, 429]
    assert confirm(browser, checks[0]).redirect_chain
    assert confirm(browser, checks[1]).status_code == 429


def test_a_card_in_my_leagues_shows_the_receipt_and_leads_to_it(browser, organiser, owner):
    entry = Season(organiser).enter(owner, COMBO)
    card = soup(browser.get(read(browser.get("/my/leagues/")).select_one(".card [hx-get]")["hx-get"]))
    assert texts(card, "code") == [f"{entry['receipt'][:12]}…"]
    path, _mark, part = card.find("a", string="See or download it")["href"].partition("#")
    assert entry["receipt"] in read(browser.get(path)).find(id=part).text


def test_choosing_a_league_on_a_characters_page_saves_its_story_first(browser, organiser, owner):
    Season(organiser)
    kept = owner.post("me/characters/", {"sheet": COMBO})["id"]
    path = f"/my/library/{kept}/"
    page = read(browser.get(path))
    sent = {each["name"]: each["value"] for each in page.select("#profile [name=shown], [form=profile]")}
    refused = browser.post(path, sent | {"story": "x" * 2001}, follow=True)
    assert "were not saved" in words(refused)
    check = browser.post(path, sent | {"story": "Born in a storm."}, follow=True)
    assert (check.redirect_chain, texts(read(check), ".story")) == ([(ENTER, 307)], ["Born in a storm."])
