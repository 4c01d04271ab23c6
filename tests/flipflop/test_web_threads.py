import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from flipflop import web_threads
from flipflop.web_threads import Queue, WebThreads
from leagues.errors import Busy
from leagues.long_requests import Lane, wait_for_turn
from tests.processes.harness import wait_for
from tests.processes.harness.waiting import PATIENCE


def order_of_turns(queue, callers):
    """They queue in that order behind a turn of `a`'s."""
    order = []

    def take(caller):
        assert queue.enter(caller, PATIENCE)
        order.append(caller)
        queue.leave(caller)

    assert queue.enter("a", 0)
    with ThreadPoolExecutor(len(callers)) as threads:
        for count, caller in enumerate(callers, start=1):
            threads.submit(take, caller)
            wait_for(lambda: queue.waiting + len(order) == count, "it to queue")  # noqa: B023
        queue.leave("a")
    return "".join(order)


def test_callers_take_turns_however_many_one_has_asked_for():
    assert order_of_turns(Queue(1, 1), "aaabbc") == "bcabaa"


def test_one_caller_cannot_hold_every_turn():
    assert order_of_turns(Queue(2, 1), "aab") == "baa"


def test_a_wait_ends_and_leaves_no_trace():
    queue = Queue(1, 1)
    assert [queue.enter("a", 0), queue.enter("b", 0.01)] == [True, False]
    queue.leave("a")
    assert queue.enter("c", 0)


def test_a_full_queue_refuses_at_once(monkeypatch):
    monkeypatch.setattr(web_threads, "MOST_WAITING", 0)
    assert not Queue(1, 1).enter("a", PATIENCE)


@pytest.fixture
def ask():
    """Has one thread answer a request that takes those lanes, and then waits until it is told to end."""
    threads, asked = WebThreads(1), []

    def ask(*lanes):
        def service():
            request.thread = threading.current_thread()
            try:
                for lane in lanes:
                    wait_for_turn(lane)
            except Busy:
                request.state = "refused"
            else:
                request.state = "working"
                request.end.wait(PATIENCE)

        asked.append(request := SimpleNamespace(service=service, state="", end=threading.Event()))
        threads.add_task(request)
        return request

    yield ask
    threads.shutdown()
    for request in asked:
        request.end.set()


def state_of(request):
    return wait_for(lambda: request.state, "the request to begin")


def test_a_turn_that_does_not_come_is_refused_and_holds_up_no_other_lane(ask, monkeypatch):
    monkeypatch.setattr(web_threads, "LONGEST_WAIT_SECONDS", 0.01)
    lanes = [(Lane.READS, Lane.READS), (Lane.READS,), (Lane.WAITS, Lane.CHANGES), (Lane.CHANGES,), ()]
    assert [state_of(ask(*each)) for each in lanes] == ["working", "refused", "working", "refused", "working"]


def test_heavy_logs_keep_no_page_waiting(ask, monkeypatch):
    monkeypatch.setattr(web_threads, "LONGEST_WAIT_SECONDS", 0.01)
    lanes = [Lane.LOGS, Lane.LOGS, Lane.PAGES]
    assert [state_of(ask(each)) for each in lanes] == ["working", "refused", "working"]


def test_a_long_request_ends_its_thread_and_passes_its_turn_on(ask):
    first = ask(Lane.READS)
    assert state_of(first) == "working"
    second = ask(Lane.READS)
    first.end.set()
    assert state_of(second) == "working"
    wait_for(lambda: not first.thread.is_alive(), "its thread to end")
