"""The main pages suit a keyboard, weak eyes, a phone, a long name and a reader in another time zone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.cast import PASSWORD, Season, ladder, sheet
from tests.processes.harness import Client

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 720}}
LONG = "Wolfeschlegelsteinhausenbergerdorffxyzw"
NAMES = [LONG, "Shadow Blade of Dawn", "Shadow Blade of Dusk", "Ash"]
CUP = "/leagues/cup/"
STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


@pytest.fixture(scope="module")
def season(server):
    """Two stages have been played, and the third is open. The organiser owns the entry with the long name."""
    organiser = Client(server.address, "organiser")
    last = {"deadline": "2099-01-02 08:45"}
    season = Season(organiser, stages=[{}, {"format": "double_elimination"}, last], time_zone="Asia/Tokyo")
    own, *guests = ladder(NAMES)
    season.entry = season.enter(organiser, own)["id"]
    season.enter_guests(*guests)
    for number in (1, 2):
        season.play()
        organiser.wait_for_stage("cup", number)
    season.match = season.rows("matches")[0]["id"]
    season.character = organiser.post("me/characters/", {"sheet": sheet(LONG)})["id"]
    return season


def sign_in(page):
    page.goto("/sign-in/?username=organiser")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".who")).to_contain_text("organiser")
    page.wait_for_load_state()
    return page


def main_pages(season):
    public = ["", "overall/", f"entries/{season.entry}/", "stages/1/", "stages/1/crosstable/"]
    public += [f"stages/1/standings/{season.entry}/", "stages/2/bracket/", "stages/2/matches/", "audit/"]
    console = ["", "entries/", "claim-links/", "stages/3/"]
    return [
        *("/", "/rules/", "/workshop/", "/tutorial/?game=mech", f"/matches/{season.match}/"),
        *(f"{CUP}{path}" for path in public),
        *("/my/leagues/", f"/my/leagues/cup/entries/{season.entry}/", f"/my/library/{season.character}/"),
        *("/my/leagues/cup/enter/", "/my/account/", "/my/new-league/"),
        *(f"{CUP}console/{path}" for path in console),
    ]


def violations(page, **options):
    found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [(rule["id"], node["target"], node["failureSummary"]) for rule in found for node in rule["nodes"]]


def test_the_main_pages_fit_a_phone_and_pass_axe_in_light_and_dark(visitor, season):
    page, wrong = sign_in(visitor(**PHONE, reduced_motion="reduce")), []
    for path in main_pages(season):
        page.emulate_media(color_scheme="light")
        assert (page.goto(path).ok, page.url.endswith(path)) == (True, True), path
        expect(page.locator("[hx-trigger=load]:not(:has(.notice)), [aria-busy=true]")).to_have_count(0)
        faults = violations(page, runOnly=STANDARDS)
        page.emulate_media(color_scheme="dark")
        faults += violations(page, runOnly=["color-contrast", "link-in-text-block"])
        if page.evaluate("document.documentElement.scrollWidth") > 390:
            faults.append("It scrolls sideways.")
        wrong += [(path, fault) for fault in faults]
    assert wrong == []


def test_the_first_tab_offers_to_skip_the_header(visitor):
    page = visitor()
    page.goto("/")
    page.keyboard.press("Tab")
    assert page.locator(".skip:focus").bounding_box()["width"] > 1
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("main :focus")).to_have_css("outline-style", "solid")


@pytest.mark.parametrize("width", [390, 1280])
def test_diagrams_show_whole_names(visitor, season, width):
    page = visitor(viewport={"width": width, "height": 720})
    for path, names in (("2/bracket/", ".match-card bdi"), ("1/crosstable/", ".cross tbody bdi")):
        page.goto(f"{CUP}stages/{path}")
        fit = page.locator(names).evaluate_all(
            "all => all.map((each) => each.scrollWidth <= each.clientWidth)"
        )
        assert set(fit) == {True}, path


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_phones_header_has_room_for_a_finger(visitor, season, locale):
    page = sign_in(visitor(**PHONE, locale=locale))
    boxes = [each.bounding_box() for each in page.locator(".top :is(a, button)").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert page.locator(".top").bounding_box()["height"] < 100


def test_the_console_adds_the_leagues_clock_for_a_reader_elsewhere(visitor, season):
    for zone, shown in (
        ("Europe/London", r"23:45 GMT .*League's clock: 2099-01-02 08:45 JST$"),
        ("Asia/Tokyo", r"08:45 [^·]*$"),
    ):
        page = sign_in(visitor(timezone_id=zone))
        page.goto(f"{CUP}console/")
        expect(page.locator(".roll time")).to_have_text(re.compile(shown))


def test_claim_links_are_counted_once_their_file_has_come(visitor, season):
    page = sign_in(visitor())
    page.goto(f"{CUP}console/claim-links/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Make the missing links").click()
    expect(page.locator("main")).to_contain_text("Guests: 3. With a link: 3.")
    assert download.value.path().read_text().count("?code=") == 3


def is_whole(locator):
    fits = "all => all.map((e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight + 4)"
    return set(locator.evaluate_all(fits)) == {True}


def test_a_phone_shows_a_squads_whole_name_and_the_sites(visitor, season):
    page = sign_in(visitor(**PHONE, locale="ja"))
    page.goto("/tutorial/?game=mech")
    names = page.locator(".contender bdi")
    names.evaluate_all("(all, name) => all.forEach((each) => { each.textContent = name; })", NAMES[1])
    assert (is_whole(names), is_whole(page.locator(".brand span"))) == (True, True)


def test_a_duration_stands_beside_its_unit(visitor, season):
    page = sign_in(visitor())
    page.goto("/my/new-league/")
    lasts, unit = (page.locator(f"[name=stage0-{name}]").bounding_box() for name in ("lasts", "unit"))
    assert lasts["y"] == pytest.approx(unit["y"], abs=2)


def test_cards_keep_clear_of_their_contents_and_of_a_search_box(visitor):
    page = visitor()
    page.goto("/leagues/hill/stages/2/")
    card, finder = (page.locator(each).bounding_box() for each in (".card:has(.repeats)", ".finder"))
    assert finder["y"] > card["y"] + card["height"] + 4
    # As a report is drawn for an admin.
    page.locator(".card:has(.repeats)").evaluate("card => card.classList.add('columns')")
    expect(page.locator(".card.columns")).to_have_css("padding-left", "16px")
