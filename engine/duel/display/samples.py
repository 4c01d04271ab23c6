"""Sparring partners: the original's two characters, and one for each main idea of the game."""

from functools import cache

from engine.duel.reading import read_sheet
from engine.duel.sheet import Sheet

_SAMPLES = (
    "name:Laura HP:15 1:[additional>attack][attack] 2:[stun>sonic][breakthrough>sonic][sonic]",
    "name:Frapple HP:30 1:[trap A][sonic][trap B]",
    "name:Old Anvil HP:40 1:[smash][rest]",
    "name:Wasp HP:25 1:[attack] 2:[sonic A][sonic B]",
    "name:Bastion HP:30 1:[guard] 2:[smash][rest]",
    "name:Magpie HP:25 1:[unlock][attack] 2:[smash][rest]",
    "name:Looking Glass HP:25 1:[filter][sonic] 2:[smash][rest]",
    "name:Hourglass HP:25 1:[delay][attack] 2:[smash][rest]",
)


@cache
def samples() -> tuple[Sheet, ...]:
    return tuple(map(read_sheet, _SAMPLES))
