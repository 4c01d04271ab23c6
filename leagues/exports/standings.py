"""The tables with a row for each entry, or for each of its skills."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q
from django.utils.translation import gettext as _

from engine.standings.criteria import criterion_named
from leagues.errors import Conflict
from leagues.exports.tables import Column, Table, flag, rulings_in_force, stage_table, words_of
from leagues.seasons.models import League, Stage, UseCount
from leagues.seasons.selectors.tables import (
    notes_on,
    overall_standings_of,
    placed_by_in,
    standings_of,
    vacancies,
    zones_of,
)


def standings(stage: Stage) -> Table:
    criteria = [name for name in stage.plan.criteria if name not in ("points", "wins")]
    filling, zones = vacancies(stage), zones_of(stage)
    columns = [
        Column(
            "group", _("Division") if stage.plan.has_divisions else _("Group"), in_brief=stage.plan.groups > 1
        ),
        *_who(stage.league),
        Column("points", _("Points"), in_brief=True),
        Column("wins", _("Wins"), in_brief=True),
        Column("draws", _("Draws"), in_brief=True),
        Column("losses", _("Losses"), in_brief=True),
        Column("byes", _("Byes"), in_brief=bool(stage.passes)),
        *(Column(name, _(criterion_named(name).title)) for name in criteria),
        Column("rating", _("Rating")),
        Column("reached", None),
        Column("decided_by", None),
        Column(None, _("Placed by"), in_brief=True),
        flag("disqualified", _("Disqualified")),
        flag("withdrawn", _("Withdrawn")),
        Column("disqualified_in", None),
        Column("in_place_of", None),
        Column(None, _("Note"), in_brief=bool(filling) or _has_notes(stage)),
    ]
    if stage.has_matchdays:
        columns += [Column("form", _("Form"), in_brief=True), Column("movement", _("Ranks gained"))]
    if zones:
        columns += [Column("zone", None), Column(None, _("Zone"), in_brief=True)]

    def rows() -> Iterator[list[Any]]:
        for standing in standings_of(stage).iterator():
            row, place = standing.stage_row, standing.place
            entry, vacancy, zone = place.entry, filling.get(place.entry_id), zones.get(place.entry_id)
            yield [
                *(row.group, row.rank, row.tied, place.entry_id, place.name, entry.player_name),
                *(row.points, row.wins, row.draws, row.losses, row.byes),
                *map(row.values.get, criteria),
                *(standing.rating, row.round_reached, row.decided_by, placed_by_in(stage, standing)),
                *(row.disqualified, entry.is_withdrawn, entry.disqualified_in, vacancy and asdict(vacancy)),
                " · ".join(notes_on(entry, vacancy)),
                *((standing.form, standing.movement) if stage.has_matchdays else ()),
                *((zone, zone and zone.label) if zones else ()),
            ]

    return stage_table(stage, _("Standings"), columns, rows())


def _has_notes(stage: Stage) -> bool:
    return stage.standings.exclude(
        place__entry__withdrawn_at=None, place__entry__disqualified_in=None
    ).exists()


def overall(league: League) -> Table:
    finished = league.overall_stages
    if not finished:
        raise Conflict("stage_not_finished", _("No stage has finished, so there is no table to export."))
    rulings = [ruling for stage in finished for ruling in rulings_in_force(stage)]
    columns = [
        *_who(league),
        *(Column(f"stage_{stage.number}", stage.title, in_brief=True) for stage in finished),
        Column("points", _("Points"), in_brief=True),
        Column("decided_by", None),
        flag("disqualified", _("Disqualified"), in_brief=bool(rulings)),
        flag(
            "withdrawn",
            _("Withdrawn"),
            in_brief=league.overall_standings.exclude(entry__withdrawn_at=None).exists(),
        ),
    ]

    def rows() -> Iterator[list[Any]]:
        for standing in overall_standings_of(league).iterator():
            row, entry = standing.row, standing.entry
            yield [
                *(row["rank"], row["tied"], entry.pk, entry.name, entry.player_name),
                *(*row["stage_points"], row["points"], row["decided_by"], row["disqualified"]),
                entry.is_withdrawn,
            ]

    return Table(_("Overall table"), league, None, columns, rows(), rulings)


def uses(stage: Stage) -> Table:
    words = words_of(stage.league)
    columns = [
        Column("entry", _("Entry ID")),
        Column("name", words.entrant),
        Column("label", words.tally_label),
        Column("firings", words.tally_firings),
        Column("matches", words.tally_matches),
        flag("disqualified", _("Disqualified")),
        flag("withdrawn", _("Withdrawn")),
        *([Column("matchday", _("Matchday"))] if stage.has_matchdays else []),
    ]
    withdrawn = ExpressionWrapper(Q(place__entry__withdrawn_at__isnull=False), BooleanField())
    counts = UseCount.objects.filter(place__stage=stage).order_by("matchday", "place__seed", "pk")
    rows = counts.values_list(
        "place__entry",
        "place__name",
        "label",
        "firings",
        "matches",
        "place__disqualified",
        withdrawn,
        *(["matchday"] if stage.has_matchdays else []),
    )
    label = stage.league.masks.label
    shown = ((entry, name, label(entry, text), *rest) for entry, name, text, *rest in rows.iterator())
    return stage_table(stage, words.tallies, columns, shown)


def _who(league: League) -> list[Column]:
    return [
        Column("rank", _("Rank"), in_brief=True),
        flag("tied", _("Tied")),
        Column("entry", _("Entry ID")),
        Column("name", words_of(league).entrant, in_brief=True),
        Column("player", _("Player"), in_brief=True),
    ]
