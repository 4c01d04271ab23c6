"""docs/hosting.md, followed to the letter behind a real TLS proxy."""

import re
import ssl
from contextlib import suppress

import httpx
import pytest

from tests.processes.harness import PASSWORD, ROOT, Browser, free_port
from tests.processes.harness.process import find_program
from tests.processes.harness.servers import Web

pytestmark = pytest.mark.services

# Keeps Caddy on loopback, with its own authority, and out of the machine's trust store.
CADDY_ALONE = """{
    admin off
    default_bind 127.0.0.1
    local_certs
    skip_install_trust
    auto_https disable_redirects
}
"""


class Guide:
    """The page's code blocks, with a local name and free ports."""

    def __init__(self):
        name, self.port = f"league.localhost:{free_port()}", free_port()
        self.address = f"https://{name}"
        text = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8").partition("## Docker Compose")[0]
        text = text.replace("8000", str(self.port)).replace("league.example.org", name)
        self._blocks = re.findall(r"```\w+\n(.*?)```", text, re.DOTALL)

    def block(self, words):
        [block] = [block for block in self._blocks if words in block]
        return block

    def command(self, words):
        return ["bash", "-e", "-c", self.block(words)]


@pytest.fixture
def guide(stack):
    stack.env = {key: value for key, value in stack.env.items() if not key.startswith("XDG_")}
    stack.env |= {"HOME": str(stack.folder), "XDG_DATA_HOME": str(stack.folder)}
    return Guide()


def start_proxy(stack, guide):
    """Returns what a browser needs to trust it."""
    find_program("caddy")
    (stack.folder / "Caddyfile").write_text(CADDY_ALONE + guide.block("reverse_proxy"))
    caddy = stack.start("caddy", guide.command("caddy run"))
    caddy.wait_for_output("certificate obtained successfully")
    trust = ssl.create_default_context(cafile=stack.folder / "caddy/pki/authorities/local/root.crt")

    def healthy():
        with Browser(guide.address, verify=trust) as browser, suppress(httpx.ConnectError):
            return browser.get("/healthz").status_code == 200

    caddy.wait_for(healthy, "a healthy answer through the proxy")
    return trust


def test_a_league_is_served_through_the_proxy(stack, guide):
    web = stack.start("web", guide.command("flipflop serve"), kind=Web)
    assert web.address == guide.address
    trust = start_proxy(stack, guide)
    with Browser(guide.address, verify=trust) as browser:
        link = web.wait_for_output(r"one-time link: (\S+)")[1]
        assert browser.submit(link, username="admin", password=PASSWORD).url == f"{guide.address}/"
        browser.check_page("/admin/")

    with Browser(guide.address, verify=trust) as browser:
        credentials = {"username": "admin", "password": PASSWORD}
        browser.check_page("/sign-in/")
        tokenless = browser.post("/sign-in/", data=credentials, headers={"Origin": guide.address})
        assert tokenless.status_code == 403
        page = browser.submit(f"/sign-in/?next={guide.address}/api/v1/me/", **credentials)
        assert (page.url, page.json()["username"]) == (f"{guide.address}/api/v1/me/", "admin")
        assert {c.name: c.secure for c in browser.cookies.jar} == {"csrftoken": True, "sessionid": True}
        assert "max-age" in page.headers["Strict-Transport-Security"]

        def create(slug, origin):
            headers = {"X-CSRFToken": browser.cookies["csrftoken"], "Origin": origin}
            league = {"slug": slug, "name": slug, "stages": [{}]}
            return browser.post("/api/v1/leagues/", json=league, headers=headers).status_code

        assert [create(slug, guide.address) for slug in ("spring", "summer")] == [201, 201]
        assert create("autumn", "https://other.localhost") == 403
        first = browser.get("/api/v1/leagues/?limit=1").json()
        assert first["next"].startswith(f"{guide.address}/api/v1/leagues/")
        second = browser.get(first["next"]).json()
        assert {row["slug"] for row in first["results"] + second["results"]} == {"spring", "summer"}

    # A tunnel may replace the host name with loopback's. Any other name is refused.
    with Browser(f"http://127.0.0.1:{guide.port}") as tunnel:
        assert tunnel.get("/api/v1/leagues/?limit=1").json()["next"] == first["next"]
        assert tunnel.get("/", headers={"Host": "other.localhost"}).status_code == 400


def test_the_settings_pass_djangos_deployment_check(stack, guide):
    assert "no issues" in stack.run(*guide.command("check --deploy")).stdout
