"""The tables that grow with a stage's matches. Each reads a few thousand at a time."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from engine.stages import Format, Reason
from engine.values import Json
from leagues.errors import Conflict
from leagues.exports.tables import Column, Table, flag, stage_table, words_of
from leagues.matches.models import SUPERSEDED, Match, current_ids, winner_of
from leagues.matches.selectors.searching import seating
from leagues.seasons.models import Stage
from leagues.seasons.selectors.tables import standings_of

_ROWS_AT_ONCE = 5000


class _Played(NamedTuple):
    """The sides and the winner are lineup places."""

    id: int
    group: int
    round: int
    slot: int
    a: int
    b: int
    score_a: int
    score_b: int
    length: int
    winner: int | None
    counts: bool
    verdict: str | None


def matches(stage: Stage) -> Table:
    plan = stage.plan
    columns = [
        Column("id", _("Match ID")),
        Column("group", _("Group")),
        Column("round", _("Round")),
        Column("slot", _("Match in the round")),
        *([Column("code", None), Column(None, _("Match"))] if plan.format.is_knockout else []),
        Column("a", _("Side A")),
        Column("b", _("Side B")),
        Column("score_a", _("Score A")),
        Column("score_b", _("Score B")),
        Column("turns", words_of(stage.league).lengths),
        Column("winner", _("Winner")),
        flag("counts", _("Counts in the table")),
        Column("verdict", _("Note"), {reason.value: reason.sentence for reason in Reason}.get),
        *([Column("matchday", _("Matchday"))] if stage.has_matchdays else []),
    ]

    def rows() -> Iterator[tuple[Any, ...]]:
        names: dict[int | None, str] = dict(stage.places.values_list("pk", "name"))
        ids, knockout = _in_the_table(stage), plan.format.is_knockout
        for start in ids[::_ROWS_AT_ONCE]:
            for match in _standing(ids, Q(pk__gte=start, pk__lt=min(start + _ROWS_AT_ONCE, ids.stop))):
                name = plan.match_name(stage.entrants, *match[1:4]) if knockout else None
                yield (
                    *match[:4],
                    *((name.code, name.title) if name else ()),
                    *(names[match.a], names[match.b], match.score_a, match.score_b, match.length),
                    *(names.get(match.winner), match.counts, match.verdict),
                    *(
                        [min(plan.matchday_of(match.round), stage.matchday)]
                        if plan.rounds_per_matchday
                        else []
                    ),
                )

    return stage_table(stage, _("Matches"), columns, rows())


def crosstable(stage: Stage) -> Table:
    """Column `n` is the opponent at position `n` of the row's own group, so all groups share one table."""
    if stage.plan.format is not Format.ROUND_ROBIN:
        raise Conflict("no_crosstable", _("Only a round robin has a crosstable. Export the matches instead."))
    groups: dict[int, list[tuple[int, int, str]]] = {}
    for group, place, entry, name in standings_of(stage).values_list(
        "place__group", "place", "place__entry", "place__name"
    ):
        groups.setdefault(group, []).append((place, entry, name))
    width = max(map(len, groups.values()), default=0)
    headings = [name for *_ids, name in groups[1]] if len(groups) == 1 else range(1, width + 1)
    marks = {
        "win": pgettext("crosstable export", "W"),
        "draw": pgettext("crosstable export", "D"),
        "loss": pgettext("crosstable export", "L"),
        "void": pgettext("crosstable export", "void"),
    }

    def words(cell: Json | None) -> str | None:
        if cell is None:
            return None
        return f"{marks[cell['outcome']]} {cell['for']}:{cell['against']}{' *' if cell['verdict'] else ''}"

    columns = [
        Column("group", _("Group")),
        Column("position", _("Position")),
        Column("entry", None),
        Column("name", words_of(stage.league).entrant),
        Column("cells", None),
        *(Column(None, f"#{each}" if isinstance(each, int) else each, words) for each in headings),
        flag("withdrawn", _("Withdrawn")),
    ]

    def rows() -> Iterator[list[Any]]:
        ids, withdrawn = _in_the_table(stage), stage.league.entries.withdrawn_ids()
        for group, members in groups.items():
            for position, (place, entry, name) in enumerate(members, start=1):
                own = _standing(ids, seating(stage.places.filter(pk=place)))
                met = dict(_cell(match, place) for match in own)
                cells = [met.get(opponent) for opponent, *_rest in members]
                padded = [*cells, *[None] * (width - len(cells))]
                yield [group, position, entry, name, cells, *padded, entry in withdrawn]

    return stage_table(stage, _("Crosstable"), columns, rows())


def _in_the_table(stage: Stage) -> range:
    """Without those of a matchday that is being played."""
    return current_ids(stage)[: stage.settled - stage.before_replay]


def _cell(match: _Played, place: int) -> tuple[int, Json]:
    """The opponent, and the match as `place` saw it."""
    if match.a == place:
        opponent, own, other = match.b, match.score_a, match.score_b
    else:
        opponent, own, other = match.a, match.score_b, match.score_a
    outcome = "draw" if match.winner is None else "win" if match.winner == place else "loss"
    outcome = outcome if match.counts else "void"
    return opponent, {"outcome": outcome, "for": own, "against": other, "verdict": match.verdict}


def _standing(ids: range, which: Q) -> Iterator[_Played]:
    """In order, with verdicts applied, and without those that a ruling has superseded."""
    fields = (*_Played._fields[:9], "verdict__winner", "verdict__counts", "verdict__reason")
    # Sorted and sifted here: given more than one condition, a database may read the whole stage.
    for row in sorted(Match.objects.filter(which).values_list(*fields)):
        if row[0] not in ids or row[-1] == SUPERSEDED:
            continue
        a, b, score_a, score_b, _length, ruled, counts, reason = row[4:]
        winner = winner_of(a, b, score_a, score_b, reason, ruled)
        yield _Played._make((*row[:9], winner, counts if reason else True, reason))
