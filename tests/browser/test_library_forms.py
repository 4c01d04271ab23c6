import json

import pytest

from tests.browser.steps import Member
from tests.cast import sheet

pytestmark = pytest.mark.browser


def test_a_double_click_saves_a_character_once(visitor):
    member, sent = Member(visitor, "hasty"), []
    member.follow("Library")
    member.follow("Paste a sheet")
    member.page.fill("textarea[name=sheet]", json.dumps(sheet("Ash")))
    member.press("Check the sheet")

    # An empty reply leaves the page in place, as a slow one would.
    member.page.route(
        "**/save/", lambda route: (sent.append(route.request.method), route.fulfill(status=204))
    )
    member.page.dblclick("[name=confirm]", delay=100)
    member.follow("Library")
    assert sent == ["POST"]
