"""Each app writes its own models, so that one folder holds every way in which a row can change."""

import re
import traceback

from django.db import connection

from tests.api.test_permissions import SERVED
from tests.api.world import World, undone

WRITE = re.compile(r'\b(?:INSERT INTO|UPDATE|DELETE FROM) "?([a-z]+)_')
APP = re.compile(r".*/leagues/(?!jobs)(\w+)/")
# A profile's columns are alike in a character and an entry, and deleting a row reaches those that need it.
SHARED = {("characters", "save_to"), ("characters", "erase_pictures"), ("players", "erase_identity")}
SHARED |= {("seasons", "delete_league")}
# A mask replaces a text in every column that shows it.
SHARED |= {
    ("moderation", "_rewrite"),
    ("moderation", "_rewrite_entry"),
    ("audit", "take_off_mask"),
    ("audit", "inherit_masks"),
}
ALLAUTHS = ("account", "mfa", "socialaccount")


def test_no_route_has_one_app_write_anothers_table(db, monkeypatch):
    writes = set()

    def note(execute, sql, *rest):
        if table := WRITE.match(sql):
            frames = (
                (APP.match(f.f_code.co_filename), f.f_code.co_name) for f, _ in traceback.walk_stack(None)
            )
            app, function = next(((found[1], name) for found, name in frames if found), (None, None))
            if app and (app, function) not in SHARED:
                writes.add((app, table[1]))
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        world = World(monkeypatch)
        for method, route, _view in SERVED:
            if method != "GET":
                with undone():
                    world.send(world.role_for(route), method, route)
    assert {(app, table) for app, table in writes if table not in (app, "guards", *ALLAUTHS)} == set()
    assert {"seasons", "matches", "players", "audit"} <= {app for app, _table in writes}
