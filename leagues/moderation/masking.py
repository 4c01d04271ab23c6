"""Putting masks on and taking them off. `leagues/audit/masks.py` says how they hold.

Call these holding the league's lock, or for a username the account's.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from engine.games import get_game
from leagues.audit.masks import texts_in
from leagues.audit.models import Mask
from leagues.audit.services import put_on_mask, record, take_off_mask
from leagues.errors import NotFound
from leagues.lab.services import mask_jobs
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.services import rename_masked
from leagues.seasons.models import Entry, FormerSheet, League, Place, Submission, Void
from leagues.seasons.selectors.leagues import league_afresh, trail_of
from leagues.seasons.services.moderating import mark_league
from leagues.webhooks.services import mask_deliveries

_WORDLESS = ("sheet.submitted", "stage.locked", "stage.fingerprinted", "stage.opened", "stage.finished")
"""The commonest records, which hold nothing that was typed."""
_DEFAULT_NAME = re.compile(r"Stage \d+")


def _columns(league: League) -> list[tuple[QuerySet[Any], tuple[str, ...]]]:
    """Every column of the league that shows a text and is not hashed."""
    return [
        (League.objects.filter(pk=league.pk), ("name", "description", "cancelled_for")),
        (league.stages.all(), ("name",)),
        (league.entries.all(), ("name", "guest", "rejected_for", "disqualified_for", "profile_removed_for")),
        (league.bars.all(), ("reason",)),
        (Place.objects.filter(stage__league=league), ("name",)),
        (FormerSheet.objects.filter(place__stage__league=league), ("name",)),
        (Ruling.objects.filter(stage__league=league), ("reason",)),
        (Void.objects.filter(stage__league=league), ("reason",)),
    ]


def _rewrite(league: League, old: str, new: str) -> None:
    for rows, columns in _columns(league):
        for column in columns:
            QuerySet[Model](rows.model).filter(pk__in=rows.filter(**{column: old})).update(**{column: new})
    crowned = [each | {"name": new} if each["name"] == old else each for each in league.champions]
    mark_league(league, champions=crowned)


def _rewrite_entry(entry_id: int | None, where: dict[str, str], **columns: object) -> None:
    Entry.objects.filter(pk=entry_id or 0, **where).update(**columns)


def texts_of(league: League, entry: Entry | None = None) -> Iterator[tuple[int | None, str]]:
    """Yield each public name, label, description and reason, or one entry's, with the entry whose it is."""
    records = trail_of(league).exclude(action__in=_WORDLESS)
    entries = league.entries.filter(pk=entry.pk) if entry else league.entries.all()
    if entry:
        records = records.filter(action__in=["entry.created", "entry.renamed"], details__entry=entry.pk)
    for action, details in records.order_by("number").values_list("action", "details").iterator():
        owner = details["entry"] if action in ("entry.created", "entry.renamed") else None
        yield from ((owner, text) for text in texts_in(action, details) if not _DEFAULT_NAME.fullmatch(text))
    yield from (
        (pk, league.masks.original(guest))
        for pk, guest in entries.exclude(guest="").values_list("pk", "guest")
    )
    game, revealed = get_game(league.game), Submission.objects.filter(entry__in=entries).revealed()
    brought = entries.exclude(brought=None).order_by("pk").values_list("pk", "brought__sheet")
    for pk, sheet in chain(brought, revealed.order_by("pk").values_list("entry", "sheet").iterator()):
        yield from ((pk, label) for label in game.labels(game.load_sheet(sheet)))


def mask_text(league: League, text: str) -> tuple[list[Mask], set[int | None]]:
    """Mask it wherever it stands whole. Return the masks, and the entries whose it is; None is the staff."""
    text = "\n".join(text.strip().splitlines())
    found = {(owner, each) for owner, each in texts_of(league) if "\n".join(each.splitlines()) == text}
    storied = list(league.entries.filter(story=text))
    if not (found or storied):
        message = _("No name, label, story, description or reason in this league is exactly that text.")
        raise NotFound("no_such_text", message, "text")
    masks = [_mask_text(league, each) for each in {each for _owner, each in found}]
    masks += [mask_part(league, entry, Mask.Part.STORY) for entry in storied]
    return masks, {owner for owner, _text in found} | {entry.pk for entry in storied}


def _mask_text(league: League, text: str) -> Mask:
    mask = put_on_mask(text, part=Mask.Part.TEXT, trail_id=league.trail_id, text=text)
    _rewrite(league, text, mask.stand_in)
    mask_deliveries(league, text, mask.stand_in)
    return mask


def mask_part(league: League, entry: Entry, part: str) -> Mask:
    """An entry's story, its picture, or all its labels."""
    which = {"part": part, "trail_id": league.trail_id, "entry": entry.pk}
    if part == Mask.Part.STORY:  # Its owner may have written another since one was masked.
        masked = Mask.objects.filter(**which, stand_in=entry.story).first()
        mask = masked or put_on_mask(entry.story, **which, text=entry.story)
        _rewrite_entry(entry.pk, {}, story=mask.stand_in)
        return mask
    if part == Mask.Part.PICTURE:
        _rewrite_entry(entry.pk, {}, picture_masked=True)
    return put_on_mask(**which)


def mask_entry(league: League, entry: Entry) -> list[Mask]:
    """Its labels, story and picture, and every name that it has had, but for any that others use too."""
    records = trail_of(league).filter(action__in=["entry.created", "entry.renamed"], details__entry=entry.pk)
    names = {name for each in records for name in texts_in(each.action, each.details)}
    parts = [Mask.Part.LABELS, Mask.Part.PICTURE, *([Mask.Part.STORY] if entry.story else [])]
    own = set(league.entries.filter(owner=entry.owner_id).values_list("pk", flat=True))
    names -= {text for whose, text in texts_of(league) if whose not in own}
    names = {name for name in names if not _DEFAULT_NAME.fullmatch(name)}
    return [
        *(_mask_text(league, name) for name in sorted(names)),
        *(mask_part(league, entry, p) for p in parts),
    ]


def announce_masks(league: League, actor: Actor) -> None:
    """After any have been put on. The record also renews the ETag of every result."""
    mark_league(league, has_masks=True)
    mask_jobs(league_afresh(league.pk))
    record(league.trail_id, actor, "league.masked")


def mask_username(player: Player) -> Mask:
    mask = put_on_mask(player.username, part=Mask.Part.USERNAME, player=player)
    rename_masked(player, mask.stand_in, is_masked=True)
    return mask


def unmask(mask: Mask, league: League | None) -> None:
    if mask.player:
        rename_masked(mask.player, mask.text, is_masked=False)
    elif mask.part == Mask.Part.TEXT and league:
        _rewrite(league, mask.stand_in, mask.text)
    elif mask.part == Mask.Part.STORY:
        _rewrite_entry(mask.entry, {"story": mask.stand_in}, story=mask.text)
    elif mask.part == Mask.Part.PICTURE:
        _rewrite_entry(mask.entry, {}, picture_masked=False)
    take_off_mask(mask)
