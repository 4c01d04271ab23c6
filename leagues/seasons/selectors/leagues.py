"""Finding leagues: those that an actor may see, their role in one, and a free slug."""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from copy import copy

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from engine.games import get_game
from engine.values import Json
from leagues.audit.models import Record, Trail
from leagues.errors import Busy, Conflict, Forbidden, NotFound
from leagues.long_requests import Lane, wait_for_turn
from leagues.players.actors import Actor
from leagues.seasons.models import Bar, Entry, Invitation, League, Offer, Staff, Stage, recent_stages
from leagues.seasons.settings import Visibility
from leagues.seasons.times import show_time

_FEW_ROWS = 3_000  # Matches, and the sheets that locks have revealed.
_FEW_RECORDS = 1_000  # An entry makes two, and a hill's repeat about six.


def visible_leagues(actor: Actor) -> QuerySet[League]:
    if actor.only_league:
        own = Q(pk=actor.only_league) | Q(visibility=Visibility.PUBLIC, taken_down_at=None)
        return _visible_to(actor).filter(own)
    return _visible_to(actor)


def _visible_to(actor: Actor) -> QuerySet[League]:
    if actor.runs_the_site:
        return League.objects.all()
    visible = Q(visibility=Visibility.PUBLIC)
    if actor.player:
        visible |= Q(pk__in=Staff.objects.filter(player=actor.player).values("league"))
        entries = Entry.objects.filter(owner=actor.player).exclude(league__bars__player=actor.player)
        visible |= Q(pk__in=entries.values("league"))
        visible |= Q(pk__in=Invitation.objects.filter(player=actor.player).values("league"))
    return League.objects.filter(visible, taken_down_at=None)


def get_league(actor: Actor, slug: str) -> League:
    """One that was taken down is open to admins. Its staff are refused, with the reason."""
    # Nearly every request begins here, and building a query costs more than running it. So this one is
    # written out, and the one for who may see a league is spared for those that are public.
    for league in League.objects.raw("SELECT * FROM seasons_league WHERE slug = %s", [slug]):
        league.fetch_stages()
        is_public = league.visibility == Visibility.PUBLIC and not league.taken_down_at
        if is_public or visible_leagues(actor).contains(league):
            return league
        if league.taken_down_at and is_staff(actor, league):
            if actor.runs_the_site:
                return league
            raise Forbidden("taken_down", why_taken_down(league))
    raise NotFound("no_such_league", _("There is no league '%(slug)s'.") % {"slug": slug})


def wait_if_large(league: League, lane: Lane) -> None:
    """For a request that goes through a whole league. A small league's is short, and waits for nobody."""
    rows = sum(stage.planned + stage.entrants * stage.last_locked for stage in league.recent_stages)
    if rows > _FEW_ROWS or Trail.objects.filter(pk=league.trail_id, length__gt=_FEW_RECORDS).exists():
        stored = League.objects.filter(pk=league.pk)
        rights = stored.values_list("visibility", "taken_down_at", "staff__player", "staff__role")
        before = set(rights.all())
        wait_for_turn(lane)
        if set(rights.all()) != before:  # The request's permission was checked before its wait.
            message = _("Who may see or run this league changed while this request waited. Try again.")
            raise Busy("server_busy", message)


def why_taken_down(league: League) -> str:
    return _("A site admin has taken this league down: %(reason)s") % {"reason": league.taken_down_for}


def league_afresh(league_id: int) -> League:
    """As it is stored now, with its stages."""
    return League.objects.prefetch_related(recent_stages()).get(pk=league_id)


def stage_afresh(seen: Stage) -> Stage:
    return get_same_stage(league_afresh(seen.league_id), seen)


def get_stage(league: League, number: int) -> Stage:
    if stage := league.stage_numbered(number):
        return stage
    raise NotFound("no_such_stage", _("This league has no stage %(number)d.") % {"number": number})


def get_same_stage(league: League, seen: Stage) -> Stage:
    """The stage as the league has it now. Removing an earlier one changes its number."""
    for stage in league.recent_stages:
        if stage.pk == seen.pk:
            return stage
    if past := league.stages.filter(pk=seen.pk).first():
        return past
    raise Conflict("stage_removed", _("'%(stage)s' has just been removed.") % {"stage": seen.title})


def planned_stages(league: League) -> list[Stage]:
    """Return its stages as they would be given again. A hill is one stage, with its latest settings."""
    stages = league.recent_stages
    if not league.is_a_hill:
        return stages
    first, latest = league.first_repeat, copy(stages[-1])
    latest.number, latest.name, latest.seeds = first.number, first.name, first.seeds
    return [*stages[: first.number - 1], latest]


def open_stage_of(league: League) -> Stage:
    """The stage that takes sheets; at most one is open."""
    require_live(league)
    coming = league.next_to_lock
    if coming is None:
        raise Conflict("no_open_stage", _("The last stage has locked, so this league takes no more sheets."))
    if coming.state == Stage.State.OPEN:
        return coming
    if (hill := coming.hill_before) and hill.state == Stage.State.PLAYING:
        raise Conflict("no_open_stage", _("The hill is being played. Send the sheet again in a moment."))
    if coming.is_locked:
        message = _("'%(stage)s' is being played. Send the sheet when the next matchday opens.")
        raise Conflict("no_open_stage", message % {"stage": coming.title_today})
    if coming.opens_at and coming.opens_at > timezone.now():
        message = _("No stage is open. '%(stage)s' opens at %(time)s at the earliest.")
        raise Conflict(
            "no_open_stage",
            message % {"stage": coming.title, "time": show_time(coming.opens_at, league.time_zone)},
        )
    raise Conflict("no_open_stage", _("No stage is open. Send the sheet when the next one opens."))


def require_live(league: League) -> None:
    if league.cancelled_at:
        message = _("This league was cancelled: %(reason)s")
        raise Conflict("league_cancelled", message % {"reason": league.cancelled_for})


def is_organiser(actor: Actor, league: League) -> bool:
    if actor.runs_the_site:
        return True
    return bool(actor.player) and league.staff.filter(player=actor.player, role=Staff.Role.ORGANISER).exists()


def require_organiser(actor: Actor, league: League) -> None:
    if not is_organiser(actor, league):
        actor.signed_in()
        raise Forbidden("not_an_organiser", _("Only this league's organisers can do that."))


def is_staff(actor: Actor, league: League) -> bool:
    """An organiser, an auditor or a site admin."""
    return actor.runs_the_site or (bool(actor.player) and league.staff.filter(player=actor.player).exists())


def require_staff(actor: Actor, league: League) -> None:
    if not is_staff(actor, league):
        actor.signed_in()
        raise Forbidden("not_staff", _("Only this league's organisers and auditors can do that."))


def trail_of(league: League) -> QuerySet[Record]:
    """Open to whoever can see the league: it holds nothing sealed, and outsiders need it for proof."""
    return Record.objects.filter(trail_id=league.trail_id)


def shown_details(league: League, record: Record) -> Json:
    return league.masks.details(get_game(league.game), record.action, record.details)


def removals_in(league: League) -> list[tuple[int, int]]:
    """Each `stage.removed` record's number, and the number that its stage had."""
    removals = trail_of(league).filter(action="stage.removed").order_by("number")
    return [(number, details["stage"]) for number, details in removals.values_list("number", "details")]


def number_now(record: Record, removals: Iterable[tuple[int, int]]) -> int | None:
    """Return the present number of the stage that a record names, or None if it has been removed."""
    number: int = record.details["stage"]
    for _at, removed in (each for each in removals if each[0] >= record.number):
        if removed == number:
            return None
        number -= removed < number
    return number


def stage_of(league: League, record: Record) -> Stage | None:
    """Return the stage that a record names, unless it has been removed."""
    return league.stages.filter(number=number_now(record, removals_in(league)) or 0).first()


def invitations_of(actor: Actor, league: League) -> QuerySet[Invitation]:
    require_organiser(actor, league)
    return league.invitations.select_related("player")


def offers_in(actor: Actor, league: League) -> QuerySet[Offer]:
    require_organiser(actor, league)
    return league.offers.select_related("player").order_by("pk")


def bars_of(actor: Actor, league: League) -> QuerySet[Bar]:
    require_organiser(actor, league)
    return league.bars.select_related("player")


# Unicode names each kana in another romanisation than the one that people read.
_HEPBURN = {"si": "shi", "ti": "chi", "tu": "tsu", "hu": "fu", "zi": "ji", "di": "ji", "du": "zu"}


def free_slug(name: str) -> str:
    stem = _stem(name)[:50].rstrip("-")
    taken = set(League.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(slug for slug in itertools.chain([stem], numbered) if slug not in taken)


def _stem(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    if re.search("[一-鿿]", name):  # Kanji have no one reading, and hiragana among them are only grammar.
        name = re.sub("[一-鿿ぁ-ゖ]+", " ", name)
    slug = slugify(re.sub("[ぁ-ゖァ-ヶー]+", lambda word: f" {_romanise(word[0])} ", name))
    return slug if re.search("[a-z]", slug) else slugify(f"league {slug}")


def _romanise(kana: str) -> str:
    text = ""
    for letter in kana.replace("ー", ""):
        *kind, sound = unicodedata.name(letter).lower().split()
        if "small" not in kind:
            text += _HEPBURN.get(sound, sound)
        elif sound == "tu":
            text += "*"
        else:
            text = re.sub("[aiueo]$", "", "w" if text == "u" else text) + sound
    return re.sub(r"\*(.?)", r"\1\1", re.sub("(sh|ch|j)y", r"\1", text))
