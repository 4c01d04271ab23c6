from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Season


def test_a_nul_in_a_path_never_reaches_the_database(organiser):
    season = Season(organiser)
    with CaptureQueriesContext(connection) as queries:
        assert organiser.delete(f"{season.path}staff/a%00b/", 404)["code"] == "no_such_route"
    assert not queries
