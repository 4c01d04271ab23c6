"""The heaviest requests that play or show one match, and a page that is read meanwhile."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from threading import Event
from typing import Any

import httpx
import psutil
from bs4 import BeautifulSoup

from benchmarks.figures import Figure
from benchmarks.site import Site, running
from engine.mech import write_sheet
from engine.mech.samples import SAMPLES
from tests import heavy
from tests.processes.harness import wait_for

MOST_SECONDS, MOST_MEGABYTES = 2, 200
READERS, MOST_SLOWDOWN = 4, 10


def measure() -> list[Figure]:
    with running(embedded=True) as site:
        [organiser] = site.seed("logs", 0)
        played = partial(_played, site, organiser)
        duellists = heavy.duellists()
        usual = played("usual", "mech", {}, [write_sheet(squad) for squad in SAMPLES[:2]])
        mech = played("mech", "mech", heavy.MECH_RULES, [heavy.squad("Ash"), heavy.squad("Birch")])
        squads = [heavy.advanced_squad(name) for name in ("Ash", "Birch", "Cedar")]
        advanced = played("advanced", "mech", heavy.ADVANCED_RULES, squads[:2])
        duel = played("duel", "flipflop", heavy.DUEL_RULES, duellists["firings"])
        hoards = played("hoards", "flipflop", heavy.DUEL_RULES, duellists["hoards"])
        root = site.http.base_url.join("/")

        def get(path: str, status: int = 200) -> None:
            assert site.http.get(root.join(path)).status_code == status

        def spar(slug: str, sheet: dict[str, Any]) -> None:
            draft = {"do": "paste", "pasted": json.dumps(sheet), "games": "200", "among": "samples"}
            address = root.join(f"/workshop/?league={slug}")
            site.http.post(address, data=forms[slug] | draft).raise_for_status()

        forms = {
            slug: _fields(site.http.get(root.join(f"/workshop/?league={slug}")))
            for slug in ("mech", "advanced", "duel")
        }
        get("/tutorial/?game=mech")  # Loads the templates.
        ordinary, _rise = _cost(site, partial(get, f"/matches/{usual}/"))
        requests: dict[str, Callable[[], None]] = {
            "mech log, refused whole": partial(get, f"/api/v1/matches/{mech}/log/", 409),
            "mech replay page, first read": partial(get, f"/matches/{mech}/?turn=2000"),
            "mech log, one game": partial(get, f"/api/v1/matches/{mech}/log/?part=20"),
            "mech replay page with modules, first read": partial(get, f"/matches/{advanced}/?turn=2000"),
            "mech workshop with modules": partial(spar, "advanced", squads[2]),
            "duel log, one part": partial(get, f"/api/v1/matches/{duel}/log/?part=1"),
            "duel replay page": partial(get, f"/matches/{hoards}/?turn=900"),
            "mech workshop, 200 games": partial(spar, "mech", heavy.squad("Cedar")),
            "duel workshop": partial(spar, "duel", duellists["firings"][0]),
        }
        figures = []
        for what, ask in requests.items():
            seconds, rise = _cost(site, ask)
            figures.append(
                Figure(
                    f"Heaviest {what}",
                    f"{seconds:.2f} s of CPU; peak memory +{rise:.0f} MB",
                    f"an ordinary mech replay takes {ordinary:.2f} s",
                    f"under {MOST_SECONDS} s and +{MOST_MEGABYTES} MB",
                    seconds < MOST_SECONDS and rise < MOST_MEGABYTES,
                )
            )
        return [*figures, _meanwhile(site, mech, partial(get, "/rules/"))]


def _played(
    site: Site, organiser: dict[str, str], slug: str, game: str, rules: object, sheets: list[dict[str, Any]]
) -> int:
    """The id of a new league's only match."""

    def post(path: str, body: object = None) -> None:
        site.http.post(f"leagues/{path}", json=body, headers=organiser).raise_for_status()

    post("", {"slug": slug, "name": slug, "game": game, "rules": rules, "stages": [{}]})
    for number, sheet in enumerate(sheets):
        post(f"{slug}/entries/", {"sheet": sheet, "guest": f"guest-{number}"})
    post(f"{slug}/stages/1/lock/")
    wait_for(lambda: site.http.get(f"leagues/{slug}/stages/1/").json()["state"] == "finished", "the match")
    return int(site.http.get(f"leagues/{slug}/stages/1/matches/").json()["results"][0]["id"])


def _fields(workshop: httpx.Response) -> dict[str, str]:
    """What its form sends if nothing is touched."""
    page = BeautifulSoup(workshop.text, "html.parser")
    fields = {str(each["name"]): str(each["value"]) for each in page.select("#workshop input")}
    for each in page.select("#workshop select"):
        option = (each.select("[selected]") or each.select("option"))[0]
        fields[str(each["name"])] = str(option.get("value", option.text))
    return fields


def _cost(site: Site, ask: Callable[[], object]) -> tuple[float, float]:
    """The server's seconds of CPU, and the megabytes by which its memory peaks above what it held."""
    server = psutil.Process(site.processes[0].pid)
    Path(f"/proc/{server.pid}/clear_refs").write_text("5")  # Forget the last peak.
    held, start = site.peak_megabytes(), sum(server.cpu_times()[:2])
    ask()
    return sum(server.cpu_times()[:2]) - start, max(0, site.peak_megabytes() - held)


def _meanwhile(site: Site, match: int, read_page: Callable[[], None]) -> Figure:
    def waits() -> list[float]:
        found = []
        for _time in range(15):
            start = time.perf_counter()
            read_page()
            found.append((time.perf_counter() - start) * 1000)
            time.sleep(0.1)
        return found

    def read_log(first: int) -> None:
        with httpx.Client(base_url=site.http.base_url, timeout=120, trust_env=False) as http:
            for part in range(first, heavy.MECH_RULES["games"] + 1, READERS):
                if not done.is_set():
                    http.get(f"matches/{match}/log/?part={part}").raise_for_status()

    def crowd() -> None:
        with ThreadPoolExecutor(READERS) as pool:
            readers = pool.map(read_log, range(1, READERS + 1))
            crowded.extend(waits())
            done.set()
            list(readers)

    alone, done = median(waits()), Event()
    crowded: list[float] = []
    _seconds, rise = _cost(site, crowd)
    return Figure(
        f"The rule book, while {READERS} readers fetch the heaviest mech log",
        f"median {median(crowded):.0f} ms, slowest {max(crowded):.0f} ms; peak memory +{rise:.0f} MB",
        f"alone it takes {alone:.0f} ms",
        f"at most {MOST_SLOWDOWN} times",
        median(crowded) <= MOST_SLOWDOWN * alone,
    )
