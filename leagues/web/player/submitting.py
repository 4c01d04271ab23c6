"""Entering a league and replacing a sheet. The first POST is a dry run, and the second seals."""

import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from engine.games import get_game
from engine.season.lineup import sheet_to_play
from leagues.characters.models import Character
from leagues.characters.selectors import get_character, library
from leagues.errors import Conflict
from leagues.matches.selectors.readiness import outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.entries import entries_of
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.selectors.season import history_of
from leagues.seasons.services.submitting import Acknowledgement, enter, submit_sheet, why_closed
from leagues.web.pages import dry_until_confirmed, page, posted
from leagues.web.player.forms import SheetForm, as_sent, as_text
from leagues.web.player.lookups import kept_entry, player_of


@page("GET", "POST", post="submission")
@dry_until_confirmed
def enter_league(request: HttpRequest, slug: str) -> HttpResponse:
    actor = player_of(request)
    return take_sheet(request, actor, get_league(actor, slug), None, SheetForm(posted(request)))


@page("GET", "POST", post="submission")
@dry_until_confirmed
def replace_sheet(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry, form = kept_entry(actor, slug, entry_id), SheetForm(posted(request))
    if not form.is_bound and (ahead := outlook_of(actor, entry)).submission:
        is_current = ahead.submission.awaits_its_lock
        form.initial["sheet"] = (
            ahead.submission.text if is_current else as_text(as_sent(ahead.stage.game, ahead.sheet))
        )
    return take_sheet(request, actor, entry.league, entry, form)


def take_sheet(
    request: HttpRequest, actor: Actor, league: League, entry: Entry | None, form: SheetForm
) -> HttpResponse:
    stage = coming_stage(league)
    # The confirmation names its matchday. If that has locked since, the player confirms the next one.
    confirmed = stage is not None and request.POST.get("confirm") == stage.opening
    form.fields["sheet"].help_text = get_game(league.game).display.rule_book.words().sheet_forms
    if form.is_valid() and "mend" not in request.POST:
        chosen, text = form.cleaned_data["character"], form.cleaned_data["sheet"]
        character = get_character(actor, chosen) if chosen else None
        if character and not text:
            game = get_game(character.game)
            text = as_text(as_sent(game, game.load_sheet(character.sheet)))
            form.data = {"sheet": text, "character": chosen}  # So that a refused sheet is there to mend.
        shown = character if "show_profile" in request.POST else None
        with form.showing_problems():
            if entry:
                reply = submit_sheet(entry=entry, actor=actor, sheet=text, dry_run=not confirmed)
            else:
                reply = _enter(league, actor, text, shown, dry_run=not confirmed)
            if reply.entry and reply.submission:
                return _sealed(request, reply.stage, reply.entry)
            return _confirmation(request, league, reply, character)
    context = {
        "league": league,
        "entry": entry,
        "stage": stage,
        "form": form,
        "too_late": stage is not None and "confirm" in request.POST and not confirmed,
        "house_rules": json.dumps(stage.game.write_rules(stage.rules_in_force()) if stage else league.rules),
        "shut": why_closed(league=league, actor=actor, entry=entry),
        "own": [] if entry else entries_of(league).filter(owner=actor.player).order_by("pk"),
        "characters": library(actor).filter(game=league.game).defer("sheet", "story").order_by("-updated_at"),
    }
    return render(request, "web/player/send.html", context)


def _sealed(request: HttpRequest, stage: Stage, entry: Entry) -> HttpResponse:
    if stage.hill_before and stage.league.lock_on_challenge and entry.is_active:
        messages.success(
            request, _("Your challenge is made. Its receipt is with your entry, under My leagues.")
        )
        return redirect("stage", stage.league.slug, stage.number)
    messages.success(request, _("Your sheet is sealed. Download its receipt, and keep it."))
    return redirect("my-entry", stage.league.slug, entry.pk)


def _enter(
    league: League, actor: Actor, text: str, character: Character | None, *, dry_run: bool
) -> Acknowledgement:
    try:
        return enter(league=league, actor=actor, sheet=text, character=character, dry_run=dry_run)
    except Conflict as conflict:
        if conflict.problems[0].code != "already_entered":
            raise
        # The service's own remedy is a route of the API.
        message = _("You have entered this league already. You can give this sheet to your entry instead.")
        raise Conflict("already_entered", message) from None


def _confirmation(
    request: HttpRequest, league: League, reply: Acknowledgement, character: Character | None
) -> HttpResponse:
    game, rules = reply.stage.game, reply.stage.rules_in_force()
    history = history_of(reply.entry) if reply.entry else []
    context = {
        "league": league,
        "entry": reply.entry,
        "stage": reply.stage,
        "draft": reply.draft,
        "sheet": sheet_to_play(game, game.load_sheet(reply.draft.sheet), history, rules, league.growth),
        "rules": rules,
        "character": character,
        "too_late": "confirm" in request.POST,
    }
    return render(request, "web/player/confirm.html", context)
