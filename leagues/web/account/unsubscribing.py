from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from leagues.notifications.selectors import player_of_key, subscription_of
from leagues.notifications.services import unsubscribe_by_link
from leagues.players.actors import Actor
from leagues.web.pages import page


@page("GET", "POST")
@csrf_exempt  # A mail reader's one-click POST has no cookie. The key is the proof.
def unsubscribe_page(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners open links too."""
    player = player_of_key(key)
    if request.method == "POST":
        unsubscribe_by_link(key=key)
    context = {"name": player.username, "subscribed": subscription_of(Actor(player)) is not None}
    return render(request, "web/account/unsubscribe.html", context)
