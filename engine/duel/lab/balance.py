"""The balance report, by double oracle: solve the game among the builds found, then seek their counters."""

from dataclasses import replace
from random import Random

from engine.duel.lab.pool import TOLERANCE, Pool, Weights, meet, outcomes_of
from engine.duel.lab.report import report, report_matches
from engine.duel.lab.search import best_responses, heft
from engine.duel.random_sheets import random_field
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, write_sheet
from engine.duel.skills import LEVELS
from engine.lab_tools import BALANCE_MATCHES, MAX_MATCHES, Progress
from engine.text.fields import Problems
from engine.text.remarks import IllegalError
from engine.values import Json

MATCH_LIMITS = 1_000, MAX_MATCHES

_FIRST_BUILDS = 30
_FOUND_A_SEARCH = 12
_TRIED_A_SEARCH = 6_000  # Builds, each of which meets the whole mix.
_MOST_A_SEARCH = 400_000  # Matches.
_TRIED_TO_CONVERGE = 20_000  # Builds. A short search often misses a counter that exists.
_CHECKING_SHARE = 10  # One match in this many is kept for the search against the final mix.


def balance(
    rules: Rules,
    *,
    seed: int = 0,
    matches: int = BALANCE_MATCHES,
    max_level: int = 1,
    progress: Progress | None = None,
) -> Json:
    """Plays at most `matches`, and fewer under rules that make them long.

    It has `converged` if a long search found no counter to its final mix.
    """
    _check(matches, max_level)
    matches = max(int(matches / heft(rules)), MATCH_LIMITS[0])
    random, pool, checking = Random(seed), Pool(rules), matches // _CHECKING_SHARE
    played = pool.add(_first_builds(rules, seed, matches, max_level))
    mix, weights = pool.solve()
    iterations, fruitless, best, best_edge = 1, 0, mix[0], 0.0

    def tell(searched: int) -> None:
        if progress:
            progress(played + searched)

    while not (searched_out := fruitless >= max(checking, _TRIED_TO_CONVERGE * len(mix))):
        left = matches - played - report_matches(mix) - _FOUND_A_SEARCH * len(mix)
        effort = min(_TRIED_A_SEARCH * len(mix), _MOST_A_SEARCH, checking, left)
        if effort < _FOUND_A_SEARCH * len(mix):
            break
        found, spent = best_responses(
            mix,
            weights,
            rules,
            seed=random.getrandbits(31),
            matches=int(effort * heft(rules)),
            max_level=max_level,
            count=_FOUND_A_SEARCH,
            starts=_starts(mix, random),
            progress=tell,
        )
        sheets = [sheet for sheet, _value in found]
        edges = _edges(sheets, mix, weights, rules)
        played += spent + len(sheets) * len(mix)
        counters = [sheet for sheet, edge in zip(sheets, edges, strict=True) if edge > TOLERANCE]

        if not counters:
            fruitless += effort
        elif matches - played > checking + _most_to_admit(counters, mix, pool):
            played += pool.add(counters)
            solved = pool.solve()
            if played + report_matches(solved[0]) > matches:  # Older builds came back into the mix.
                best, best_edge = sheets[edges.argmax()], float(edges.max())
                break
            mix, weights = solved
            iterations, fruitless, best, best_edge = iterations + 1, 0, mix[0], 0.0
        elif edges.max() > best_edge:
            best, best_edge = sheets[edges.argmax()], float(edges.max())

    return {
        "seed": seed,
        "max_level": max_level,
        "matches": played + report_matches(mix),
        "iterations": iterations,
        "converged": searched_out and not best_edge,
        "best_counter": {"sheet": write_sheet(replace(best, name="#0")), "margin": round(best_edge, 6)},
        **report(mix, weights, rules, max_level),
    }


def _check(matches: int, max_level: int) -> None:
    problems = Problems()
    problems.number(matches, MATCH_LIMITS, "matches", ("matches",))
    problems.number(max_level, (LEVELS[0], LEVELS[-1]), "max_level", ("max_level",))
    if problems.found:
        raise IllegalError(problems.found)


def _first_builds(rules: Rules, seed: int, matches: int, max_level: int) -> list[Sheet]:
    sheets = random_field(seed, _FIRST_BUILDS, rules, levels=LEVELS[:max_level])
    while len(sheets) ** 2 + report_matches(sheets) > matches // 2:
        sheets.pop()
    return sheets


def _starts(mix: list[Sheet], random: Random) -> list[Sheet]:
    """Every build of the mix already breaks even against it, so a small change to one is often a counter."""
    return random.sample(mix, random.randint(0, len(mix)))


def _edges(sheets: list[Sheet], mix: list[Sheet], weights: Weights, rules: Rules) -> Weights:
    edges: Weights = outcomes_of(meet(sheets, mix, rules)[0]) @ weights
    return edges


def _most_to_admit(counters: list[Sheet], mix: list[Sheet], pool: Pool) -> int:
    """The matches to play `counters` into the pool, and to report on a mix with them in it."""
    return len(counters) * (len(pool.sheets) + len(counters)) + report_matches([*mix, *counters])
