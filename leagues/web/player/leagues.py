"""My leagues, and joining one by an invitation or a claim link."""

import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from engine.text.i18n import listed
from leagues.errors import Conflict, NotFound
from leagues.jobs.mail import can_mail
from leagues.moderation.notices import message_of
from leagues.moderation.selectors import notices_to
from leagues.players.actors import Actor
from leagues.seasons.models import Staff
from leagues.seasons.selectors.agenda import (
    bars_on,
    entries_by_deadline,
    farewells_to,
    offers_to,
    open_invitations,
    posts_of,
    unfinished_stage,
)
from leagues.seasons.selectors.claims import offered_by
from leagues.seasons.services.claims import claim
from leagues.seasons.services.people import accept_invitation, answer_offer
from leagues.web.forms import Form
from leagues.web.pages import page, paged, posted
from leagues.web.player.forms import CodeForm
from leagues.web.player.lookups import player_of
from leagues.webhooks.selectors import turned_off

_NOTICES = 10


@page("GET")
def my_leagues(request: HttpRequest) -> HttpResponse:
    actor = player_of(request)
    entries = paged(request, entries_by_deadline(actor).select_related("overall_standing"), 24)
    staged = [(entry, unfinished_stage(entry.league)) for entry in entries]
    posts = list(posts_of(actor))
    context = {
        "page": entries,
        "running": [(entry, stage) for entry, stage in staged if stage],
        "past": [entry for entry, stage in staged if not stage],
        "invitations": open_invitations(actor),
        "farewells": [(each, json.dumps(each.rules)) for each in farewells_to(actor)],
        "must_confirm": can_mail() and actor.signed_in().email and not actor.signed_in().confirmed_email,
        "offers": offers_to(actor),
        "notices": [(each, message_of(each)) for each in notices_to(actor)[:_NOTICES]],
        "bars": bars_on(actor),
        "turned_off": turned_off(post.league for post in posts if post.role == Staff.Role.ORGANISER),
        "posts": [(post, unfinished_stage(post.league)) for post in posts],
    }
    return render(request, "web/player/leagues.html", context)


@page("POST")
def answer(request: HttpRequest, offer_id: int) -> HttpResponse:
    actor, accepted = player_of(request), "accept" in request.POST
    league = answer_offer(offer_id=offer_id, actor=actor, accept=accepted)
    if not accepted:
        messages.success(request, _("You have declined the role."))
        return redirect("my-leagues")
    messages.success(request, _("You have joined the staff."))
    organises = league.staff.filter(player=actor.player, role=Staff.Role.ORGANISER).exists()
    return redirect("console" if organises else "audit", league.slug)


@page("GET", "POST")
def accept(request: HttpRequest) -> HttpResponse:
    """A link only fills the code in: a chat program that previews links must not use it up."""
    actor = player_of(request)
    form = CodeForm(posted(request), initial={"code": request.GET.get("code", "")})
    if form.is_valid():
        try:
            league = accept_invitation(code=form.cleaned_data["code"], actor=actor)
        except (Conflict, NotFound) as error:
            form.add_error("code", str(error))
        else:
            messages.success(request, _("You can now see and enter %(league)s.") % {"league": league.name})
            return redirect(league)
    return render(request, "web/player/invitation.html", {"form": form})


@page("GET", "POST")
@never_cache
def claim_entries(request: HttpRequest) -> HttpResponse:
    """Opening it uses nothing up, since mail and chat programs open links to preview them."""
    code, form = request.GET.get("code", "").strip(), Form(posted(request))
    try:
        league, guest = offered_by(code)
        if form.is_valid() and request.user.is_authenticated:
            with form.showing_problems():
                entries = claim(code=code, actor=Actor.of(request))
                names = listed([entry.name for entry in entries])
                messages.success(request, _("You now own %(names)s.") % {"names": names})
                if len(entries) > 1:
                    return redirect("my-leagues")
                return redirect("my-entry", league.slug, entries[0].pk)
    except NotFound as error:
        return render(request, "web/player/claim.html", {"refusal": str(error)})
    context = {"league": league, "guest": guest, "form": form, "next": request.get_full_path()}
    return render(request, "web/player/claim.html", context)
