"""Release 1.0.0 itself makes a site, is stopped with work under way, and is upgraded as the manual says."""

import json
import re
from html import unescape

import pytest

from leagues.lab.services import FEWEST_MATCHES
from tests.cast import Season, sheet, squads
from tests.processes.cup import FIELD, MID_BATCH
from tests.processes.harness import PASSWORD, ROOT, Browser, Client, wait_for
from tests.processes.harness.gate import gate, sqlite_gate
from tests.receiver import is_genuine, receiving
from tests.releases.test_stored_data import cut_to, reverified

FIRST_RELEASE = "815e72f"
LAB_PATIENCE = 600  # It may have to compile, and gets only the time that other tests leave.
NOT_WALKED = "/static/|/schema/|/undisturbed/|/mechs/(console|audit)/"
SETTINGS = {
    "FLIPFLOP_BATCH_SIZE": "2",
    "FLIPFLOP_LEASE_SECONDS": "3",
    "FLIPFLOP_RESEND_SECONDS": "1",
    "FLIPFLOP_SWEEP_SECONDS": "0.5",
    "FLIPFLOP_PRIVATE_WEBHOOKS": "true",
    "FLIPFLOP_RATE_LIMITS": "off",
}


@pytest.fixture
def first_release(stack):
    """Until `upgrade`, the stack runs that release's source, with today's libraries."""
    if stack.run("git", "cat-file", "-e", f"{FIRST_RELEASE}^{{commit}}", cwd=ROOT, status=None).returncode:
        pytest.skip(f"Release 1.0.0 is commit {FIRST_RELEASE}, which this copy's git history lacks.")
    source, archive = stack.folder / "1.0.0", stack.folder / "1.0.0.tar"
    source.mkdir()
    stack.run("git", "archive", "--output", archive, FIRST_RELEASE, cwd=ROOT)
    stack.run("tar", "-x", "-f", archive, "-C", source)
    stack.env |= SETTINGS | {"PYTHONPATH": str(source)}
    assert stack.run("python", "-c", "import flipflop; print(flipflop.__file__)").stdout.startswith(
        str(source)
    )


def upgrade(stack, *processes):
    """Start the stopped processes again in this order, with today's source."""
    stack.env["PYTHONPATH"] = str(ROOT)
    for process in processes:
        process.env["PYTHONPATH"] = str(ROOT)
        process.start()


class OldSite:
    """Two twin leagues, of which one has played its second stage and one is about to, and a mech league."""

    def __init__(self, stack, address, second_stage):
        self.stack, self.receipts = stack, {}
        self.organiser, self.player = Client(address, "organiser"), Client(address, "player")
        self.browsers = [stack.enter_context(Browser(address)) for _reader in range(2)]
        for browser, name in zip(self.browsers, ("organiser", "player"), strict=True):
            browser.submit("/sign-in/", username=name, password=PASSWORD)
        self.receiver = stack.enter_context(receiving())
        self.receiver.answer = 500

        self.undisturbed, self.cup = (self._begin(slug, second_stage) for slug in ("undisturbed", "cup"))
        self._play(self.undisturbed, 2)
        self._seal(self.undisturbed, sheet("Laura", hp=30, level=3))
        self.mechs = Season(self.organiser, "mechs", 2, game="mech", rules={"games": 2})
        own, *others = squads(3)
        self.receipts["mechs"] = [self.mechs.enter(self.player, own)]
        self.mechs.enter_guests(*others)
        self._play(self.mechs, 1)
        self._seal(self.mechs, own)
        self.seasons = [self.undisturbed, self.cup, self.mechs]
        wait_for(lambda: [row["status"] for row in self.deliveries()] == [500] * 3, "deliveries to fail")

    def ask_the_lab(self):
        entry, places = self.receipts["cup"][0]["id"], [place["id"] for place in self.cup.rows("lineup")]
        asked = {
            "gauntlet": {"sheet": sheet("Trial"), "league": "cup", "stage": 1},
            "counter": {"league": "cup", "entry": entry, "places": places[:2], "matches": FEWEST_MATCHES},
            "balance": {"rule_sets": [{"rules": {"budget": 10}}], "matches": FEWEST_MATCHES},
        }
        for kind, body in asked.items():
            self.player.post(f"me/lab/{kind}/", body)

    def lab_jobs(self):
        return [job["state"] for job in self.player.all("me/lab/jobs/")]

    def deliveries(self):
        return self.organiser.all(f"{self.cup.path}webhooks/{self.hook['id']}/deliveries/")

    def lock_the_cup(self):
        """Its eighth match is to be held up."""
        self.cup.lock(2)
        wait_for(lambda: self.cup.stage(2)["progress"]["played"] >= 6, "the cup to be half played")

    def remember(self):
        """What readers saved before the upgrade."""
        assert self.lab_jobs() == ["waiting"] * 3
        for season in self.seasons:
            self._wait_for_ratings(season, 1)
            self._save(f"{season.slug}-old", self.player.get(f"{season.path}bundle/"))
            self._save(f"{season.slug}-head", self.player.get(f"{season.path}head/"))
        self.replies = self._read()
        self.key = self.player.get("signing-key/")["public_key"]

    def check_that_it_carries_on(self):
        assert cut_to(self.replies, self._read()) == self.replies
        self._wait_for_ratings(self.cup, 2)
        self._wait_for_ratings(self.undisturbed, 2)
        for what in ("matches", "standings"):
            assert less_ids(self.cup.rows(what, 2)) == less_ids(self.undisturbed.rows(what, 2))

        wait_for(
            lambda: not {"waiting", "running"} & set(self.lab_jobs()), "the lab's jobs", seconds=LAB_PATIENCE
        )
        assert self.lab_jobs() == ["done"] * 3
        for season in (self.undisturbed, self.mechs):
            self.organiser.get(f"{season.path}entries/{self.receipts[season.slug][0]['id']}/sheet/", 403)
        pages = [*pages_under("/", self.browsers[0]), *pages_under("/my/", self.browsers[1])]
        assert [page.url for page in pages if page.status_code != 200] == []
        assert {"/leagues/cup/console/", "/my/lab/jobs/3/"} <= {page.url.path for page in pages}

        for season in self.seasons:
            last = len(self.player.get(season.path)["stages"])
            self._play(season, last)
            assert {stage["state"] for stage in self.player.get(season.path)["stages"]} == {"finished"}
            assert self.receipts[season.slug][-1]["receipt"] in str(season.rows("lineup", last))
            self._verify(season)
        assert reverified(self.organiser, f"{self.cup.path}stages/2/") == "agrees"
        self._check_webhooks()

    def _check_webhooks(self):
        self.receiver.answer = 204

        def all_delivered():
            self.stack.hurry("webhooks_delivery")
            return [row["state"] for row in self.deliveries()] == ["delivered"] * 8

        wait_for(all_delivered, "every lock, finish and opening to be delivered")
        requests = self.receiver.requests
        assert len({(each.headers["webhook-id"], each.body) for each in requests}) == 8
        last = {each.headers["webhook-id"]: each for each in requests}.values()
        assert all(is_genuine(self.hook["secret"], each.headers, each.body) for each in last)

    def _verify(self, season):
        slug, key = season.slug, f"--key={self.key}"
        self.stack.run("flipflop", "verify", f"{slug}-old.json", key)
        bundle = self._save(f"{slug}-new", self.player.get(f"{season.path}bundle/"))
        saved = [f"--receipt={self._save(each['receipt'], each)}" for each in self.receipts[slug]]
        told = self.stack.run("flipflop", "verify", bundle, key, f"--head={slug}-head.json", *saved).stdout
        assert len(re.findall(r"for (Stage \d)\. It played (?:unchanged )?in \1", told)) == len(saved), told

    def _begin(self, slug, second_stage):
        stages = [{"groups": 2}, second_stage, {"format": "single_elimination"}]
        season = Season(self.organiser, slug, stages)
        if slug == "cup":
            url = f"http://127.0.0.1:{self.receiver.server_address[1]}/"
            self.hook = self.organiser.post(f"{season.path}webhooks/", {"url": url})
        self.receipts[slug] = [season.enter(self.player, sheet("Laura", hp=30))]
        season.enter_guests(*FIELD)
        self._play(season, 1)
        season.rule("disqualify", entry="Elm", penalty="forfeit")
        match = next(each for each in season.rows("matches") if "Elm" not in (each["a"], each["b"]))
        season.rule(
            "overrule", match=match["id"], winner=match["b" if match["winner"] == match["a"] else "a"]
        )
        self._seal(season, sheet("Laura", hp=30, level=2))
        return season

    def _seal(self, season, new_sheet):
        receipts = self.receipts[season.slug]
        receipts.append(season.submit(self.player, receipts[0], new_sheet))

    def _play(self, season, number):
        season.lock(number)
        self.organiser.wait_for_stage(season.slug, number)

    def _wait_for_ratings(self, season, number):
        """They join the table some time after its stage has finished."""
        self.organiser.wait_for_stage(season.slug, number)
        path = f"{season.path}stages/{number}/statistics/"
        wait_for(lambda: self.organiser.get(path)["groups"], "the ratings")

    def _read(self):
        parts = ("lineup", "matches", "standings", "rulings")
        paths = [f"{season.path}stages/1/{part}/" for season in self.seasons for part in parts]
        return {path: self.player.get(path) for path in paths}

    def _save(self, name, value):
        path = self.stack.folder / f"{name}.json"
        path.write_text(json.dumps(value))
        return path


def less_ids(rows):
    return [{key: row[key] for key in row if key not in ("id", "entry")} for row in rows]


def pages_under(prefix, browser):
    """Follow links, in a session that the old release began. Of pages that differ by an id, one will do."""
    waiting, kinds = [browser.base_url.join(path) for path in ("/", "/my/leagues/", "/my/lab/jobs/")], set()
    for url in waiting:
        kind = re.sub(r"(?<=entries/)\d+|(?<=standings/)\d+|\d{8}/", "", url.path)  # A match's stage stays.
        if kind in kinds or not url.path.startswith(prefix) or re.search(NOT_WALKED, url.path):
            continue
        kinds.add(kind)
        yield (page := browser.get(url))
        if "html" in page.headers["Content-Type"]:
            links = (url.join(unescape(link)) for link in re.findall(r'href="(.*?)"', page.text))
            waiting += [link for link in links if link.netloc == url.netloc]


@pytest.mark.slow
@pytest.mark.usefixtures("first_release")
def test_on_sqlite_in_the_middle_of_a_bracket(stack):
    web = stack.serve()
    site = OldSite(stack, web.address, {"format": "double_elimination"})
    site.ask_the_lab()
    [lab] = web.wait_for(web.children, "the lab's process")
    lab.suspend()  # It has a kernel to compile before it takes a job.
    site.remember()
    with sqlite_gate(stack.data / "flipflop.sqlite3", "matches_match", MID_BATCH):
        site.lock_the_cup()
        assert web.stop() == 0
        lab.kill()

    upgrade(stack, web)
    site.check_that_it_carries_on()
    assert "Traceback" not in web.output


@pytest.mark.services
@pytest.mark.usefixtures("first_release")
def test_on_postgres_and_redis_in_the_middle_of_a_swiss_stage(stack):
    postgres, redis = stack.postgres(), stack.redis()
    web, scheduler, worker = stack.serve("--no-sweep"), stack.scheduler(), stack.worker()
    site = OldSite(stack, web.address, {"format": "swiss", "rounds": 4})
    site.ask_the_lab()
    site.remember()
    with gate(postgres, "matches_match", MID_BATCH) as held:
        site.lock_the_cup()
        held.wait_for_arrivals()
        worker.ask_to_stop()
        worker.wait_for_output("Warm shutdown")
    assert worker.wait() == 0
    assert site.cup.stage(2)["state"] == "playing"
    assert (web.stop(), scheduler.stop()) == (0, 0)
    with redis.connect() as broker:
        assert broker.llen("lab")  # Today's workers will meet the old release's messages.

    upgrade(stack, scheduler, web, worker)  # The first two both set out to migrate.
    stack.lab_worker()
    site.check_that_it_carries_on()
    assert stack.tracebacks() == []
