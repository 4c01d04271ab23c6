"""A table, apart from the form that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from engine.display.rule_book import Words
from engine.games import get_game
from engine.season.rulings import in_force
from engine.values import Json
from leagues.errors import Conflict
from leagues.matches.selectors.rulings import rulings_of
from leagues.seasons.models import League, Stage


@dataclass(frozen=True)
class Column:
    """Programs get `key` and the value. People get `heading`, and the value's `words` if it has any."""

    key: str | None
    heading: str | None
    words: Callable[[Any], object] | None = None
    in_brief: bool = False
    """Worth its width in a forum post."""


@dataclass(frozen=True)
class Table:
    """`rows` are read as they are written, and only once."""

    title: str
    league: League
    stage: Stage | None
    columns: Sequence[Column]
    rows: Iterable[Sequence[Any]]
    rulings: list[Json] = field(default_factory=list)

    def for_people(self, *, brief: bool = False) -> Iterator[list[Any]]:
        """The headings, then the rows."""
        shown = [(at, c) for at, c in enumerate(self.columns) if c.heading and (c.in_brief or not brief)]
        yield [column.heading for _at, column in shown]
        cells = [(at, column.words) for at, column in shown]
        for row in self.rows:
            yield [words(row[at]) if words else row[at] for at, words in cells]

    def for_programs(self) -> Iterator[Json]:
        keys = [(at, column.key) for at, column in enumerate(self.columns) if column.key]
        return ({key: row[at] for at, key in keys} for row in self.rows)


def flag(key: str, heading: str, *, in_brief: bool = False) -> Column:
    return Column(key, heading, {True: _("Yes"), False: _("No")}.get, in_brief)


def words_of(league: League) -> Words:
    return get_game(league.game).display.rule_book.words()


def stage_table(stage: Stage, title: str, columns: Sequence[Column], rows: Iterable[Sequence[Any]]) -> Table:
    """Refuses a stage that has no table, so give `rows` that have not been read yet."""
    if stage.state == Stage.State.CANCELLED and not stage.last_played:
        message = _("'%(stage)s' was cancelled, so it has no results to export.")
        raise Conflict("stage_cancelled", message % {"stage": stage.title})
    if not stage.last_played:
        message = _("'%(stage)s' has not finished. Its results can be exported once it has.")
        raise Conflict("stage_not_finished", message % {"stage": stage.title})
    return Table(title, stage.league, stage, columns, rows, rulings_in_force(stage))


def rulings_in_force(stage: Stage) -> list[Json]:
    rulings = list(rulings_of(stage).values("number", "kind", "details", "reason"))
    standing = in_force([(ruling["kind"], ruling["details"]) for ruling in rulings])
    return [{"stage": stage.number, **ruling} for ruling in rulings if ruling["number"] in standing]
