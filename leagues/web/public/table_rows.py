"""The rows of the tables that everyone reads, as HTML. Models and a template's loop take ten times as long.

Whatever was typed by anyone goes through `escape`.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from engine.stages import Method, StageRow
from engine.stages.divisions import Zone
from engine.stages.explaining import placed_by
from engine.stages.rows import DISQUALIFIED
from engine.values import Json
from leagues.players.models import has_a_page
from leagues.seasons.models import League, OverallStanding, Stage, Standing
from leagues.seasons.selectors.tables import crowns, going_on, ranks_in, vacancies, zones_of
from leagues.web.caching.gaps import only_for
from leagues.web.caching.parts import small_part


class Who(NamedTuple):
    """An entry, by the columns that a row shows."""

    id: int
    name: str
    guest: str
    withdrawn_at: datetime | None
    disqualified_in: int | None
    owner: int | None
    owner__username: str | None
    owner__is_active: bool
    owner__page_hidden: bool
    owner__is_masked: bool

    @property
    def player_name(self) -> str | None:
        return self.owner__username if self.owner else self.guest

    @property
    def player_link(self) -> str:
        account = self.owner__is_active, self.owner__page_hidden, self.owner__is_masked
        return named_player(self.player_name, bool(self.owner) and has_a_page(self.player_name, *account))


@lru_cache(maxsize=2048)
def named_player(name: str | None, is_linked: bool) -> SafeString:
    shown = f"<bdi>{escape(name or '')}</bdi>"
    return mark_safe(
        f'<a href="{escape(reverse("player", args=[name]))}">{shown}</a>' if is_linked else shown
    )


class Line(NamedTuple):
    """A stage's standing. `name` is the one that the entry played under."""

    row: Json
    rating: float | None
    form: str
    movement: int | None
    name: str
    who: Who


def plain_standings(standings: QuerySet[Standing]) -> QuerySet[Any, Any]:
    """To be paged, and then passed to `lines_of`."""
    who = (f"place__entry__{column}" for column in Who._fields)
    return standings.values_list("row", "rating", "form", "movement", "place__name", *who)


def lines_of(standings: Iterable[Any]) -> list[Line]:
    return [
        Line(row, rating, form, moved, name, Who(*who)) for row, rating, form, moved, name, *who in standings
    ]


def plain_overall(standings: QuerySet[OverallStanding]) -> QuerySet[Any, Any]:
    """For `overall_rows`."""
    return standings.values_list("row", *(f"entry__{column}" for column in Who._fields))


class _Cells:
    """What the three tables share."""

    def __init__(self, request: HttpRequest, league: League) -> None:
        self._request, self._language = request, get_language()
        self._entries = reverse("entry", args=[league.slug, 0]).removesuffix("0/")
        self._yours = ' <span class="tag">' + _("Yours") + "</span>"

    def part(self, name: str, **values: Any) -> str:
        return small_part(f"public/{name}", self._language, **values)

    def start(self, who: Who) -> str:
        return "<tr" + self._for_owner(who, ' class="own"') + ">"

    def yours(self, who: Who) -> str:
        return self._for_owner(who, self._yours)

    def _for_owner(self, who: Who, text: str) -> str:
        return only_for(self._request, text, "owner", who.owner) if who.owner else ""

    def rank(self, row: Json, movement: int | None = None) -> str:
        rank = self.part("rank", rank=row["rank"], tied=row["tied"], disqualified=row["disqualified"])
        return f"<td>{rank}{self.part('movement', movement=movement) if movement else ''}</td>"

    def name(self, who: Who, name: str) -> str:
        return f'<a href="{self._entries}{who.id}/"><bdi>{escape(name)}</bdi></a>'

    def marks(self, who: Who) -> str:
        is_withdrawn, is_disqualified = who.withdrawn_at is not None, who.disqualified_in is not None
        return self.part("marks", is_withdrawn=is_withdrawn, is_disqualified=is_disqualified)

    def points(self, row: Json) -> str:
        return f'<td class="number"><b>{row["points"]}</b></td>'


def _tag(kind: str, text: object) -> str:
    return f'<span class="tag {kind}">{escape(str(text))}</span>'


def _in_groups(stage: Stage, columns: int, rows: Iterable[tuple[int, str]]) -> SafeString:
    """Each of several groups gets a heading."""
    plan, lines, last = stage.plan, [], None
    for group, html in rows:
        if plan.groups > 1 and group != last:
            lines.append(
                f'<tr class="group"><th colspan="{columns}">{escape(plan.group_title(group))}</th></tr>'
            )
        lines.append(html)
        last = group
    return mark_safe("\n".join(lines))


def stage_rows(request: HttpRequest, stage: Stage, lines: Iterable[Line]) -> SafeString:
    return _in_groups(stage, 6, _stage_rows(_Cells(request, stage.league), stage, lines))


def _stage_rows(cells: _Cells, stage: Stage, lines: Iterable[Line]) -> Iterator[tuple[int, str]]:
    filling, zones, through = vacancies(stage), zones_of(stage), going_on(stage) or ()
    explained = _explained(stage.league, stage.number)
    unseen, by_points = '<span class="unseen">' + _("W–D–L") + " </span>", _("Points")
    for row, rating, form, movement, name, who in lines:
        zone, vacancy = zones.get(who.id), filling.get(who.id)
        record = f"{row['wins']}–{row['draws']}–{row['losses']}"
        byes = cells.part("byes_had", byes=row["byes"]) if row["byes"] else ""
        player = f' <small class="wide-only">{who.player_link}</small>' if who.player_name != name else ""
        heading = [
            cells.name(who, name) + player + cells.yours(who),
            who.id in through and _tag("good", _("Goes on")),
            zone and _tag("zone good" if zone is Zone.PROMOTION else "zone bad", zone.label),
            cells.marks(who),
            vacancy and f'<small class="vacancy">{escape(vacancy.message)}</small>',
            f'<small class="narrow-only">{unseen}{record}{byes and " " + byes}</small>',
            form and cells.part("form", form=form),
        ]
        is_champion = row["rank"] == 1 and crowns(stage, who.id)
        why = escape(placed_by(StageRow(**row), is_champion=is_champion) or by_points)
        yield (
            row["group"],
            f"{cells.start(who)}{cells.rank(row, movement)}"
            f'<th scope="row">{" ".join(each for each in heading if each)}</th>{cells.points(row)}'
            f'<td class="number wide-only">{record}{byes and f"<br><small>{byes}</small>"}</td>'
            f'<td class="number wide-only">{"–" if rating is None else f"{rating:+.2f}"}</td>'
            f'<td class="why"><a href="{explained}{who.id}/">{why}</a></td></tr>',
        )


def leading_rows(request: HttpRequest, stage: Stage, lines: Iterable[Line]) -> SafeString:
    """A stage's table in short, for its league's page."""
    cells, rows = _Cells(request, stage.league), []
    for row, _rating, form, movement, name, who in lines:
        heading = f"{cells.name(who, name)} {cells.marks(who)} {cells.part('form', form=form)}"
        html = f'<tr>{cells.rank(row, movement)}<th scope="row">{heading}</th>{cells.points(row)}</tr>'
        rows.append((row["group"], html))
    return _in_groups(stage, 3, rows)


def overall_rows(request: HttpRequest, league: League, standings: Iterable[Any]) -> SafeString:
    cells, rows = _Cells(request, league), []
    lines = [(row, Who(*entry)) for row, *entry in standings]
    titles = [f"<bdi>{escape(stage.title)}</bdi>" for stage in league.overall_stages]
    reasons = _overall_reasons(league, [row | {"entry": who.id} for row, who in lines])
    for (row, who), why in zip(lines, reasons, strict=True):
        heading = f"{cells.name(who, who.name)}{cells.yours(who)} {cells.marks(who)}"
        if row["disqualified"] and who.disqualified_in is None:
            heading += " " + _tag("bad", _("Disqualified"))
        scored = ["–" if points is None else points for points in row["stage_points"]]
        by_stage = "".join(f'<td class="number wide-only">{points}</td>' for points in scored)
        if len(scored) > 1:  # A phone has no room for the stages' columns.
            parts = (f"<span>{title}: {points}</span>" for title, points in zip(titles, scored, strict=False))
            heading += f'<small class="narrow-only">{" ".join(parts)}</small>'
        rows.append(
            f'{cells.start(who)}{cells.rank(row)}<th scope="row">{heading}</th>'
            f'{by_stage}{cells.points(row)}<td class="why">{why}</td></tr>'
        )
    return mark_safe("\n".join(rows))


def _overall_reasons(league: League, rows: list[Json]) -> Iterator[str]:
    """What placed each row. Where a stage did, it links to that stage's arithmetic."""
    stages = {stage.number: stage for stage in league.overall_stages}
    by_sum = league.overall_method is Method.SUM
    level = [row["entry"] for row in rows if by_sum and row["decided_by"] == Method.LAST_STAGE]
    latest = stages[max(stages)] if level else None
    ranks = ranks_in(latest, level) if latest else {}
    explained = {number: _explained(league, number) for number in stages}
    plain = {"points": _("Points"), DISQUALIFIED: _("Disqualified"), None: _("Tied")}
    for row in rows:
        entry, stage = row["entry"], latest or stages.get(row["last_stage"])
        if row["decided_by"] in plain or stage is None:
            yield plain.get(row["decided_by"], "")
        elif by_sum and entry not in ranks:
            yield escape(_("Level on points; missed %(stage)s") % {"stage": stage.title})
        else:
            message = (
                _("Level on points; No. %(rank)d in %(stage)s") if by_sum else _("Its place in %(stage)s")
            )
            words = message % {"rank": ranks.get(entry), "stage": stage.title}
            yield f'<a href="{explained[stage.number]}{entry}/">{escape(words)}</a>'


def _explained(league: League, number: int) -> str:
    """The address of a place's arithmetic, less its entry's id."""
    return reverse("standing", args=[league.slug, number, 0]).removesuffix("0/")
