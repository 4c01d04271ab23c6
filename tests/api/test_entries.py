import hashlib
import json

import pytest

from leagues.errors import NotSignedIn
from leagues.players.models import Player
from leagues.seasons.models import League
from leagues.seasons.services.submitting import enter
from tests.cast import Season, faults, sheet, squads

FRAPPLE = "名前:フラプル  HP:30(6*5)  素早さ:1\nスキル:1:〔トラップA〕〔ソニック〕〔トラップB〕"


def test_a_receipt_can_be_recomputed_from_what_the_player_is_given(organiser, owner):
    season = Season(organiser)
    reply = season.enter(owner, FRAPPLE, 201)
    parts = {
        "league": "cup",
        "stage": 1,
        "entry": reply["id"],
        "salt": reply["salt"],
        "sheet": reply["sheet"],
    }
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert hashlib.sha256(canonical.encode()).hexdigest() == reply["receipt"]
    assert season.trail()[-1]["details"]["receipt"] == reply["receipt"]


def test_the_owner_reads_back_the_text_as_sent(organiser, owner):
    season = Season(organiser)
    reply = season.enter(owner, FRAPPLE)
    [entry] = owner.all("me/entries/")
    assert (entry["league"], entry["name"]) == ("cup", "フラプル")
    stored = owner.get(f"{season.path}entries/{entry['id']}/sheet/")
    assert (stored["text"], stored["sheet"], stored["salt"]) == (FRAPPLE, reply["sheet"], reply["salt"])


@pytest.mark.parametrize("written", [dict, json.dumps])
@pytest.mark.parametrize(
    ("game", "sent", "fault"),
    [
        ("flipflop", squads(1)[0], ("other_game", "/sheet")),
        ("mech", sheet("Ash"), ("other_game", "/sheet")),
        ("mech", squads(1)[0] | {"lines": []}, ("unknown_key", "/sheet/lines")),
    ],
)
def test_a_sheet_of_another_game_is_told_so(organiser, owner, game, sent, fault, written):
    assert faults(Season(organiser, game=game).enter(owner, written(sent), 400)) == [fault]


def test_the_last_sheet_sent_is_the_one_that_plays(organiser, owner):
    season = Season(organiser)
    season.enter_guests(sheet("Birch"))
    entry = season.enter(owner, sheet("Ash"))
    last = season.submit(owner, entry, sheet("Alder", "smash"))
    season.submit(owner, entry, sheet("Alder", hp=500), 400)
    season.lock()
    place = season.lineup()["Alder"]
    assert (place["sheet"], place["receipt"], place["carried_over"]) == (
        last["sheet"],
        last["receipt"],
        False,
    )
    assert season.submit(owner, entry, sheet("Ash"), 409)["code"] == "no_open_stage"


def test_a_refused_sheet_lists_every_problem_in_place(organiser, owner):
    bad = {"name": "Ash", "hp": 7, "skills": ["sonic"], "lines": [["sonic"], ["sonik"]]}
    problem = Season(organiser).enter(owner, bad, 400)
    assert sorted(location for _code, location in faults(problem)) == ["/sheet/hp", "/sheet/lines/1/0"]


def test_a_dry_run_gives_hints_and_stores_nothing(organiser, owner):
    season = Season(organiser)
    before = season.trail()
    reply = owner.post(f"{season.path}entries/?dry_run=1", {"sheet": sheet("Ash")}, 200)
    assert (reply["id"], reply["receipt"]) == (None, None)
    assert "unspent_points" in [hint["code"] for hint in reply["hints"]]
    assert (season.trail(), owner.all("me/entries/")) == (before, [])

    entry = season.enter(owner, sheet("Ash"))
    path = f"{season.path}entries/{entry['id']}/sheet/"
    owner.put(f"{path}?dry_run=1", {"sheet": sheet("Alder")})
    assert owner.get(path)["receipt"] == entry["receipt"]


def test_a_misspelt_dry_run_does_not_submit(organiser, owner):
    problem = owner.post(f"{Season(organiser).path}entries/?dryrun=1", {"sheet": sheet("Ash")}, 400)
    assert "Did you mean 'dry_run'?" in problem["detail"]


def test_a_player_has_one_entry_unless_the_league_allows_more(organiser, owner):
    season = Season(organiser)
    season.enter(owner, sheet("Ash"))
    assert season.enter(owner, sheet("Alder"), 409)["code"] == "already_entered"
    organiser.patch(season.path, {"entries_per_player": 2})
    season.enter(owner, sheet("Alder"))


def test_two_characters_cannot_share_a_name(organiser, owner, rival):
    season = Season(organiser)
    season.enter(owner, sheet("Ash"))
    assert faults(season.enter(rival, sheet("ＡＳＨ"), 409)) == [("name_taken", "/sheet/name")]
    entry = season.enter(rival, sheet("Birch"))
    assert season.submit(rival, entry, sheet("ash"), 409)["code"] == "name_taken"


def test_only_its_owner_changes_an_entry(organiser, owner, rival, superuser):
    season = Season(organiser)
    entry = season.enter(owner, sheet("Ash"))
    for person in (rival, organiser, superuser):
        season.submit(person, entry, sheet("Ash", "smash"), 403)
        person.delete(f"{season.path}entries/{entry['id']}/", 403)


def test_an_entry_is_found_only_in_its_own_league(organiser, owner):
    entry = Season(organiser).enter(owner, sheet("Ash"))
    Season(organiser, "other").submit(owner, entry, sheet("Ash"), 404)


def test_a_withdrawn_entry_does_not_play_and_frees_its_name(organiser, owner, rival):
    season = Season(organiser)
    season.enter_guests(sheet("Birch"))
    entry = season.enter(owner, sheet("Ash"))
    owner.delete(f"{season.path}entries/{entry['id']}/")
    second = season.enter(rival, sheet("Ash"))
    season.lock()
    assert season.lineup()["Ash"]["entry"] == second["id"]
    assert season.stage()["entrants"] == 2
    rival.delete(f"{season.path}entries/{second['id']}/", 409)


def test_a_new_sheet_brings_a_withdrawn_entry_back_within_the_limit(organiser, owner):
    season = Season(organiser)
    first = season.enter(owner, sheet("Ash"))
    owner.delete(f"{season.path}entries/{first['id']}/")
    second = season.enter(owner, sheet("Alder"))
    assert season.submit(owner, first, sheet("Ash"), 409)["code"] == "already_entered"
    owner.delete(f"{season.path}entries/{second['id']}/")
    season.submit(owner, first, sheet("Ash"))
    assert [entry["name"] for entry in owner.all("me/entries/") if not entry["withdrawn_at"]] == ["Ash"]


def test_closing_entry_keeps_newcomers_out_but_not_new_sheets(organiser, owner, rival):
    season = Season(organiser)
    entry = season.enter(owner, sheet("Ash"))
    organiser.patch(season.path, {"entry_open": False})
    assert season.enter(rival, sheet("Birch"), 409)["code"] == "entry_closed"
    season.submit(owner, entry, sheet("Ash", "smash"))


def test_staff_who_compete_and_guests_are_marked_in_public(organiser, owner, superuser, stranger):
    season = Season(organiser)
    for person, name in [(organiser, "Oak"), (superuser, "Yew"), (owner, "Ash")]:
        season.enter(person, sheet(name))
    season.enter_guests(sheet("owner"))
    assert [(e["player"], e["staff"], e["guest"]) for e in stranger.all(f"{season.path}entries/")] == [
        ("organiser", True, False),
        ("superuser", True, False),
        ("owner", False, False),
        ("owner", False, True),
    ]


def test_a_sheet_on_its_way_while_its_account_closes_is_not_stored(organiser, owner):
    Season(organiser)
    Player.objects.filter(pk=owner.player.pk).update(is_active=False)
    with pytest.raises(NotSignedIn):
        enter(league=League.objects.get(), actor=owner.actor, sheet=sheet("Ash"))
    assert organiser.all("leagues/cup/entries/") == []
