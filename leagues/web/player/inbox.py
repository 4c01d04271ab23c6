"""A player's events, and the address of their calendar."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from leagues.jobs.mail import can_mail
from leagues.notifications.events import news_of
from leagues.notifications.selectors import events_for
from leagues.notifications.services import end_feed, mark_read, renew_feed
from leagues.web.pages import page, paged
from leagues.web.player.lookups import player_of


@page("GET")
def inbox(request: HttpRequest) -> HttpResponse:
    """Opening it reads all that has come so far."""
    actor = player_of(request)
    newest_unread = actor.signed_in().events.filter(is_read=False).order_by("pk").last()
    events = paged(request, events_for(actor).reverse(), 20)
    told = [(event, news_of(event)) for event in events]
    if newest_unread and request.method == "GET":
        mark_read(actor=actor, up_to=newest_unread.pk)
    return render(request, "web/player/inbox.html", {"page": events, "told": told, "can_mail": can_mail()})


@page("GET", "POST")
def calendar(request: HttpRequest) -> HttpResponse:
    """A new address is in this reply alone."""
    actor, url = player_of(request), ""
    if "end" in request.POST:
        end_feed(actor=actor)
        messages.success(request, _("Your calendar's address has stopped working."))
        return redirect("calendar")
    if request.method == "POST":
        url = renew_feed(actor=actor, site=request.build_absolute_uri("/"))
    return render(request, "web/player/calendar.html", {"url": url})
