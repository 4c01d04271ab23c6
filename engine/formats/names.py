"""What matches are called, and how far an entrant got in a knockout."""

from dataclasses import dataclass

from engine.formats.brackets import Bracket, Fixture, Part
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop


@dataclass(frozen=True, slots=True)
class MatchName:
    """`code` never changes. `title`, and `heading` for its whole round, are in the current language."""

    code: str
    title: str
    heading: str


_ROUNDS = {
    "champion": gettext_noop("Champion"),
    "final": gettext_noop("Final"),
    "third_place": gettext_noop("Third place"),
    "fourth_place": gettext_noop("Fourth place"),
    "semi_final": gettext_noop("Semi-final"),
    "quarter_final": gettext_noop("Quarter-final"),
    "round_of": gettext_noop("Round of %(number)s"),
    "winners_final": gettext_noop("Winners' final"),
    "winners_round": gettext_noop("Winners' round %(number)s"),
    "losers_final": gettext_noop("Losers' final"),
    "losers_round": gettext_noop("Losers' round %(number)s"),
    "grand_final": gettext_noop("Grand final"),
    "grand_final_reset": gettext_noop("Grand final reset"),
}
_NUMBERED = {
    "semi_final": gettext_noop("Semi-final %(match)d"),
    "quarter_final": gettext_noop("Quarter-final %(match)d"),
}


def round_code(bracket: Bracket, fixture: Fixture) -> str:
    """Such as `semi_final`, `round_of:16` or `losers_round:3`."""
    to_go = bracket.depth - fixture.step
    match fixture.part:
        case Part.THIRD_PLACE:
            return "third_place"
        case Part.GRAND_FINAL:
            return "grand_final_reset" if fixture.is_reset else "grand_final"
        case Part.LOSERS:
            return "losers_final" if fixture.step == 2 * bracket.depth - 2 else f"losers_round:{fixture.step}"
        case Part.WINNERS if bracket.double:
            return f"winners_round:{fixture.step}" if to_go else "winners_final"
        case _:
            return ("final", "semi_final", "quarter_final")[to_go] if to_go < 3 else f"round_of:{2 << to_go}"


def rounds_in(bracket: Bracket) -> dict[str, list[Fixture]]:
    """Each round's fixtures, by `round_code`. They share one `round` of the stage, and their slots adjoin."""
    by_step: dict[tuple[Part, int], list[Fixture]] = {}
    for fixture in bracket.fixtures.values():
        by_step.setdefault((fixture.part, fixture.step), []).append(fixture)
    return {round_code(bracket, fixtures[0]): fixtures for fixtures in by_step.values()}


def round_title(code: str) -> str:
    """A `round_code`, `champion` or `fourth_place`, in words."""
    kind, _colon, number = code.partition(":")
    return _(_ROUNDS[kind]) % {"number": number}


def fixture_name(bracket: Bracket, fixture: Fixture) -> MatchName:
    code = round_code(bracket, fixture)
    # As a round reached, the same code is the placing, which Japanese words differently.
    title = heading = _("Third-place match") if code == "third_place" else round_title(code)
    if code in _NUMBERED:
        title = _(_NUMBERED[code]) % {"match": fixture.number}
    elif ":" in code:
        title = _("%(round)s, match %(match)d") % {"round": heading, "match": fixture.number}
    return MatchName(fixture.code, title, heading)


def table_name(group: int | None, round: int, slot: int, *, is_division: bool = False) -> MatchName:
    """For a round robin or a Swiss. `group` is None where there is only one."""
    if group is None:
        code, heading = f"R{round}.{slot}", _("Round %(round)d") % {"round": round}
    else:
        code = f"G{group}.R{round}.{slot}"
        heading = (
            _("Division %(group)d, round %(round)d") if is_division else _("Group %(group)d, round %(round)d")
        )
        heading %= {"group": group, "round": round}
    return MatchName(code, _("%(round)s, match %(match)d") % {"round": heading, "match": slot}, heading)
