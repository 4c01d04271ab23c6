from django.utils.html import escape

from leagues.players.models import Player
from leagues.players.services import first_admin_key
from tests.cast import PASSWORD, Season, ladder, sheet


def test_the_home_page_leads_to_a_table_and_a_log_where_names_stay_text(client, organiser):
    season = Season(organiser, name="<i>Cup</i>")
    season.enter_guests(sheet("<i>Ash</i>"), sheet("Birch", "smash"))
    season.lock()
    trip = ["/", "/leagues/cup/", f"/matches/{season.rows('matches')[0]['id']}/"]
    pages = [client.get(path).content.decode() for path in trip]
    assert all(f'href="{path}"' in page for page, path in zip(pages, trip[1:], strict=False))
    assert all("&lt;i&gt;" in page and "<i>" not in page for page in pages)


def test_a_private_leagues_page_is_not_found(client, organiser):
    Season(organiser, visibility="private")
    assert client.get("/leagues/cup/").status_code == 404


def test_the_first_admins_link_works_once(client, db):
    link = f"/first-admin/{first_admin_key()}/"
    assert client.get("/first-admin/guess/").status_code == 403
    assert "too common" in client.post(link, {"username": "admin", "password": "password"}).content.decode()
    assert client.post(link, {"username": "admin", "password": PASSWORD}).url == "/admin/"
    assert client.post(link, {"username": "second", "password": PASSWORD}).status_code == 403
    assert list(Player.objects.values_list("username", "is_superuser")) == [("admin", True)]
    assert first_admin_key() is None


def test_a_row_with_a_bye_names_its_rule_and_shows_shares_that_add_up(client, organiser):
    season = Season(organiser, stages=[{"format": "swiss", "rounds": 3, "criteria": ["buchholz", "points"]}])
    season.play(*ladder("ABCDE"))
    row = next(row for row in season.rows("standings") if row["byes"])
    response = client.get(f"/leagues/cup/stages/1/standings/{row['entry']}/")
    step = response.context["steps"][0]
    assert sum(share["value"] for share in step["shares"]) == step["figure"] == row["values"]["buchholz"]
    assert all(words in response.content.decode() for words in ("Buchholz", "Byes", escape(step["rule"])))


def test_the_page_says_when_the_better_seed_went_on(client, organiser):
    season = (
        Season(organiser, stages=[{}, {"take": 2}]).play(sheet("A", hp=30), sheet("B"), sheet("C")).play()
    )
    assert "The better seed went on: B." in client.get(f"/leagues/{season.slug}/").content.decode()
