"""Turning what has happened into deliveries.

Events are read from the trail, which is written in each change's own transaction. A webhook's cursor moves
in the transaction that stores its deliveries, so each event becomes one delivery, whatever crashes.
"""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from leagues.audit.models import Record, Trail
from leagues.jobs.sweeping import each_apart
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import shown_details, stage_of
from leagues.webhooks.bodies import body_of
from leagues.webhooks.models import Delivery, Event, Webhook

KEPT_FOR = timedelta(days=30)


def follow_trails() -> None:
    behind = Webhook.objects.filter(cursor__lt=F("league__trail__length"))
    _for_each(behind.values_list("pk", flat=True), _follow_trail)


def watch_deadlines() -> None:
    now = timezone.now()
    watching = Webhook.objects.filter(
        active=True, league__stages__state=Stage.State.OPEN, league__stages__deadline__gt=now
    ).annotate(stage_number=F("league__stages__number"), deadline=F("league__stages__deadline"))
    changed = [
        each.pk for each in watching if _warning(each, each.stage_number, each.deadline) != each.warned_of
    ]
    _for_each(changed, _warn)


def warning_due(webhook: Webhook) -> tuple[Stage | None, str]:
    """The open stage, and a name for its deadline if that is near."""
    stage = webhook.league.stages.filter(state=Stage.State.OPEN).first()
    return stage, _warning(webhook, stage.number, stage.deadline) if stage and stage.deadline else ""


def queue(webhook: Webhook, event: str, body: str, warns_of: str = "") -> Delivery:
    now = timezone.now()
    webhook.deliveries.filter(due_at=None, created_at__lt=now - KEPT_FOR).delete()
    return webhook.deliveries.create(event=event, body=body, warns_of=warns_of)


def _for_each(ids: Iterable[int], step: Callable[[Webhook], None]) -> None:
    def take(webhook_id: int) -> None:
        free = Webhook.objects.select_for_update(no_key=True, skip_locked=True)
        if webhook := free.filter(pk=webhook_id).first():
            step(webhook)

    each_apart(ids, take, "A webhook's events could not be queued", "webhook")


def _follow_trail(webhook: Webhook) -> None:
    trail = Trail.objects.get(league=webhook.league_id)
    news = Record.objects.filter(
        trail=trail,
        number__gt=webhook.cursor,
        number__lte=trail.length,
        action__in=[event for event in webhook.events if webhook.wants(event)],
    )
    for record in news.order_by("number"):
        if stage := stage_of(webhook.league, record):
            queue(
                webhook,
                record.action,
                body_of(webhook, record.action, record.at, stage, shown_details(webhook.league, record)),
            )
    webhook.cursor = trail.length
    webhook.save(update_fields=["cursor"])


def _warn(webhook: Webhook) -> None:
    stage, warning = warning_due(webhook)
    if stage and warning and warning != webhook.warned_of:
        body = body_of(webhook, Event.DEADLINE_NEAR, timezone.now(), stage)
        queue(webhook, Event.DEADLINE_NEAR, body, warning)
    webhook.warned_of = warning
    webhook.save(update_fields=["warned_of"])


def _warning(webhook: Webhook, stage_number: int, deadline: datetime) -> str:
    is_near = timedelta(0) < deadline - timezone.now() <= timedelta(minutes=webhook.warning_minutes)
    return f"{stage_number} {deadline.timestamp()}" if is_near and webhook.wants(Event.DEADLINE_NEAR) else ""
