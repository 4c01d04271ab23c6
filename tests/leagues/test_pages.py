from leagues.players.models import Player
from leagues.players.services import first_admin_key
from tests.cast import PASSWORD, Season, sheet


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
