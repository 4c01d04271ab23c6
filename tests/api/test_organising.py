from tests.cast import Season, ladder, sheet


def readiness(season, number):
    return {row["name"]: row["reason"] or row["status"] for row in season.rows("readiness", number)}


def test_an_organiser_sees_who_has_submitted_would_carry_over_or_would_sit_out(organiser, owner, rival):
    season = Season(organiser, stages=2)
    sent, gone = season.enter(owner, sheet("Sent")), season.enter(rival, sheet("Gone"))
    season.play(sheet("Idle"), sheet("Banned", "smash"))
    season.submit(owner, sent, sheet("Sent"))
    rival.delete(f"{season.path}entries/{gone['id']}/")
    organiser.patch(season.path, {"rules": {"banned": ["smash"]}})
    expected = {"Sent": "submitted", "Gone": "withdrawn", "Idle": "carries_over", "Banned": "illegal_sheet"}
    assert readiness(season, 2) == expected
    assert organiser.all(f"{season.path}stages/2/readiness/?limit=1") == season.rows("readiness", 2)
    owner.get(f"{season.path}stages/2/readiness/", 403)
    assert set(season.play().lineup(2)) == {"Sent", "Idle"}
    assert {row["name"]: row["reason"] for row in season.rows("absences", 2)}.items() < expected.items()


def test_a_full_league_refuses_the_next_entry(organiser, owner):
    season = Season(organiser, capacity=2)
    season.enter_guests(*ladder("AB"))
    assert "at most 2 entries" in season.enter(owner, sheet("Ash"), 409)["detail"]


def test_with_approval_only_approved_entries_play(organiser, owner, rival, auditor):
    season = Season(organiser, approval=True)
    approved, rejected, pending = (season.enter(p, sheet(p.player.username)) for p in (owner, rival, auditor))
    assert pending["status"] == "pending"
    owner.post(f"{season.path}entries/{approved['id']}/approve/", None, 403)
    organiser.post(f"{season.path}entries/{approved['id']}/approve/")
    organiser.post(f"{season.path}entries/{rejected['id']}/reject/", {"reason": "Members only."})
    assert "Members only." in season.submit(rival, rejected, sheet("rival"), 409)["detail"]
    assert list(season.play(sheet("Guest")).lineup()) == ["owner", "Guest"]
    assert [(row["name"], row["reason"]) for row in season.rows("absences")] == [("auditor", "not_approved")]


def test_a_rejection_can_be_taken_back_if_there_is_still_room(organiser, owner):
    season = Season(organiser, capacity=2)
    path = f"{season.path}entries/{season.enter(owner, sheet('Ash'))['id']}/"
    organiser.post(f"{path}reject/", {"reason": "A slip."})
    season.enter_guests(*ladder("AB"))
    organiser.post(f"{path}approve/", None, 409)
    organiser.patch(season.path, {"capacity": None})
    assert organiser.post(f"{path}approve/")["status"] == "approved"
    assert "Ash" in season.play().lineup()


def test_a_private_league_is_entered_by_invitation(organiser, owner, rival):
    season = Season(organiser, visibility="private")
    season.enter(owner, sheet("Ash"), 404)
    invitation = organiser.post(f"{season.path}invitations/", {"username": "owner"})
    owner.get(season.path)
    owner.post(f"{season.path}invitations/", {"username": "rival"}, 403)
    organiser.delete(f"{season.path}invitations/{invitation['id']}/")
    owner.get(season.path, 404)

    code = organiser.post(f"{season.path}invitations/")["code"]
    assert code not in str([season.trail(), organiser.all(f"{season.path}invitations/")])
    assert owner.post("me/invitations/", {"code": code})["slug"] == "cup"
    season.enter(owner, sheet("Ash"))
    rival.post("me/invitations/", {"code": code}, 404)


def test_a_copy_keeps_settings_and_people_but_no_entries_or_dates(organiser, owner, auditor):
    stages = [
        {"deadline": "2099-01-01 10:00", "groups": 2},
        {"format": "swiss", "take": 4, "deadline": "2 days", "budget": 12},
    ]
    season = Season(
        organiser, stages=stages, visibility="private", rules={"turn_limit": 50}, levels="automatic"
    )
    season.appoint("auditor", "auditor")
    organiser.post(f"{season.path}invitations/", {"username": "owner"})
    season.play(*ladder("ABCD"))
    auditor.post(f"{season.path}copy/", {"slug": "next"}, 403)
    organiser.post(
        f"{season.path}copy/", {"slug": "next", "name": "Next Season", "rules": {"budget": 11}}, 201
    )

    copy = owner.get("leagues/next/")
    assert (copy["name"], copy["rules"], copy["levels"]) == (
        "Next Season",
        {"turn_limit": 50, "budget": 11},
        "automatic",
    )
    first, second = copy["stages"]
    assert (first["state"], first["groups"], first["deadline"]) == ("open", 2, None)
    assert (second["take"], second["budget"], second["duration"]) == (4, 12, "P2DT00H00M00S")
    auditor.post(f"me/offers/{auditor.all('me/offers/')[0]['id']}/accept/")
    assert (auditor.all("leagues/next/staff/"), auditor.all("leagues/next/entries/")) == (
        organiser.all(f"{season.path}staff/"),
        [],
    )


def test_cancelling_keeps_results_and_keeps_sheets_sealed(organiser, owner):
    season = Season(organiser, stages=2).play(*ladder("AB"))
    entry = season.enter(owner, sheet("Ash"))
    owner.post(f"{season.path}cancel/", {"reason": "Mine."}, 403)
    league = organiser.post(f"{season.path}cancel/", {"reason": "The hall is shut."})
    assert [stage["state"] for stage in league["stages"]] == ["finished", "cancelled"]
    assert "The hall is shut." in season.submit(owner, entry, sheet("Ash"), 409)["detail"]
    assert season.lock(2, 409)["code"] == "league_cancelled"
    assert (season.ranks(), season.lineup(2), league["champions"]) == ([(1, "A"), (2, "B")], {}, [])


def test_approving_passes_neither_a_players_limit_nor_one_who_moved_up(organiser, owner, rival):
    season = Season(organiser, stages=[{}, {"take": 2}])
    a, b, c = ladder("ABC")
    first = season.enter(owner, sheet("First"))
    organiser.post(f"{season.path}entries/{first['id']}/reject/", {"reason": "A slip."})
    second, reserve = season.enter(owner, b), season.enter(rival, c)
    assert (
        organiser.post(f"{season.path}entries/{first['id']}/approve/", None, 409)["code"] == "already_entered"
    )

    organiser.post(f"{season.path}entries/{second['id']}/approve/")
    season.play(a)
    organiser.post(f"{season.path}entries/{second['id']}/reject/", {"reason": "Another."})
    season.submit(rival, reserve, c)
    assert organiser.post(f"{season.path}entries/{second['id']}/approve/", None, 409)["code"] == "place_taken"


def test_a_name_once_played_stays_its_entrys(organiser, owner, rival):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch")).submit(owner, entry, sheet("Alder"))
    assert season.enter(rival, sheet("Ash"), 409)["code"] == "name_taken"
    season.submit(owner, entry, sheet("Ash"))
