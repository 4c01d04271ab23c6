import pytest
from django.core.cache import caches

from leagues.web.caching.store import SLOT_SIZES, Store


@pytest.fixture
def written(settings, monkeypatch):
    """The slots that are written, with what each holds."""
    settings.CACHE_URL, settings.CACHE_MEGABYTES, slots = "", 2, {}
    cache = caches["local_replies"]
    keep = cache.set
    monkeypatch.setattr(cache, "set", lambda slot, kept: (slots.update({slot: kept}), keep(slot, kept)))
    return slots


def test_no_number_of_replies_takes_more_than_its_room(written):
    store = Store()
    for number in range(200):
        for size in (*SLOT_SIZES, 2**21):
            store.set(f"/{size}/?q={number}", "state", bytes(size - 300))
    assert 800_000 < sum(map(len, written.values())) <= 2_000_000


def test_a_reply_is_found_only_by_its_address_its_version_and_this_sites_key(written, settings):
    store = Store()
    store.set("/page/", "old", b"Old")
    store.set("/page/", "new", b"New")
    assert len(written) == 2  # The slot, and its signpost.
    assert [store.get("/page/", version) for version in ("old", "new")] == [None, b"New"]
    assert {store.get(f"/{number}/", "new") for number in range(2000)} == {None}
    settings.SECRET_KEY += "another"
    assert store.get("/page/", "new") is None


def test_a_reply_that_was_tampered_with_is_not_served(written):
    store = Store()
    store.set("/page/", "state", b"Honest")
    (slot, kept), _signpost = written.items()
    caches["local_replies"].set(slot, kept.replace(b"Honest", b"Forged"))
    assert store.get("/page/", "state") is None
