"""Entries, which are public, and their sheets, which are sealed."""

import json
from dataclasses import replace

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from engine.games import get_game
from engine.season.lineup import sheet_to_play
from engine.text.i18n import language
from engine.text.remarks import InputError, Remark
from engine.values import Json, Usage
from leagues.errors import Forbidden, NotFound
from leagues.players.actors import Actor
from leagues.players.models import Player, Scope
from leagues.seasons.models import Absence, Entry, League, Staff, Stage, Submission, bulk_of, recent_stages
from leagues.seasons.selectors.hill import defenders_of
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.selectors.lineups import cut_earlier
from leagues.seasons.selectors.season import history_of
from leagues.seasons.selectors.tables import qualifiers, table_of

_ON_A_CARD = ("league", "name", "guest", "status", "suspended", "withdrawn_at", "disqualified_in")
_OF_AN_ACCOUNT = ("username", "is_active", "is_superuser", "page_hidden", "is_masked")


def _for_display(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    posts = Staff.objects.filter(league=OuterRef("league"), player=OuterRef("owner"))
    admins = Player.objects.filter(pk=OuterRef("owner"), is_superuser=True)
    return entries.select_related("owner").annotate(on_staff=Exists(posts) | Exists(admins))


def entries_of(league: League) -> QuerySet[Entry]:
    return _for_display(league.entries.all())


def staff_shown(league: League) -> list[Staff]:
    """Organisers first, with only what names each."""
    columns = ("league", "role", *(f"player__{name}" for name in _OF_AN_ACCOUNT))
    return list(league.staff.select_related("player").only(*columns).order_by("-role", "pk"))


def latest_entries(league: League, staff: list[Staff], most: int) -> list[Entry]:
    """Of those that take room, with only what a card shows. It is quicker than `entries_of`."""
    columns = (*_ON_A_CARD, "picture", "picture_masked", *(f"owner__{name}" for name in _OF_AN_ACCOUNT))
    entries = list(league.entries.taking_room().select_related("owner").only(*columns).order_by("-pk")[:most])
    posted = {post.player_id for post in staff}
    for entry in entries:
        vars(entry)["on_staff"] = entry.owner_id in posted or bool(entry.owner and entry.owner.is_superuser)
    return entries


def entries_owned_by(actor: Actor) -> QuerySet[Entry]:
    return _for_display(
        Entry.objects.filter(owner=actor.signed_in(), league__taken_down_at=None).prefetch_related(
            recent_stages("league__")
        )
    )


def get_entry(league: League, entry_id: int) -> Entry:
    if entry := entries_of(league).filter(pk=entry_id).first():
        return entry
    raise NotFound("no_such_entry", _("This league has no entry with that id."))


def require_keeper(actor: Actor, entry: Entry) -> None:
    """Only its owner acts for an entry; organisers act for guests."""
    if entry.owner_id is None:
        require_organiser(actor, entry.league)
    elif entry.owner_id != actor.signed_in().pk:
        raise Forbidden("not_your_entry", _("Only the owner of this entry can do that."))


def may_play(stage: Stage) -> set[int]:
    """The entries that are expected at the stage's next lock, those awaiting approval included."""
    entries = stage.league.entries
    if stage.hill_before:
        challengers = entries.taking_room().filter(pk__in=stage.sealed.values("entry"))
        return {*defenders_of(stage), *challengers.values_list("pk", flat=True)}
    staying = set(entries.taking_room().values_list("pk", flat=True))
    if stage.is_locked:
        table = table_of(stage)
        joining = staying - table.keys() - cut_earlier(stage) if stage.plan.takes_latecomers else set()
        return joining | {entry for entry in staying & table.keys() if not table[entry].is_out}
    if stage.plan.cuts and stage.before:
        return {*qualifiers(stage, staying).entries, *qualifiers(stage, entries.active_ids()).entries}
    return staying - cut_earlier(stage)


def seeded_names(stage: Stage) -> list[str]:
    """Without any entry that has left and so freed its name, which may now be another's."""
    named = stage.league.entries.filter(pk__in=stage.seeds).exclude(name_key=None)
    names = dict(named.values_list("pk", "name"))
    return [names[entry] for entry in stage.seeds if entry in names]


def readable_submissions(actor: Actor, entry: Entry) -> QuerySet[Submission]:
    """The one door to sealed sheets: those that the actor sent. Neither a role nor a claim opens it.

    An owner also gets those that a lock has revealed. Show a text only through `with_readable_text`.
    """
    if actor.player is None or not actor.may(Scope.ORGANISE if entry.is_guest else Scope.PLAY):
        return entry.submissions.none()
    readable = Q(submitted_by=actor.player)
    if entry.owner_id == actor.player.pk:
        readable |= Q(pk__in=entry.submissions.revealed().values("pk"))
    return entry.submissions.filter(readable)


def with_readable_text(actor: Actor, submission: Submission) -> Submission:
    """A lock reveals no comment around a sheet, so anyone but its sender reads the canonical form."""
    if submission.submitted_by_id != actor.signed_in().pk:
        submission.text, submission.token_name = json.dumps(submission.sheet, ensure_ascii=False), ""
    return submission


def latest_first(submissions: QuerySet[Submission], league: League) -> QuerySet[Submission]:
    """A sheet that a void has left waiting for a later lock than the next comes last."""
    order = ["-stage__number", "-matchday", "-pk"]
    if (coming := league.next_to_lock) is None:
        return submissions.order_by(*order)
    is_later = Q(stage__number__gt=coming.number) | Q(stage=coming, matchday__gt=coming.last_locked + 1)
    return submissions.alias(is_later=is_later).order_by("is_later", *order)


def current_submission(actor: Actor, entry: Entry) -> Submission:
    actor.signed_in()
    latest = latest_first(entry.submissions.all(), entry.league).values("pk")[:1]
    if (
        submission := readable_submissions(actor, entry)
        .filter(pk=Subquery(latest))
        .select_related("stage")
        .defer(*bulk_of("stage__"))
        .first()
    ):
        return with_readable_text(actor, submission)
    if entry.owner_id == actor.signed_in().pk:
        message = _(
            "An organiser sent this sheet before you claimed the entry, so it is sealed from you too. "
            "It plays unless you replace it."
        )
        raise Forbidden("sealed", message)
    if entry.is_guest and readable_submissions(actor, entry).exists():
        raise Forbidden(
            "sealed", _("Another organiser has replaced the sheet that you sent, and theirs is sealed.")
        )
    message = _("This sheet is sealed. Sheets that play are shown in the lineup once their stage locks.")
    raise Forbidden("sealed", message)


def problems_now(actor: Actor, entry: Entry) -> tuple[Remark, ...]:
    """Why the actor's sheet would sit the coming stage out, under rules that may have changed."""
    coming = entry.league.next_to_lock
    readable = readable_submissions(actor, entry)
    if coming is None or not readable.exists():
        return ()
    history, latest = history_of(entry), coming.sealed.filter(entry=entry).order_by("pk").last()
    if not (readable.contains(latest) if latest else history):
        return ()
    try:
        submitted = coming.game.load_sheet(latest.sheet) if latest else None
        sheet_to_play(coming.game, submitted, history, coming.rules_in_force(), entry.league.growth)
    except InputError as error:
        return error.problems
    return ()


def sealed_problems(actor: Actor, absence: Absence) -> list[Json]:
    """What was wrong with a sheet that sat out: for those who could read the sheet."""
    if not absence.problems:
        return []
    by_then = Q(stage__number__lt=absence.stage.number) | Q(
        stage=absence.stage, matchday__lte=absence.matchday
    )
    latest = absence.entry.submissions.filter(by_then).in_playing_order().last()
    if not (latest and readable_submissions(actor, absence.entry).contains(latest)):
        return []
    return list(absence.problems.get(language()) or absence.problems[settings.LANGUAGE_CODE])


def usage_of(actor: Actor, entry: Entry) -> list[Usage]:
    """For the sheet last played. Before that, even the labels are sealed."""
    game, history = get_game(entry.league.game), history_of(entry)
    if history:
        sheet = history[-1].sheet
    elif (
        source := entry.places.order_by("pk").last()
        or readable_submissions(actor, entry).order_by("pk").last()
    ):
        sheet = game.load_sheet(source.sheet)
    else:
        return []
    usage = game.usage(sheet, history, entry.league.growth)
    return [replace(each, label=entry.league.masks.label(entry.pk, each.label)) for each in usage]
