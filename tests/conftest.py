import gc
from functools import partial

import pytest

pytest.register_assert_rewrite("tests.cast")

from flipflop.celery import app  # noqa: E402
from tests.cast import Person  # noqa: E402

# In this process a task runs where it is sent. tests/processes has real workers and brokers.
app.conf.update(task_always_eager=True, task_eager_propagates=True)


def pytest_collection_finish():
    """Spares the collector every module and test, which it would otherwise scan again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_itemcollected(item):
    """CPython maps and unmaps 16 KB each time its frames outgrow a block, as Django's do all the time."""
    item.runtest = partial(_in_one_large_block, item.runtest)


def _in_one_large_block(run):
    run()


# A frame of just over 1 MB gets a block of 2 MB, and every call beneath it fits in the rest.
_in_one_large_block.__code__ = _in_one_large_block.__code__.replace(co_stacksize=2**17)


@pytest.fixture(autouse=True)
def _no_fault_goes_unseen(request, caplog):
    """Workers and the sweep log their faults and carry on, which would hide them from a test."""
    yield
    if "caplog" not in request.function.__code__.co_varnames:
        errors = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
        assert not errors, caplog.text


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
