"""Fair dice: from a matchday's secret to the seed of each pairing. The service and the verifier call these.

Every value is the SHA-256, in hexadecimal, of `dice1` and some words joined by `|`. See docs/proof.md.
A matchday's dice are kept as JSON, which is None for a game that has none.
"""

import hashlib
from collections.abc import Iterable

from engine.results import Pairs, Rows
from engine.values import Json, Seeds


def commitment(secret: str) -> str:
    return _hash("commitment", secret)


def at_opening(secret: str | None, stated_seed: str | None = None) -> Json:
    """What is public while sheets can change. A league with a stated seed has no secret."""
    return {"commitment": commitment(secret) if secret else None, "stated_seed": stated_seed}


def at_lock(
    secret: str | None, stated_seed: str | None, stage: int, receipts: Iterable[str], matchday: int = 1
) -> Json:
    """A stated seed leaves out the receipts, whose salts differ in every run."""
    if secret:
        seed = _hash("stage", secret, ",".join(sorted(receipts)))
    else:
        seed = _hash("stated", stage if matchday == 1 else f"{stage}.{matchday}", stated_seed)
    revealed = {"secret": secret, "seed": seed, "breakdown_seed": _hash("breakdown", seed)}
    return at_opening(secret, stated_seed) | revealed


def pairing_seed(dice: Json | None, group: int, round: int, slot: int) -> str | None:
    return _hash("pairing", dice["seed"], group, round, slot) if dice else None


def pairing_seeds(dice: Json | None, pairs: Pairs, rows: Rows = slice(None)) -> Seeds:
    """For `pairs[rows]`, which a game with no dice is spared from copying."""
    if not dice:
        return None
    return [_hash("pairing", dice["seed"], *where) for where in pairs[rows].table()[:, :3].tolist()]


def breakdown_seed(dice: Json | None) -> str | None:
    return dice["breakdown_seed"] if dice else None


def _hash(*words: object) -> str:
    return hashlib.sha256("|".join(map(str, ("dice1", *words))).encode()).hexdigest()
