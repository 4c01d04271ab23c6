"""/metrics, for Prometheus. Requests are this process's own, and the rest is read from the database."""

import time
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Count, Min, Sum
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from api.routes import template
from flipflop.middleware import Handler
from flipflop.sweep import QUEUES
from leagues.matches.models import Batch
from leagues.seasons.models import Matchday, Stage
from leagues.webhooks.models import Delivery

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_LATELY = timedelta(hours=1)


class _Stored(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            found = [*_queues(), *_locks(), *_work_done()]
        except DatabaseError:
            found = []
        yield GaugeMetricFamily("flipflop_database_up", "Whether the database answered.", int(bool(found)))
        yield from found


def _age(moment: datetime | None) -> float:
    return max(0, (timezone.now() - moment).total_seconds()) if moment else 0


def _queues() -> Iterator[Metric]:
    depth = GaugeMetricFamily("flipflop_queue_depth", "Jobs that wait for a worker.", labels=["job"])
    age = GaugeMetricFamily("flipflop_queue_age_seconds", "The longest wait among them.", labels=["job"])
    for kind in (kind for kinds in QUEUES.values() for kind in kinds):
        waiting = kind.waiting().aggregate(count=Count("pk"), oldest=Min("since"))
        depth.add_metric([kind.task], waiting["count"])
        age.add_metric([kind.task], _age(waiting["oldest"]))
    yield from (depth, age)


def _locks() -> Iterator[Metric]:
    locked = Matchday.objects.filter(locked_at__gt=timezone.now() - _LATELY)
    late = [(at - due).total_seconds() for at, due in locked.values_list("locked_at", "deadline") if due]
    to_lock = Stage.objects.filter(state=Stage.State.OPEN, hold="", league__taken_down_at=None)
    overdue = _age(to_lock.aggregate(first=Min("deadline"))["first"])
    words = "The most that a lock of the last hour came after its deadline."
    yield GaugeMetricFamily("flipflop_lock_lateness_seconds", words, max([0, *late]))
    yield GaugeMetricFamily(
        "flipflop_lock_overdue_seconds", "How long a lock has been due and not made.", overdue
    )


def _work_done() -> Iterator[Metric]:
    played = Batch.objects.filter(state=Batch.State.DONE).aggregate(all=Sum("size"))["all"] or 0
    failed = Delivery.objects.filter(state=Delivery.State.FAILED).count()
    yield CounterMetricFamily("flipflop_matches_played", "Matches that workers have played.", played)
    yield GaugeMetricFamily(
        "flipflop_failed_deliveries", "Webhook deliveries given up on, of those kept.", failed
    )


_REGISTRY = CollectorRegistry()
_REGISTRY.register(_Stored())
_REQUESTS = Counter(
    "flipflop_requests", "Requests answered.", ["route", "method", "status"], registry=_REGISTRY
)
_SECONDS = Histogram("flipflop_request_seconds", "The time taken to answer.", registry=_REGISTRY)


def count_requests(get_response: Handler) -> Handler:
    """By route, never by path: a path may name a private league, or hold a key."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        start = time.perf_counter()
        response = get_response(request)
        _SECONDS.observe(time.perf_counter() - start)
        route = template(request.resolver_match.route) if request.resolver_match else "none"
        _REQUESTS.labels(
            route, request.method if request.method in _METHODS else "other", response.status_code
        ).inc()
        return response

    return middleware


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """By a token and not by address, since behind a proxy every request comes from this machine."""
    token, sent = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if not (token and constant_time_compare(sent, f"Bearer {token}")):
        raise Http404
    return HttpResponse(generate_latest(_REGISTRY), "text/plain; version=0.0.4; charset=utf-8")
