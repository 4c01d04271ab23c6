"""What people do in a season, whatever its game: by links and forms alone, in their own language."""

from django.utils import translation
from playwright.sync_api import expect

from tests.cast import PASSWORD

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}


class Member:
    """Signs up from the front page. Controls are named in English, and found by their translation."""

    def __init__(self, visitor, username, language="en", **screen):
        self.page, self.language = visitor(locale=language, **screen), language
        self.main = self.page.locator("main")
        self.page.goto("/")
        expect(self.page.locator("html")).to_have_attribute("lang", language)
        self.follow("Sign in")
        self.follow("Sign up")
        self.page.fill("[name=username]", username)
        self.page.fill("[name=password]", PASSWORD)
        self.press("Sign up")
        expect(self.page.locator(".who")).to_contain_text(username)

    def word(self, english):
        with translation.override(self.language):
            return translation.gettext(english)

    def go(self, control):
        """Click what leads to another page, which must fit the screen."""
        with self.page.expect_navigation():
            control.click()
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width <= self.page.viewport_size["width"], self.page.url

    def follow(self, name):
        self.go(self.page.get_by_role("link", name=self.word(name)).first)

    def press(self, name):
        self.go(self.main.get_by_role("button", name=self.word(name), exact=True))

    def sees(self, english):
        expect(self.main).to_contain_text(self.word(english))

    def open_league(self, name):
        """From the front page; or, while that holds a newcomer's league back, by its link."""
        self.go(self.page.locator(".brand"))
        if (link := self.main.get_by_role("link", name=name, exact=True)).count():
            self.go(link)
            return
        found = self.page.request.get("/api/v1/leagues/", params={"name": name}).json()["results"]
        self.page.goto(f"/leagues/{next(each['slug'] for each in found if each['name'] == name)}/")

    def create_league(self, name, game=None, house_rules=None):
        """Two stages."""
        self.follow("New league")
        if game:
            with self.page.expect_navigation():
                self.page.select_option("#game", label=self.word(game))
        if house_rules:
            self.page.click("details:has([name=rules]) > summary")
            self.page.fill("[name=rules]", house_rules)
        self.page.get_by_label(self.word("League name")).fill(name)
        self.page.click("#season-two_stages")
        self.page.wait_for_selector("#stage1")
        self.press("Create the league")

    def enter_by_pasting(self, league, text):
        self.open_league(league)
        self.follow("Enter this league")
        self.page.fill("textarea[name=sheet]", text)
        self.press("Check the sheet")
        self.seal()

    def open_workshop(self, league):
        self.open_league(league)
        self.follow("Build a character under these rules")

    def enter_from_the_workshop(self):
        expect(self.page.locator("#workshop")).to_have_attribute("aria-busy", "false")
        self.press("Enter this league")
        self.seal()

    def seal(self):
        self.sees("Nothing is sent yet.")
        self.go(self.page.locator("[name=confirm]"))
        self.sees("Your sheet is sealed, and ready to play.")

    def lock(self, league):
        """Lock the open stage, and watch the console until it has been played."""
        self.open_league(league)
        self.follow("Console")
        self.follow("Check readiness and lock")
        self.go(self.main.locator("a[href$='/lock/']"))
        self.press("Lock and play")
        expect(self.page.locator("#agenda:not([hx-get])")).to_be_visible()

    def open_stage(self, league, number):
        self.open_league(league)
        self.go(self.page.locator(".stages a").nth(number - 1))

    def open_standings(self, league, number):
        """Its rows, each as a name and its points."""
        self.open_stage(league, number)
        self.page.wait_for_selector(".standings")
        self.page.wait_for_selector("#live:not([hx-get])", state="attached")  # No reload is still to come.
        self.page.wait_for_load_state()
        rows = self.page.locator(".standings tbody tr").all()
        return [
            (row.locator("th > a").inner_text(), int(row.locator("td > b").last.inner_text())) for row in rows
        ]

    def open_replay(self):
        """From a stage's page, its first match."""
        self.follow("Matches")
        self.go(self.page.locator(".match-list a").first)
        self.sees("Replay checked")

    def step_to_the_end(self):
        self.page.get_by_role("button", name=self.word("To the end")).click()

    def level_up(self, label, level):
        self.follow("My leagues")
        self.follow("Choose levels")
        self.page.check(f'[name="level-{label}"][value="{level}"]')
        expect(self.page.locator("#before-and-after h3")).to_have_count(2)
        self.press("Check, then seal")
        self.seal()
