"""Markdown for a forum. What users typed stays text: it links nowhere, pings nobody and formats nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from django.utils.translation import gettext as _

from leagues.exports.tables import Table, words_of
from leagues.matches.models import Match
from leagues.matches.selectors.matches import log_of
from leagues.matches.selectors.rulings import rulings_on
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_~\[\]{}|#$^]")
# Forums find mentions, addresses and emoji after escapes are undone, so a zero-width space parts them.
_FOUND_IN_TEXT = re.compile(r"[@#]|[.:](?=[A-Za-z/])|/(?=\S)")


def as_text(text: object) -> str:
    """For anywhere in a line but its start."""
    line = " ".join(_CONTROLS.sub(" ", str(text)).split())
    return escape(_MARKUP.sub(r"\\\g<0>", _FOUND_IN_TEXT.sub("\\g<0>\u200b", line)), quote=False)


def table_post(table: Table) -> Iterator[str]:
    yield _heading(table.league, table.stage, table.title)
    yield from _grid(table.for_people(brief=True))
    titles = {n: get_stage(table.league, n).title for n in {each["stage"] for each in table.rulings}}
    yield from _rulings([(titles[each["stage"]], each["number"], each["reason"]) for each in table.rulings])


def log_post(match: Match) -> Iterator[str]:
    log, stage = log_of(match), match.stage
    yield _heading(stage.league, stage, match.name.title)
    a, b = as_text(match.a.name), as_text(match.b.name)
    winner = _("Winner: %(name)s") % {"name": as_text(match.winner.name)} if match.winner else _("No winner")
    yield f"**{a}** {match.score_a} : {match.score_b} **{b}** · {winner}\n\n"
    if match.ruled:
        note = _("The replay shows the match as it was played.")
        yield f"> {match.ruled} {note}\n\n"
    if not log.verified:
        warning = _("This replay disagrees with the stored result.")
        yield f"> **{warning}**\n\n"
    events = ([event["turn"], event["text"], *event["hp"]] for event in log.replay.events)
    yield from _grid([[words_of(stage.league).turn, _("Event"), match.a.name, match.b.name], *events])
    yield from _rulings([(stage.title, ruling.number, ruling.reason) for ruling in rulings_on(match)])


def _heading(league: League, stage: Stage | None, title: str) -> str:
    return f"## {' · '.join(map(as_text, [league.name, *([stage.title] if stage else []), title]))}\n\n"


def _grid(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for index, row in enumerate(rows):
        yield f"| {' | '.join('' if cell is None else as_text(cell) for cell in row)} |\n"
        if index == 0:
            yield f"|{' --- |' * len(row)}\n"


def _rulings(rulings: Sequence[tuple[str, int, str]]) -> Iterator[str]:
    if rulings:
        yield "\n"
    for stage, number, reason in rulings:
        title = _("Ruling %(number)s") % {"number": number}
        yield f"- {title} ({as_text(stage)}): {as_text(reason)}\n"
