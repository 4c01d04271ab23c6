"""A site that is open to the public, on a phone: a provider, a second factor, a report, and an embed."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE
from tests.leagues.accounts.test_two_factor import code_of
from tests.processes.harness import PASSWORD, Stack
from tests.provider import CLIENT, running_provider

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_provider() as provider, Stack(tmp_path_factory.mktemp("site")) as stack:
        values = {"URL": provider.url, "CLIENT_ID": CLIENT["client_id"], "CLIENT_SECRET": CLIENT["secret"]}
        yield stack.serve("--demo", env={f"FLIPFLOP_OIDC_{key}": value for key, value in values.items()})
        assert stack.tracebacks() == [], stack.logs()


def fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"], page.url


def test_a_newcomer_comes_by_a_provider_and_reports_a_league_that_an_admin_takes_down(visitor, server):
    page = visitor(locale="ja-JP", **PHONE)
    page.goto("/sign-in/")
    fits(page)
    page.get_by_role("button", name="OpenIDで続ける").click()
    page.wait_for_url("**/sign-up/with-provider/")
    fits(page)
    page.locator("main button.primary").click()
    page.wait_for_url("**/my/leagues/")

    page.goto("/my/account/two-factor/")
    fits(page)
    page.fill("#code", code_of(page.inner_text("#secret")))
    page.get_by_role("button", name="有効にする").click()
    page.wait_for_url("**/codes/")
    recovery = page.inner_text("#secret").split()[0]
    page.context.clear_cookies()
    page.goto("/sign-in/?next=/leagues/demo/")
    page.get_by_role("button", name="OpenIDで続ける").click()
    page.fill("#code", recovery)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="不適切な内容を通報する").click()
    page.fill("[name=reason]", "宣伝ばかりです。")
    page.get_by_role("button", name="通報を送る").click()
    expect(page.get_by_role("status")).to_contain_text("通報をサイト管理者に届けました")

    admin = visitor(**PHONE)
    admin.goto(server.wait_for_output(r"http\S+/first-admin/\S+")[0])
    admin.fill("[name=username]", "keeper")
    admin.fill("[name=password]", PASSWORD)
    admin.keyboard.press("Enter")
    admin.get_by_role("link", name="Moderation").click()
    fits(admin)
    admin.fill("[name=reason]", "Adverts.")
    admin.get_by_role("button", name="Take the league down").click()
    expect(admin.locator("main")).to_contain_text("No report is open")
    assert page.request.get("/leagues/demo/").status == 404
    admin.get_by_role("link", name="Log and invitations").click()
    fits(admin)
    admin.get_by_role("link", name="Undo").click()
    admin.fill("[name=reason]", "A mistake.")
    admin.get_by_role("button", name="Undo").click()
    expect(admin.get_by_role("status")).to_contain_text("undone")
    assert page.request.get("/leagues/demo/").status == 200


def test_another_site_frames_a_table_and_reads_the_api(visitor, server, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="{server.address}/leagues/demo/embed/?lang=en"></iframe>'
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as club:
        threading.Thread(target=club.serve_forever, args=[0.01], daemon=True).start()
        page = visitor()
        page.goto(f"http://127.0.0.1:{club.server_port}/")
        expect(page.frame_locator("iframe").get_by_role("link", name="See the whole league")).to_be_attached()
        read = "url => fetch(url, {headers: {'If-None-Match': 'x'}}).then(reply => reply.json())"
        assert page.evaluate(read, f"{server.address}/api/v1/leagues/demo/")["slug"] == "demo"
        club.shutdown()
