"""A league's webhooks and their deliveries."""

import json
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.players.actors import Actor
from leagues.seasons.selectors.leagues import is_organiser
from leagues.seasons.services.changes import settings_of
from leagues.web.console.desk import Desk, console_page
from leagues.web.forms import Form
from leagues.web.pages import paged
from leagues.webhooks.models import Delivery, Event, Webhook
from leagues.webhooks.selectors import deliveries_of, get_webhook, webhooks_of
from leagues.webhooks.services import add_webhook, change_webhook, delete_webhook, ping_webhook

_EVENTS: dict[str, Any] = {
    Event.OPENED: gettext_lazy("A stage opens"),
    Event.DEADLINE_NEAR: gettext_lazy("A deadline is near"),
    Event.LOCKED: gettext_lazy("A stage locks"),
    Event.FINISHED: gettext_lazy("A stage finishes"),
}
_FAULTS = {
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


class WebhookForm(Form):
    url = forms.CharField(label="URL", max_length=2000, widget=forms.URLInput)
    style = forms.ChoiceField(
        label=gettext_lazy("Send as"),
        choices=[
            (Webhook.Style.STANDARD, gettext_lazy("Signed JSON")),
            (Webhook.Style.DISCORD, gettext_lazy("A Discord message")),
        ],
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


@console_page("GET", "POST")
def webhooks(desk: Desk) -> HttpResponse:
    form = WebhookForm(desk.posted)
    if form.is_valid():
        with form.showing_problems():
            added = add_webhook(league=desk.league, actor=desk.actor, **form.cleaned_data)
            return desk.show_once("webhook_secret", webhook=added)
    return desk.show("webhooks", form=form, webhooks=webhooks_of(desk.actor, desk.league).order_by("pk"))


def _told(delivery: Delivery) -> tuple[Delivery, str, str, str]:
    """With its event and its fault in words, and its body laid out so that Japanese can be read."""
    event, fault = _EVENTS.get(delivery.event, _("A test")), _FAULTS.get(delivery.fault, delivery.fault)
    return (
        delivery,
        str(event),
        str(fault),
        json.dumps(json.loads(delivery.body), ensure_ascii=False, indent=1),
    )


@console_page("GET", "POST")
def webhook(desk: Desk, webhook_id: int) -> HttpResponse:
    hook = get_webhook(desk.actor, desk.league, webhook_id)
    form = WebhookForm(desk.posted, initial=settings_of(hook, WebhookForm.base_fields))
    if form.is_valid():
        with form.showing_problems():
            change_webhook(webhook=hook, actor=desk.actor, **form.cleaned_data)
            return desk.done(_("The settings are saved."), desk.url("webhook", hook.pk))
    page = paged(desk.request, deliveries_of(hook), 20)
    return desk.show(
        "webhook",
        form=form,
        webhook=hook,
        is_silent=hook.set_by and not is_organiser(Actor(hook.set_by), desk.league),
        page=page,
        deliveries=[_told(delivery) for delivery in page],
        is_sending=any(each.due_at and each.fault in ("", "unanswered") for each in page),
    )


@console_page("POST")
def ping(desk: Desk, webhook_id: int) -> HttpResponse:
    with desk.telling_of_conflicts():
        ping_webhook(webhook=get_webhook(desk.actor, desk.league, webhook_id), actor=desk.actor)
        return desk.done(_("A test is on its way."), desk.url("webhook", webhook_id))
    return redirect(desk.url("webhook", webhook_id))


@console_page("GET", "POST")
def delete(desk: Desk, webhook_id: int) -> HttpResponse:
    hook = get_webhook(desk.actor, desk.league, webhook_id)
    if desk.posted is not None:
        delete_webhook(webhook=hook, actor=desk.actor)
        return desk.done(_("The webhook is deleted."), desk.url("webhooks"))
    return desk.ask(
        Form(),
        question=_("Delete this webhook?"),
        effect=_("Its secret and its deliveries go with it. To pause it, switch it off instead."),
        button=_("Delete"),
        back=desk.url("webhook", hook.pk),
    )
