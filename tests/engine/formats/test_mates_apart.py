"""Group-mates and one owner's entries, in brackets and in groups."""

import hashlib
import random
from collections import Counter
from functools import cache
from itertools import combinations
from math import ceil, comb

import pytest

from engine.formats.dealing import deal
from engine.formats.round_robin import snake
from engine.formats.seeding import NOBODY, seed_lines, width_for
from engine.formats.spreading import spread


def qualifiers(luck, groups, each, more=0):
    """Their groups in seed order: the winners, then the runners-up, and so on, and `more` of the rest."""
    counts = [groups] * each + [more]
    return tuple(group for count in counts for group in luck.sample(range(1, groups + 1), count))


def owned(luck, size, entries, each=2):
    """So many `entries` belong to owners who have `each`."""
    owners = [0] * size
    for number, entrant in enumerate(luck.sample(range(size), entries)):
        owners[entrant] = 1 + number // each
    return tuple(owners)


def nobody(size):
    return (0,) * size


def blocks(lines, width):
    return [[e for e in lines[at : at + width] if e != NOBODY] for at in range(0, len(lines), width)]


def widths(lines):
    return [2**round for round in range(1, len(lines).bit_length() - 1)]


def pairs_of_mates(entrants, *kinds):
    return sum(
        comb(n, 2) for labels in kinds for n in Counter(labels[e] for e in entrants if labels[e]).values()
    )


def meetings(lines, *kinds):
    """For each round before the final, the pairs of mates that can have met by its end."""
    return [sum(pairs_of_mates(block, *kinds) for block in blocks(lines, width)) for width in widths(lines)]


def fewest_meetings(size, *kinds):
    """`meetings` in the best of all the draws that give the best seeds the byes."""
    byes = width_for(size) - size

    @cache
    def best(entrants, width):
        if width == 2:
            return [pairs_of_mates(entrants, *kinds)]
        halves = [
            (entrants[0], *others)
            for count in range(len(entrants))
            for others in combinations(entrants[1:], count)
            if sum(1 + (e < byes) for e in (entrants[0], *others)) == width // 2
        ]
        drawn = [(best(h, width // 2), best(tuple(sorted({*entrants} - {*h})), width // 2)) for h in halves]
        return [
            *min([a + b for a, b in zip(*two, strict=True)] for two in drawn),
            pairs_of_mates(entrants, *kinds),
        ]

    return best(tuple(range(size)), width_for(size))[:-1]


def is_spread(lines, labels):
    """No half, quarter or smaller part has more than its share of any set of mates."""
    sizes = Counter(labels)
    return all(
        count <= ceil(sizes[label] * width / len(lines))
        for width in widths(lines)
        for block in blocks(lines, width)
        for label, count in Counter(labels[e] for e in block if labels[e]).items()
    )


def is_seeded(lines):
    """The best two are in opposite halves, the best four in different quarters, and so on."""
    return all(
        sum(e < len(lines) // w for e in block) == 1 for w in widths(lines) for block in blocks(lines, w)
    )


def is_whole(lines, size):
    """Everyone has a line, and the best seeds have the byes."""
    resting = sorted(match[0] for match in blocks(lines, 2) if len(match) == 1)
    return sorted(set(lines) - {NOBODY}) == list(range(size)) and resting == list(range(len(lines) - size))


@pytest.mark.parametrize("size", [2, 3, 8, 11, 100])
def test_with_no_mates_the_seeds_take_the_usual_lines(size):
    usual = tuple(seed if seed < size else NOBODY for seed in seed_lines(width_for(size)))
    assert spread(nobody(size), nobody(size)) == spread(tuple(range(size)), nobody(size)) == usual


def test_a_draw_that_parts_everyone_already_is_left_alone():
    assert list(spread((1, 2, 3, 4, 3, 4, 1, 2), nobody(8))) == seed_lines(8)


def test_a_group_s_best_two_take_opposite_halves_and_its_best_four_different_quarters():
    origins = tuple(snake(16, 4).tolist())
    lines = spread(origins, nobody(16))
    assert [sorted(origins[e] for e in quarter) for quarter in blocks(lines, 4)] == [[1, 2, 3, 4]] * 4
    assert [sorted(origins[e] for e in half if e < 8) for half in blocks(lines, 8)] == [[1, 2, 3, 4]] * 2
    assert {tuple(e // 4 for e in match) for match in blocks(lines, 2)} == {(0, 3), (1, 2)}


@pytest.mark.parametrize("groups", range(2, 17))
def test_qualifiers_meet_as_late_as_can_be_and_the_seeding_stays_whole(groups):
    luck = random.Random(groups)
    for each in range(1, 7):
        for more in sorted({0, 1, groups // 2, groups - 1}):
            origins = qualifiers(luck, groups, each, more)
            size, lines = len(origins), spread(origins, nobody(len(origins)))
            assert is_whole(lines, size), origins
            # Two of the rest who meet at once can force their groups' winners into the other half.
            assert is_seeded(lines) or more > 1, origins
            # Where the byes leave one group most of the first round, it cannot be spread.
            playing = Counter(origins[len(lines) - size :])
            assert is_spread(lines, origins) or 2 * max(playing.values()) > playing.total(), origins


@pytest.mark.parametrize("size", range(3, 13))
def test_no_draw_with_the_same_byes_keeps_group_mates_apart_for_longer(size):
    luck = random.Random(size)
    for groups in (2, 2, 3, 3, 4, 5):
        origins = tuple(luck.randint(1, groups) for _ in range(size))
        lines = spread(origins, nobody(size))
        assert is_whole(lines, size), origins
        assert meetings(lines, origins) == fewest_meetings(size, origins), origins


@pytest.mark.parametrize("size", range(3, 66))
def test_group_mates_meet_at_once_only_where_their_group_is_over_half_the_round(size):
    luck = random.Random(size)
    for groups in (2, 3, 6):
        origins = tuple(luck.randint(0, groups) for _ in range(size))
        matches = [match for match in blocks(spread(origins, nobody(size)), 2) if len(match) == 2]
        largest = max(Counter(origins[e] for m in matches for e in m if origins[e]).values(), default=0)
        assert sum(origins[a] == origins[b] != 0 for a, b in matches) == max(0, largest - len(matches))


@pytest.mark.parametrize("size", [4, 6, 8, 12, 16, 24, 64, 200])
@pytest.mark.parametrize("each", [2, 3, 4])
def test_one_owner_s_entries_are_spread_as_a_group_s_are(size, each):
    owners = owned(random.Random(size), size, size, each)
    lines = spread(nobody(size), owners)
    assert is_whole(lines, size)
    if size <= 12:
        assert meetings(lines, owners) == fewest_meetings(size, owners)
    else:
        assert is_spread(lines, owners)
        assert is_seeded(lines)


@pytest.mark.parametrize(("groups", "each"), [(4, 2), (4, 4), (8, 2), (8, 4), (6, 4), (16, 2), (32, 4)])
def test_owners_and_groups_are_spread_together(groups, each):
    luck, size = random.Random(groups * each), groups * each
    for entries in (2, size // 4 * 2, size):
        origins, owners = qualifiers(luck, groups, each), owned(luck, size, entries)
        lines = spread(origins, owners)
        assert is_whole(lines, size)
        assert is_spread(lines, origins), (origins, owners)
        assert is_spread(lines, owners), (origins, owners)


def test_a_few_huge_groups_meet_no_mate_in_the_first_three_rounds():
    origins = qualifiers(random.Random(1), 8, 1_250)
    lines = spread(origins, nobody(10_000))
    assert (is_whole(lines, 10_000), meetings(lines, origins)[:3]) == (True, [0, 0, 0])


def test_the_largest_bracket_is_spread():
    origins = qualifiers(random.Random(1), 2_500, 4)
    lines = spread(origins, nobody(10_000))
    assert (is_whole(lines, 10_000), is_seeded(lines), is_spread(lines, origins)) == (True, True, True)


def is_dealt_apart(homes, owners, groups):
    sizes = Counter(owners)
    together = Counter(zip(owners, homes, strict=True))
    return all(count <= ceil(sizes[owner] / groups) for (owner, _), count in together.items() if owner)


def test_the_weaker_of_an_owner_s_two_swaps_with_its_neighbour():
    assert deal((1, 0, 0, 1), 2) == (1, 2, 1, 2)
    assert deal((1, 1, 0, 0), 2) == deal(nobody(4), 2) == (1, 2, 2, 1)


@pytest.mark.parametrize(("groups", "size"), [(2, 4), (2, 9), (3, 10), (4, 16), (5, 23), (8, 70), (40, 130)])
def test_an_owner_s_entries_are_in_different_groups_and_each_lap_still_has_one_for_each(groups, size):
    luck, usual = random.Random(size), snake(size, groups).tolist()
    for each in (2, 3, groups, groups + 1, 2 * groups) * 10:
        owners = owned(luck, size, luck.randint(2, size), each)
        homes = deal(owners, groups)
        assert is_dealt_apart(homes, owners, groups), owners
        assert list(map(sorted, blocks(homes, groups))) == list(map(sorted, blocks(usual, groups)))


@pytest.mark.parametrize(("groups", "each"), [(5, 2), (5, 5), (2_500, 2_500)])
def test_the_largest_field_is_dealt_apart(groups, each):
    owners = owned(random.Random(1), 10_000, 10_000, each)
    assert is_dealt_apart(deal(owners, groups), owners, groups)


def test_the_second_method_s_draws_never_change():
    """Stages have locked under them. A better draw is a new method."""
    luck, drawn = random.Random(2), []
    for size in [*range(2, 50), 300, 1_001]:
        origins, owners = (tuple(int(luck.random() * most) for _ in range(size)) for most in (5, size))
        drawn += [spread(origins, owners), deal(owners, 1 + size // 6)]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "1899c239e4f1aa36"
