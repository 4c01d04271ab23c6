"""A league's webhooks and their deliveries."""

import json
from collections.abc import Container
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.revision_form import RevisionForm
from leagues.seasons.settings import settings_of
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
from leagues.web.pages import paged
from leagues.webhooks.models import Delivery, Event, Webhook
from leagues.webhooks.selectors import deliveries_of, get_webhook, webhooks_of
from leagues.webhooks.services import add_webhook, change_webhook, delete_webhook, ping_webhook

_EVENTS: dict[str, Any] = {
    Event.OPENED: gettext_lazy("A stage or a matchday opens"),
    Event.DEADLINE_NEAR: gettext_lazy("A deadline is near"),
    Event.HELD: gettext_lazy("A stage does not lock at its deadline"),
    Event.LOCKED: gettext_lazy("A stage or a matchday locks"),
    Event.MATCHDAY_FINISHED: gettext_lazy("A matchday finishes, and the stage goes on"),
    Event.FINISHED: gettext_lazy("A stage finishes"),
    Event.CORRECTED: gettext_lazy("A ruling changes a stage's leaders, who goes on, or the champion"),
    Event.VOIDED: gettext_lazy("A lock is voided"),
}
_FAILURES = {
    "refused": gettext_lazy("The receiver refused it."),
    "redirected": gettext_lazy("The receiver redirected it, and redirects are never followed."),
    "private_address": gettext_lazy("The host's address is not public."),
    "unknown_host": gettext_lazy("The host's name has no address."),
    "no_connection": gettext_lazy("The host did not take the connection."),
    "tls_failed": gettext_lazy("The secure connection failed. Check the certificate."),
    "timed_out": gettext_lazy("The receiver took too long."),
    "bad_answer": gettext_lazy("The answer could not be read."),
    "unanswered": gettext_lazy("There is no answer yet."),
}


class WebhookForm(Form, RevisionForm):
    url = forms.CharField(label="URL", max_length=2000, widget=forms.URLInput)
    style = forms.ChoiceField(
        label=gettext_lazy("Send as"),
        choices=[
            (Webhook.Style.STANDARD, gettext_lazy("Signed JSON")),
            (Webhook.Style.DISCORD, gettext_lazy("A Discord message")),
        ],
    )
    language = forms.ChoiceField(
        label=gettext_lazy("Language of Discord messages"), choices=settings.LANGUAGES, initial=get_language
    )
    events = forms.MultipleChoiceField(
        label=gettext_lazy("Send when"),
        choices=list(_EVENTS.items()),
        initial=Event.values,
        widget=forms.CheckboxSelectMultiple,
    )
    warning_minutes = forms.IntegerField(
        label=gettext_lazy("Minutes of warning before a deadline"),
        min_value=1,
        max_value=14 * 24 * 60,
        initial=24 * 60,
    )
    active = forms.BooleanField(label=gettext_lazy("Switched on"), required=False, initial=True)

    def __init__(self, data: Any, webhook: Webhook | None = None) -> None:
        self.names = [name for name in self.base_fields if name != "shown"]
        present = settings_of(webhook, self.names) if webhook else {}
        super().__init__(data, initial=present)
        self.show(present | {"events": _ticks(present.get("events", ()))})

    def arguments(self) -> Json:
        return {name: self.cleaned_data[name] for name in self.names}

    def settings(self) -> Json:
        return self.arguments() | {"events": _ticks(self.cleaned_data["events"])}

    def changes(self) -> Json:
        changes = super().changes()
        if "events" in changes:
            changes["events"] = [event for event, is_ticked in changes["events"].items() if is_ticked]
        return changes


def _ticks(events: Container[str]) -> Json:
    """Each box is a setting of its own, so that two tabs can change different ones."""
    return {event: event in events for event in Event.values}


def _trouble(webhook: Webhook) -> str:
    """Why its news is not getting through, if it is not."""
    if webhook.turned_off_for:
        return webhook.get_turned_off_for_display()
    if webhook.is_orphaned:
        return _("Whoever gave its URL is no longer an organiser.")
    last = deliveries_of(webhook).exclude(attempts=0).first()
    return str(_FAILURES.get(last.failure, last.failure)) if last else ""


@console_page("GET", "POST")
def webhooks(console: Console) -> HttpResponse:
    form = WebhookForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            added = add_webhook(league=console.league, actor=console.actor, **form.arguments())
            return console.show_uncached("webhook_secret", webhook=added)
    listed = webhooks_of(console.actor, console.league).select_related("set_by").order_by("pk")
    return console.show("webhooks", form=form, webhooks=[(each, _trouble(each)) for each in listed])


def _told(delivery: Delivery) -> tuple[Delivery, str, str, str]:
    """With its event and its failure in words, and its body laid out so that Japanese can be read."""
    event, failure = (
        _EVENTS.get(delivery.event, _("A test")),
        _FAILURES.get(delivery.failure, delivery.failure),
    )
    return (
        delivery,
        str(event),
        str(failure),
        json.dumps(json.loads(delivery.body), ensure_ascii=False, indent=1),
    )


@console_page("GET", "POST")
def webhook(console: Console, webhook_id: int) -> HttpResponse:
    hook = get_webhook(console.actor, console.league, webhook_id)
    form = WebhookForm(console.posted, hook)
    if form.is_valid():
        with form.showing_problems():
            # Saving takes an orphaned webhook over, but only with a URL that the organiser has seen.
            taken_over = (
                {"url": hook.url} if hook.is_orphaned and form.cleaned_data["url"] == hook.url else {}
            )
            changes = taken_over | form.changes()
            change_webhook(webhook=hook, actor=console.actor, **changes)
            return console.saved(changes, console.url("webhook", hook.pk))
    page = paged(console.request, deliveries_of(hook), 20)
    return console.show_uncached(
        "webhook",
        form=form,
        webhook=hook,
        page=page,
        deliveries=[_told(delivery) for delivery in page],
        is_sending=any(each.due_at and each.failure in ("", "unanswered") for each in page),
    )


@console_page("POST")
def ping(console: Console, webhook_id: int) -> HttpResponse:
    with console.showing_conflicts():
        ping_webhook(webhook=get_webhook(console.actor, console.league, webhook_id), actor=console.actor)
        return console.done(_("A test is on its way."), console.url("webhook", webhook_id))
    return redirect(console.url("webhook", webhook_id))


@console_page("GET", "POST")
def delete(console: Console, webhook_id: int) -> HttpResponse:
    hook = get_webhook(console.actor, console.league, webhook_id)
    if console.posted is not None:
        delete_webhook(webhook=hook, actor=console.actor)
        return console.done(_("The webhook is deleted."), console.url("webhooks"))
    return console.confirm(
        Form(),
        question=_("Delete this webhook?"),
        effect=_("Its secret and its deliveries go with it. To pause it, switch it off instead."),
        button=_("Delete"),
        back=console.url("webhook", hook.pk),
    )
