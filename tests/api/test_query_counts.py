import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Person, Season, sheet

PATHS = [
    "leagues/",
    "leagues/{slug}/entries/",
    "leagues/{slug}/audit/",
    "leagues/{slug}/stages/1/",
    "leagues/{slug}/stages/1/lineup/",
    "leagues/{slug}/stages/1/standings/",
    "leagues/{slug}/stages/1/matches/",
    "leagues/{slug}/stages/1/matches/?entry={entry}",
    "matches/{match}/log/",
]


def queries(organiser, slug, size):
    season = Season(organiser, slug)
    entries = [season.enter(Person(f"{slug}{n}"), sheet(f"C{n}", hp=5 + 5 * n)) for n in range(size)]
    season.lock()
    ids = {"slug": slug, "entry": entries[0]["id"], "match": season.rows("matches")[0]["id"]}
    counts = {}
    for path in PATHS:
        with CaptureQueriesContext(connection) as captured:
            organiser.get(path.format(**ids))
        counts[path] = len(captured)
    return counts


@pytest.mark.django_db
def test_reading_takes_as_many_queries_for_a_large_league_as_for_a_small_one(organiser, settings):
    settings.CACHE_MEGABYTES = 0
    small = queries(organiser, "small", 2)
    assert queries(organiser, "large", 7) == small
    assert max(small.values()) <= 9
