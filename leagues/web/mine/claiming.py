"""Where a claim link leads."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from engine.i18n import listed
from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.seasons.selectors.claims import offered_by
from leagues.seasons.services.claims import claim
from leagues.web.forms import Form
from leagues.web.pages import page, posted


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
        return render(request, "web/mine/claim.html", {"refusal": str(error)})
    context = {"league": league, "guest": guest, "form": form, "next": request.get_full_path()}
    return render(request, "web/mine/claim.html", context)
