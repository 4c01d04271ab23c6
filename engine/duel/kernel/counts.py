"""Count words: how many there are of one kind of skill at each of its levels, in one integer."""

from engine.duel.kernel.jit import inlined
from engine.duel.kernel.layout import COUNT_BITS, COUNT_MASK


@inlined
def count(word: int, level: int) -> int:
    return word >> (COUNT_BITS * level) & COUNT_MASK


@inlined
def word_of(number: int, level: int) -> int:
    return number << (COUNT_BITS * level)


@inlined
def fewer(one: int, other: int) -> int:
    """The smaller count at each level."""
    word = 0
    for level in range(3):
        word += word_of(min(count(one, level), count(other, level)), level)
    return word
