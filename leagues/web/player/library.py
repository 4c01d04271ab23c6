"""My library. Sheets are edited in the workshop, which posts them here."""

from django.contrib import messages
from django.core.validators import slug_re
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from engine.games import get_game
from engine.values import Json
from leagues.characters.models import Character
from leagues.characters.selectors import get_character, library
from leagues.characters.services import change_character, delete_character, save_character
from leagues.errors import invalid
from leagues.seasons.selectors.agenda import leagues_to_enter
from leagues.web.pages import dry_until_confirmed, page, paged, posted
from leagues.web.player.forms import CharacterForm, ProfileForm, SaveTarget
from leagues.web.player.lookups import player_of

_LEAGUES_OFFERED = 8


@page("GET")
def characters(request: HttpRequest) -> HttpResponse:
    rows = library(player_of(request)).defer("sheet").order_by("-updated_at", "-pk")
    return render(request, "web/player/library.html", {"page": paged(request, rows, 48)})


@page("GET", "POST")
def character(request: HttpRequest, character_id: int) -> HttpResponse:
    actor = player_of(request)
    kept = get_character(actor, character_id)
    form = ProfileForm(posted(request), request.FILES or None, profile=kept)
    if form.is_valid():
        with form.showing_problems():
            change_character(character_id=character_id, actor=actor, **form.changes())
            is_entering = slug_re.match(slug := request.POST.get("enter", ""))
            if not is_entering or any(each is not None for each in form.changes().values()):
                messages.success(request, form.saved_message())
            if is_entering:  # The form names the character, so the browser sends it on to the league.
                return redirect("enter", slug, preserve_request=True)
            return redirect("character", character_id)
    form.hold_picture()
    context = {"form": form, "leagues": leagues_to_enter(actor, kept.game)[:_LEAGUES_OFFERED]}
    return render(request, "web/player/character.html", _shown(kept) | context)


@page("GET", "POST")
def delete(request: HttpRequest, character_id: int) -> HttpResponse:
    actor = player_of(request)
    kept = get_character(actor, character_id)
    if request.method != "POST":
        return render(request, "web/player/delete_character.html", {"character": kept})
    delete_character(character_id=character_id, actor=actor)
    messages.success(request, _("%(name)s is deleted.") % {"name": kept.name})
    return redirect("library")


@page("GET", "POST")
@dry_until_confirmed
def save(request: HttpRequest) -> HttpResponse:
    """A sheet alone is checked and shown. It is stored once it comes back with `confirm`."""
    actor, target = player_of(request), SaveTarget(request.POST.dict() | request.GET.dict())
    if not target.is_valid():
        message = _("This address has a bad value for: %(names)s.") % {"names": ", ".join(target.errors)}
        raise invalid("bad_address", message)
    named = {name: pk for name, pk in target.cleaned_data.items() if pk}
    old, original = (get_character(actor, named[key]) if key in named else None for key in target.fields)
    chosen, profile = old.pk if old else None, old or original
    data = request.POST.copy()
    data.setdefault("story", profile.story if profile else "")
    form = CharacterForm(data if request.method == "POST" else None, request.FILES or None, profile=profile)
    context: Json = {"form": form, "old": old, "here": reverse("save-character", query=named)}
    # A fault in the story or picture leaves the sheet on show.
    if form.is_bound and form.errors.keys() <= ProfileForm.base_fields.keys():
        with form.showing_problems():
            build = form.build(old)
            context |= _shown(save_character(actor=actor, character_id=chosen, dry_run=True, **build))
            if "confirm" in data and form.is_valid():
                build |= form.changes()
                saved = save_character(actor=actor, character_id=chosen, copy_of=original, **build)
                messages.success(request, _("%(name)s is saved in your library.") % {"name": saved.name})
                return redirect("character", saved.pk)
    form.hold_picture()
    return render(request, "web/player/save_character.html", context)


def _shown(kept: Character) -> Json:
    game = get_game(kept.game)
    sheet, rules = game.load_sheet(kept.sheet), game.read_rules(kept.rules)
    return {"character": kept, "sheet": sheet, "rules": rules, "hints": game.hints(sheet, rules)}
