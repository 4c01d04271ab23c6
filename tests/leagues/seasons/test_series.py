"""One season after another."""

import json

import pytest
from django.test import Client

from engine.proof.differences import Mismatch
from leagues.seasons.models import League
from leagues.webhooks.models import Webhook
from tests.cast import Person, Season, ladder, mech_season, sheet, squads
from tests.leagues.matches.test_divisions import DIVISIONS, divisions
from tests.leagues.proof.test_bundles import verified
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup


def following(season, slug="next", **keys):
    season.organiser.post(f"{season.path}copy/", {"slug": slug, "name": slug.title(), **keys})
    copy = Season.__new__(Season)
    vars(copy).update(vars(season), slug=slug, path=f"leagues/{slug}/")
    return copy


def invited(season):
    return [each["username"] for each in season.organiser.all(f"{season.path}invitations/")]


def test_returning_characters_are_seeded_by_the_last_season_and_that_is_in_the_proof(organiser):
    season = Season(organiser).play(*ladder("ABC"))
    unplayed = following(season, "skipped")
    copy = following(following(unplayed, "deleted"))
    organiser.delete("leagues/deleted/")
    copy.play(sheet("New"), *ladder("CBA"))
    assert list(copy.lineup()) == ["A", "B", "C", "New"]
    season.rule("disqualify", entry="A", penalty="forfeit")
    verified(copy)
    copy.void()
    assert list(copy.play().lineup()) == ["B", "C", "A", "New"]
    verified(copy)


def test_an_order_that_is_not_in_the_trail_does_not_verify(organiser):
    copy = following(Season(organiser, stages=[{}, DIVISIONS]).play(*ladder("ABCD")).play())
    entries = copy.enter_guests(*ladder("ABCD"))
    copy.play()
    League.objects.filter(slug="next").update(carried_in={"divisions": [entries[2]["id"], entries[0]["id"]]})
    with pytest.raises(Mismatch):
        verified(copy.play())


def test_divisions_carry_over_with_their_promotions(organiser):
    season = Season(organiser, stages=[DIVISIONS]).play(*ladder("ABCDEFGH"))
    copy = following(season).play(*ladder("ZHGFDCBA"))
    assert divisions(copy, 1) == ["ABFG", "CDHZ"]
    verified(copy)


def test_a_name_is_kept_for_its_owner_in_every_season(organiser, owner, rival):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch")).submit(owner, entry, sheet("Alder"))
    copy = following(season)
    for name in ("ash", "Alder", "Birch"):
        assert copy.enter(rival, sheet(name), 409)["code"] == "name_taken"
    for name, guest in (("Alder", "owner"), ("Birch", "Someone else")):
        organiser.post(f"{copy.path}entries/", {"sheet": sheet(name), "guest": guest}, 409)
    copy.submit(rival, copy.enter(rival, sheet("Cedar")), sheet("Alder"), 409)
    season.enter(Person("third"), sheet("Cedar"), 409)
    copy.enter(owner, sheet("Alder"))
    copy.enter_guests(sheet("Birch"))


def test_players_are_asked_back_unless_they_were_put_out(organiser, owner, rival):
    season = Season(organiser)
    others = {name: Person(name) for name in ("rejected", "revoked")}
    entries = {
        name: season.enter(each, sheet(name))
        for name, each in {"owner": owner, "rival": rival, **others}.items()
    }
    organiser.post(f"{season.path}entries/{entries['rejected']['id']}/reject/", {"reason": "Rude."})
    organiser.post(f"{season.path}bars/", {"username": "rival", "reason": "Rude."})
    invitation = organiser.post(f"{season.path}invitations/", {"username": "revoked"})
    organiser.delete(f"{season.path}invitations/{invitation['id']}/")
    copy = following(season, visibility="private")
    assert (invited(copy), invited(following(season, "quiet", invite_players=False))) == (["owner"], [])
    copy.enter(owner, sheet("owner"))


@pytest.mark.parametrize("game", ["flipflop", "mech"])
def test_a_player_returns_with_one_press(organiser, owner, game):
    first, second = squads(2) if game == "mech" else ladder("AB")
    season = mech_season(organiser, 2) if game == "mech" else Season(organiser, stages=2, levels="automatic")
    season.enter(owner, first)
    copy, pages = following(season.play(second).play()), browser(owner)
    form = soup(pages.get("/leagues/next/")).select_one(".now form")
    pages.post(form["action"], {each["name"]: each["value"] for each in form(["input", "button"])})
    assert copy.play(second).lineup()[first["name"]]["sheet"] == season.lineup()[first["name"]]["sheet"]


def test_webhooks_are_kept_only_on_request(organiser):
    season = Season(organiser)
    hook = organiser.post(
        f"{season.path}webhooks/", {"url": "https://hooks.test/in", "events": ["stage.locked"]}
    )
    following(season, "quiet")
    following(season, keep_webhooks=True)
    kept = Webhook.objects.exclude(league__slug="cup").values_list("league__slug", "url", "secret", "events")
    assert list(kept) == [("next", "https://hooks.test/in", hook["secret"], ["stage.locked"])]


def test_the_history_counts_only_the_seasons_that_the_reader_may_see(organiser, stranger):
    first = Season(organiser).play(*ladder("ABC"))
    second = following(first).play(*ladder("BCA"))
    following(second, "inner", visibility="private").play(*ladder("CBA"))

    def history(reader):
        series = reader.get(f"{first.path}series/")
        assert reader.all(f"{second.path}series/all-time/?limit=2") == series["all_time"]
        table = [
            (row["rank"], row["name"], row["seasons"], row["titles"], row["wins"])
            for row in series["all_time"]
        ]
        return (
            [each["slug"] for each in series["seasons"]],
            [each["name"] for each in series["hall_of_fame"]],
            table,
        )

    assert history(stranger) == (
        ["cup", "next"],
        ["B", "A"],
        [(1, "B", 2, 1, 3), (2, "A", 2, 1, 2), (3, "C", 2, 0, 1)],
    )
    assert history(organiser)[:2] == (["cup", "next", "inner"], ["C", "B", "A"])
    page = soup(Client().get("/leagues/next/series/"))
    assert [each.text for each in page.select("#seasons a")] == ["Next", "Cup"]


def test_being_asked_back_once_is_no_invitation_for_ever(organiser, owner, rival):
    season = Season(organiser)
    for person in (owner, rival):
        season.enter(person, sheet(person.player.username))
    second = following(season.play(), visibility="private")
    second.enter(rival, sheet("rival"))
    second.play(sheet("Birch")).rule("disqualify", entry="rival", penalty="forfeit")
    assert (
        invited(following(second, "third")),
        invited(following(second, "quiet", invite_players=False)),
    ) == (["owner"], [])


def test_a_public_season_does_not_show_a_private_ones_order(organiser):
    season = Season(organiser, visibility="private").play(*ladder("CAB"))
    assert list(following(season, visibility="public").play(*ladder("ABC")).lineup()) == ["A", "B", "C"]
    assert list(following(season, "inner").play(*ladder("ABC")).lineup()) == ["C", "A", "B"]


def test_a_character_that_returns_and_is_renamed_keeps_its_seed(organiser):
    copy = following(Season(organiser).play(*ladder("AB")))
    _second, first = copy.enter_guests(*ladder("BA"))
    copy.submit(organiser, first, sheet("X"))
    assert list(copy.play().lineup()) == ["X", "B"]


def test_the_build_on_offer_is_the_last_that_is_legal(organiser, owner):
    season = Season(organiser, stages=[{}, {"budget": 30}])
    entry = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch")).submit(owner, entry, sheet("Ash", hp=120))
    following(following(season.play(), "skipped"))
    offered = soup(browser(owner).get("/leagues/next/")).select_one(".now [name=sheet]")["value"]
    assert json.loads(offered)["hp"] == 20
