"""Webhooks are for a league's organisers alone."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import require_organiser
from leagues.webhooks.models import Delivery, Webhook


def webhooks_of(actor: Actor, league: League) -> QuerySet[Webhook]:
    require_organiser(actor, league)
    return league.webhooks.all()


def get_webhook(actor: Actor, league: League, webhook_id: int) -> Webhook:
    if webhook := webhooks_of(actor, league).filter(pk=webhook_id).first():
        return webhook
    raise NotFound("no_such_webhook", _("This league has no webhook with that id."))


def turned_off(leagues: Iterable[League]) -> QuerySet[Webhook]:
    """Those that the service turned off, and that no organiser has seen to. Show them only to organisers."""
    return Webhook.objects.filter(league__in=leagues).exclude(turned_off_for="").order_by("pk")


def deliveries_of(webhook: Webhook) -> QuerySet[Delivery]:
    return webhook.deliveries.order_by("-pk")
