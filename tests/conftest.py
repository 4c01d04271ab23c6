import gc
import gzip
import inspect

import pytest

pytest.register_assert_rewrite("tests.cast")

from api.guards.limits import key_of  # noqa: E402
from flipflop.celery import app  # noqa: E402
from leagues.web.caching.store import Store  # noqa: E402
from tests.cast import Person  # noqa: E402

# In this process a task runs where it is sent. tests/processes has real workers and brokers.
app.conf.update(task_always_eager=True, task_eager_propagates=True)


def pytest_collection_finish():
    """Spares the collector every module and test, which it would otherwise scan again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _no_fault_goes_unseen(request, caplog):
    """Workers and the sweep log their faults and carry on, which would hide them from a test."""
    yield
    if "caplog" not in inspect.signature(request.function).parameters:
        errors = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
        assert not errors, caplog.text


@pytest.fixture
def kept(monkeypatch):
    """The text of each reply that is cached, with its headers and gaps. None takes another's slot."""
    texts, keep = [], Store.set

    def note(store, address, version, content):
        head, _newline, body = content.partition(b"\n")
        texts.append((head + gzip.decompress(body)).decode(errors="replace"))
        keep(store, address, version, content)

    monkeypatch.setattr(Store, "set", note)
    monkeypatch.setattr("leagues.web.caching.store._slot", key_of)
    return texts


@pytest.fixture
def stranger(db):
    return Person()


@pytest.fixture
def organiser(db):
    return Person("organiser")


@pytest.fixture
def owner(db):
    return Person("owner")


@pytest.fixture
def rival(db):
    return Person("rival")


@pytest.fixture
def auditor(db):
    return Person("auditor")


@pytest.fixture
def superuser(db):
    return Person("superuser", superuser=True)
