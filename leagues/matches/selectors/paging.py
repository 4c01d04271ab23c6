"""A stage's matches a page at a time, by id: nothing is counted, and nothing skipped over."""

from dataclasses import dataclass

from leagues.matches.models import Match
from leagues.matches.selectors.searching import in_round, matches_in
from leagues.seasons.models import Stage


@dataclass(frozen=True)
class MatchPage:
    """`before` and `after` ask for the neighbouring pages, and are None at an end."""

    matches: list[Match]
    before: int | None
    after: int | None


def match_page(
    stage: Stage,
    size: int,
    *,
    entry: int | None = None,
    round: int | None = None,
    superseded: bool = False,
    after: int | None = None,
    before: int | None = None,
) -> MatchPage:
    matches = matches_in([stage], entry_id=entry, superseded=superseded, after=after or 0, before=before)
    if round:
        matches = matches.filter(round=round)
        matches = matches if superseded else in_round(matches, [stage], round)
    if before:
        found = list(matches.filter(pk__lt=before).reverse()[: size + 1])
        shown, earlier, later = found[:size][::-1], len(found) > size, True
    else:
        found = list((matches.filter(pk__gt=after) if after else matches)[: size + 1])
        shown, earlier, later = found[:size], bool(after), len(found) > size
    return MatchPage(
        shown, shown[0].pk if shown and earlier else None, shown[-1].pk if shown and later else None
    )
