"""Flip-Flop's lab as a league sees it."""

from engine.duel.lab import balance, counter


class DuelLab:
    """Implements `engine.lab.Lab[Rules, Sheet]`."""

    renamed = staticmethod(counter.renamed)
    keeps = staticmethod(counter.keeps)
    counter = staticmethod(counter.counter)
    balance = staticmethod(balance.balance)
