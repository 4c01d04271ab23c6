"""A mask holds wherever people read, and changes no result or proof."""

import pytest

from engine.proof.differences import show
from leagues.lab.services import start_gauntlet
from leagues.proof.findings import as_shown, finding
from leagues.seasons.models import Place, Stage, Standing, UseCount
from leagues.webhooks.events import follow_trails
from leagues.webhooks.models import Delivery
from tests.api.world import HOOK, REASON
from tests.cast import PASSWORD, Person, Season, faults, mech_season, picture, sheet, squads, workers_running
from tests.leagues.web.organiser.conftest import Clerk
from tests.proving import download, report, verified
from tests.walking import everything_shown_to

RUDE = "zzrude"


def rude(name=f"{RUDE}-name", label=f"{RUDE}-label", **more):
    return sheet(name, skills=[{"skill": "attack", "label": label}], lines=[[label]], **more)


def mask(season, person=None, status=201, **what):
    return (person or season.organiser).post(f"{season.path}masks/", what | REASON, status)


def places_showing(person, **named):
    """But for the bundle, which keeps the originals."""
    shown = dict(everything_shown_to(person, ["get"], **named))
    assert len(shown) > 200
    return [
        where for where, text in shown.items() if RUDE in text.partition("} ")[2] and "/bundle/" not in where
    ]


@pytest.fixture
def troll(db):
    return Person(f"{RUDE}-player")


@pytest.fixture
def season(organiser, troll, rival):
    season = Season(organiser, stages=2, levels="automatic")
    organiser.post(f"{season.path}webhooks/", HOOK)
    season.entry = season.enter(troll, rude(f"{RUDE}-first"))
    season.submit(troll, season.entry, rude(hp=30))
    troll.put(f"{season.path}entries/{season.entry['id']}/story/", {"story": f"{RUDE} story"})
    troll.put(f"{season.path}entries/{season.entry['id']}/picture/", picture())
    season.enter(rival, sheet("Birch"))
    season.play(sheet("Cedar", hp=5))
    with workers_running():
        start_gauntlet(actor=rival.actor, sheet=sheet("Date"), stage=Stage.objects.get(number=1))
    rival.post("moderation/reports/", {"league": "cup", "entry": season.entry["id"], **REASON})
    return season


@pytest.mark.parametrize("reader", ["superuser", pytest.param("rival", marks=pytest.mark.slow)])
def test_no_route_shows_what_a_hidden_player_wrote(request, season, superuser, reader, caplog):
    season.play()
    follow_trails()
    assert RUDE in str(list(Delivery.objects.values_list("body")))
    hidden = superuser.post(f"moderation/players/{RUDE}-player/suspend/", {"hide": True, **REASON})
    assert places_showing(request.getfixturevalue(reader), username=[hidden["player"]]) == []
    assert RUDE not in str(list(Delivery.objects.values_list("body")))
    assert (
        superuser.client.get(f"/api/v1/{season.path}entries/{season.entry['id']}/picture/").status_code == 404
    )
    assert f"{RUDE}-label".encode() in download(season)
    verified(season)
    assert report(season, 2)["state"] == "agrees"


def test_a_masked_entry_plays_on_and_undoing_restores_all(season, stranger, troll):
    def everything():
        paths = ["entries/", "stages/1/lineup/", "stages/1/standings/", "stages/1/matches/"]
        return [stranger.all(season.path + path) for path in paths]

    before = everything()
    actions = [mask(season, text=text) for text in (f"{RUDE}-name", f"{RUDE}-label", f"{RUDE} story")]
    assert f"{RUDE}-name" not in str(everything())
    assert f"{RUDE}-label" not in str(everything())
    assert len(troll.all("me/notices/")) == 3
    for action in actions:
        season.organiser.post(f"{season.path}masks/{action['id']}/undo/", REASON)
    assert everything() == before

    [stand_in] = mask(season, text=f"{RUDE}-name")["stand_ins"]
    season.play()
    assert season.ranks(2)[0] == (1, stand_in)
    verified(season)


def test_a_mask_reaches_the_findings_of_a_reverification(season, superuser):
    Standing.objects.all().delete()
    UseCount.objects.all().delete()
    Place.objects.filter(entry=season.entry["id"]).update(sheet=sheet("Date"))
    made = report(season)
    path = f"{season.path}stages/1/reverifications/{made['id']}/"
    assert (f"{RUDE}-name" in str(made), f"{RUDE}-label" in str(made)) == (True, True)

    actions = [mask(season, text=f"{RUDE}-name"), mask(season, entry=season.entry["id"], part="labels")]
    for shown in (season.organiser.get(path), report(season)):
        assert (RUDE in str(shown), "Birch" in str(shown)) == (False, True)
        assert any(actions[0]["stand_ins"][0] in each["message"] for each in shown["findings"])
    superuser.client.force_login(superuser.player)
    pages = ("/leagues/cup/audit/stages/1/reverifications/{}/", "/admin/proof/reverification/{}/change/")
    for page in pages:
        for language in ("en", "ja"):
            text = superuser.client.get(page.format(made["id"]), HTTP_ACCEPT_LANGUAGE=language).text
            assert (RUDE in text, "Birch" in text) == (False, True)

    for action in actions:
        season.organiser.post(f"{season.path}masks/{action['id']}/undo/", REASON)
    assert season.organiser.get(path) == made


def test_a_finding_is_masked_where_it_quotes_a_text_in_part_but_not_within_a_word(organiser):
    long = f'"{RUDE}"\n' * 30 + "end"
    season = Season(organiser, description=long)
    season.play(sheet("Ash"), sheet("Ashen"))
    [[_of_long], [of_ash]] = [mask(season, text=text)["stand_ins"] for text in (long, "Ash")]
    found = finding("setting_differs", "Ash, Ashen: %(value)s", words={"value": show([long])}, stored=[long])
    [shown] = as_shown(Stage.objects.get().league, [found])
    assert RUDE not in str(shown)
    assert shown["messages"]["en"].startswith(f"{of_ash}, Ashen: ")


def test_a_masked_name_cannot_be_sent_again(season, owner):
    mask(season, text=f"{RUDE}-first")
    assert faults(season.enter(owner, rude(f"{RUDE}-first"), 400)) == [("masked", "/sheet/name")]


def test_a_leagues_own_words_can_be_masked_and_only_an_admin_lifts_an_admins_mask(
    organiser, superuser, stranger, caplog
):
    season = Season(organiser, description=f"{RUDE} words", stages=[{"name": f"{RUDE} stage"}])
    season.play(sheet("Ash"), sheet("Birch")).rule(
        "disqualify", entry="Ash", penalty="forfeit", reason=f"{RUDE} why"
    )
    actions = [mask(season, superuser, text=f"{RUDE} {what}") for what in ("words", "stage", "why")]
    assert places_showing(stranger, number=[1]) == []
    verified(season)
    organiser.patch(season.path, {"description": f"{RUDE} words"}, 400)
    organiser.post(f"{season.path}masks/{actions[0]['id']}/undo/", REASON, 403)
    superuser.post(f"moderation/actions/{actions[0]['id']}/undo/", REASON)
    assert stranger.get(season.path)["description"] == f"{RUDE} words"


def test_a_mask_tells_nothing_of_a_sealed_label(organiser, owner):
    season = Season(organiser)
    season.enter(owner, rude())
    assert mask(season, status=404, text=f"{RUDE}-label") == mask(season, status=404, text="absent")


def test_a_squads_name_is_masked_in_its_log(organiser, stranger):
    season, [first, second] = mech_season(organiser), squads(2)
    path = f"matches/{season.play(first, second).rows('matches')[0]['id']}/log/"
    assert first["name"] in str(stranger.get(path))
    mask(season, text=first["name"])
    log = stranger.get(path)
    assert (log["verified"], first["name"] in str(log)) == (True, False)


def test_a_masked_username_still_signs_in_and_stays_taken(troll, superuser, stranger):
    superuser.post(f"moderation/players/{RUDE}-player/mask/", REASON)
    credentials = {"username": f"{RUDE}-player", "password": PASSWORD}
    assert troll.get("me/")["username"].startswith("masked-")
    stranger.post("tokens/", credentials, 201)
    stranger.post("players/", credentials, 409)


def test_an_organiser_masks_from_the_entrys_page(season, organiser, stranger):
    clerk = Clerk(organiser).open(f"/leagues/cup/entries/{season.entry['id']}/").follow("Mask a name or text")
    clerk.press("Mask it", what=f"text {RUDE}-label", reason="Rude.")
    assert f"{RUDE}-label" not in str(season.lineup())
    assert "exactly that text" in clerk.press("Mask it", text="absent", reason="Rude.").error("text")
    clerk.follow("Undo").press("Undo", reason="A mistake.")
    assert f"{RUDE}-label" in str(season.lineup())


def test_hiding_a_player_masks_no_text_that_is_anothers(organiser, troll, superuser, stranger):
    season = Season(organiser)
    season.enter(troll, sheet("Cup"))
    superuser.post(f"moderation/players/{RUDE}-player/suspend/", {"hide": True, **REASON})
    assert stranger.get(season.path)["name"] == "Cup"


def test_what_is_masked_does_not_come_back_in_another_spelling_or_place(season, organiser, troll, owner):
    [stand_in] = mask(season, text=f"{RUDE}-label")["stand_ins"]
    for text in (f"{RUDE} story", f"{RUDE}-first", "Cedar"):
        mask(season, text=text)
    refusals = [
        troll.put(f"{season.path}entries/{season.entry['id']}/story/", {"story": f"{RUDE} Story"}, 400),
        season.enter(owner, rude(f"{RUDE}-first".upper()), 400),
        season.enter(owner, rude("Date", stand_in), 400),
        organiser.post(f"{season.path}entries/", {"sheet": sheet("Elm"), "guest": "cedar"}, 400),
    ]
    assert [refusal["errors"][0]["code"] for refusal in refusals] == ["masked"] * 4


@pytest.mark.parametrize("text", ["Aoi", "Ash"])
def test_a_roster_can_be_sent_again_after_a_mask(organiser, text):
    season = Season(organiser)
    roster = b"player,sheet\nAoi,name:Ash HP:20 1:[attack]\nRen,name:Birch HP:20 1:[attack]"
    organiser.post(f"{season.path}roster/", roster)
    mask(season, text=text)
    organiser.post(f"{season.path}roster/", roster)
    assert text not in str(entries := organiser.all(f"{season.path}entries/"))
    assert len(entries) == 2


def test_the_next_season_inherits_masks_until_they_are_undone(season, organiser, troll, stranger):
    action = mask(season, text=f"{RUDE}-label")
    mask(season, text="Cup")
    season.play()
    assert organiser.post(f"{season.path}copy/", {"slug": "two", "carry_levels": True})["name"] == "two"
    troll.post("leagues/two/entries/", {"sheet": rude(label="clean")})
    assert f"{RUDE}-label" not in str(stranger.all("leagues/two/audit/"))
    organiser.post(f"{season.path}masks/{action['id']}/undo/", REASON)
    assert f"{RUDE}-label" in str(stranger.all("leagues/two/audit/"))
    organiser.post("leagues/two/masks/", {"text": f"{RUDE}-label", **REASON})


def test_only_the_discord_messages_that_quote_it_are_dropped(organiser):
    season = Season(organiser, description="Words")
    organiser.post(f"{season.path}webhooks/", HOOK | {"style": "discord"})
    season.play(sheet("Ash_1"), sheet("Birch", hp=5))
    follow_trails()
    for text, left in [("Words", ["stage.locked", "stage.finished"]), ("Ash_1", ["stage.locked"])]:
        mask(season, text=text)
        assert [each.event for each in Delivery.objects.filter(state="waiting").order_by("pk")] == left
