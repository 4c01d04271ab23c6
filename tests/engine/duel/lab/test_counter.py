from dataclasses import replace
from itertools import combinations
from operator import mul
from pathlib import Path
from random import Random

import pytest

from engine.duel import Rules, hints, read_rules, read_sheet, write_sheet
from engine.duel.bulk import referee_many
from engine.duel.game import DuelGame
from engine.duel.growth import admit, usage
from engine.duel.legality import cost
from engine.duel.random_sheets import random_sheet
from engine.duel.skills import Kind
from engine.lab.forecast import Forecast
from engine.lab_tools import MAX_OPPONENTS, Holding
from engine.text.remarks import IllegalError
from engine.values import Appearance, Growth, Levels, Tally
from tests.engine.duel.fuzzing import random_rules
from tests.engine.duel.staging import codes, sheet

RULES = Rules()
EXAMPLES = Path(__file__).parents[4] / "examples"
LAURA, FRAPPLE = (read_sheet((EXAMPLES / n).read_text("utf-8"), RULES) for n in ("laura.yaml", "frapple.txt"))
counter, STRONG = DuelGame().lab.counter, DuelGame().field(RULES)


def refereed(build, opponents, rules=RULES):
    pairs = [(0, number) for number in range(1, len(opponents) + 1)]
    return tuple(map(tuple, referee_many([build, *opponents], pairs, rules)[0].tolist()))


def margin(build, opponents):
    return min(mine - theirs for mine, theirs in refereed(build, opponents))


@pytest.fixture(scope="module")
def builds():
    return counter([LAURA, FRAPPLE], RULES, matches=80_000)


@pytest.mark.parametrize("seed", range(3))
def test_laura_is_beaten_by_23_on_under_half_of_the_usual_matches(seed):
    assert counter([LAURA], RULES, seed=seed, matches=60_000, count=1)[0].margin >= 23


def test_builds_come_best_first_with_the_referees_scores(builds):
    margins = [build.margin for build in builds]
    assert len(builds) == 5
    assert margins == sorted(margins, reverse=True) == [margin(b.sheet, [LAURA, FRAPPLE]) for b in builds]
    assert all(build.scores == refereed(build.sheet, [LAURA, FRAPPLE]) for build in builds)


@pytest.mark.parametrize("points", [(3, 1, 0), (1, 0.9, 0), (0, 1, 0), (0, 0, 2), (10**30, 1, 0)])
def test_builds_come_by_their_points_and_then_by_margin(points):
    found = counter(STRONG, RULES, points=points, matches=30_000)
    for build in found:
        margins = [mine - theirs for mine, theirs in refereed(build.sheet, STRONG)]
        record = [sum(m > 0 for m in margins), margins.count(0), sum(m < 0 for m in margins)]
        assert [build.wins, build.draws, build.losses] == record
        assert build.points == pytest.approx(sum(map(mul, record, points)))
    order = [(build.points, build.margin) for build in found]
    assert order == sorted(order, reverse=True)


def test_against_a_field_that_nothing_sweeps_the_search_goes_for_wins():
    """The build with the narrowest worst loss wins 9 of these 18."""
    assert counter(STRONG, RULES, matches=250_000, count=1)[0].wins >= 12


@pytest.mark.parametrize("seed", range(5))
def test_under_automatic_levels_advice_has_only_the_levels_that_will_play(seed):
    history, growth = (
        [Appearance(LAURA, RULES, (Tally("stun", 9, 3), Tally("attack", 9, 3)))],
        Growth(Levels.AUTOMATIC),
    )
    holding = Forecast(DuelGame(), RULES, growth).holding(LAURA, history)
    for build in counter(STRONG[seed::5], RULES, seed=seed, matches=4000, holding=holding):
        assert [skill.level for skill in build.sheet.skills] == [1, 2, 2, 1, 1]
        assert admit(build.sheet, history, RULES, growth).sheet == build.sheet


def test_builds_differ_in_skills_and_in_scores(builds):
    for one, other in combinations(builds, 2):
        assert one.scores != other.scores
        assert sorted(s.kind for s in one.sheet.skills) != sorted(s.kind for s in other.sheet.skills)


def test_every_skill_and_step_of_a_build_matters(builds):
    for build in builds:
        assert set(codes(hints(build.sheet))) <= {"wasted_cells"}
        totals = build.margin, sum(mine - theirs for mine, theirs in build.scores)
        for number, line in enumerate(build.sheet.lines):
            for index in range(len(line)):
                lines = list(build.sheet.lines)
                lines[number] = line[:index] + line[index + 1 :]
                margins = [
                    a - b for a, b in refereed(replace(build.sheet, lines=tuple(lines)), [LAURA, FRAPPLE])
                ]
                assert (min(margins), sum(margins)) < totals


def test_a_seed_decides_the_builds():
    first, again, other = (counter([LAURA], RULES, seed=seed, matches=5000) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(40))
def test_builds_are_legal_and_spend_the_budget_under_any_rules(seed):
    random = Random(seed)
    rules, top = random_rules(random), random.randint(1, 3)
    opponents = [random_sheet(random, rules, untidy=True) for _each in range(2)]
    played = []
    found = counter(opponents, rules, seed=seed, matches=600, max_level=top, progress=played.append)
    assert found
    assert 0 < played[-1] <= 600
    for build in found:
        assert read_sheet(write_sheet(build.sheet), rules) == build.sheet
        assert cost(build.sheet, rules).total == rules.budget
        assert all(skill.level <= top for skill in build.sheet.skills)


@pytest.mark.parametrize("house", [{"budget": 1}, {"budget": 2}, {"banned": [kind.value for kind in Kind]}])
def test_rules_that_allow_no_skill_give_the_build_that_is_all_hp(house):
    rules = read_rules(house)
    (build,) = counter([LAURA], rules)
    assert (build.sheet.hp, build.sheet.skills, build.sheet.lines) == (5 * rules.budget, (), ())


def test_one_match_is_enough_for_an_answer():
    assert len(counter([LAURA], RULES, matches=1)) == 1


def test_the_largest_matches_count_for_a_hundred_each():
    rules, played = Rules(budget=200, turn_limit=1000), []
    counter([random_sheet(Random(1), rules)], rules, matches=20_000, progress=played.append)
    assert 100 < played[-1] <= 200


def test_raising_from_progress_cancels():
    def cancel(_played):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        counter([LAURA], RULES, matches=10**8, progress=cancel)


def test_the_advisers_builds_are_admitted_and_use_the_levels_earned():
    history = [Appearance(LAURA, RULES, (Tally("sonic", 9, 3), Tally("attack", 9, 3)))]
    unlocked = {each.label: each.unlocked_level for each in usage(LAURA, history, Growth())}
    found = counter([FRAPPLE], RULES, matches=20_000, holding=Holding(LAURA, unlocked))
    assert found[0].margin > margin(LAURA, [FRAPPLE])
    assert any(skill.level == 2 for build in found for skill in build.sheet.skills)
    for build in found:
        assert (
            admit(read_sheet(write_sheet(build.sheet), RULES), history, RULES, Growth()).sheet == build.sheet
        )
        assert build.scores == refereed(build.sheet, [FRAPPLE])


@pytest.mark.parametrize("seed", range(30))
def test_advice_keeps_the_build_and_is_never_worse_than_the_sheet(seed):
    random = Random(seed)
    mine, theirs = (random_sheet(random, RULES, untidy=True) for _each in range(2))
    found = counter([theirs], RULES, seed=seed, matches=300, holding=Holding(mine, {}))
    assert found[0].margin >= margin(mine, [theirs])
    for build in found:
        assert read_sheet(write_sheet(build.sheet), RULES) == build.sheet
        assert (build.sheet.hp, build.sheet.speed) == (mine.hp, mine.speed)
        for old, new in zip(mine.skills, build.sheet.skills, strict=True):
            assert (old.label, old.kind) == (new.label, new.kind)
            assert new.level <= old.level


def test_a_held_sheet_with_no_lines_is_its_own_advice():
    mine = sheet(["attack"])
    assert [build.sheet for build in counter([LAURA], RULES, holding=Holding(mine, {}))] == [mine]


def test_a_held_sheet_must_be_legal_under_the_rules():
    with pytest.raises(IllegalError, match="ban"):
        counter([FRAPPLE], read_rules({"banned": ["stun"]}), holding=Holding(LAURA, {}))


@pytest.mark.parametrize(
    ("opponents", "options", "named"),
    [
        (0, {}, "opponents"),
        (MAX_OPPONENTS + 1, {}, "opponents"),
        (2, {"matches": 1}, "matches"),
        (1, {"count": 0}, "count"),
        (1, {"max_level": 4}, "max_level"),
    ],
)
def test_a_number_past_its_limits_is_named(opponents, options, named):
    with pytest.raises(IllegalError, match=named):
        counter([LAURA] * opponents, RULES, **options)
