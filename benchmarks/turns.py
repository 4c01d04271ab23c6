"""A small league of each format, while another founder's heaviest stage holds the only worker."""

from benchmarks.figures import Figure
from benchmarks.site import running
from engine.stages import Format

SMALL, TARGET = 32, 5
HEAVIEST_FIELD = 82  # One more would pass the default quota.
_GUNNER = {"frame": "heavy", "legs": "biped", "right": "mg", "left": "mg"}
HEAVIEST = {
    "game": "mech",
    "rules": {
        "budget": 1000,
        "games": 40,
        "rounds": 50,
        "frames": {"heavy": {"chest": 1000, "other": 1000}},
        "weapons": {"mg": {"burst": 10, "damage": 1, "accuracy": 6, "max_range": 4}},
    },
    "sheets": [{"mechs": [_GUNNER | {"doctrine": ["always -> fire"]}] * 3}],
}
"""Every arm fires its longest burst in every round, and nothing is ever wrecked."""


def measure() -> list[Figure]:
    return [_beside_the_heaviest(embedded=True), _beside_the_heaviest(embedded=False)]


def _beside_the_heaviest(*, embedded: bool) -> Figure:
    with running(embedded=embedded, workers=1) as site:
        site.play("warm-up", SMALL)
        alone = site.play("alone", SMALL)
        site.lock("heavy", *site.seed("heavy", HEAVIEST_FIELD, **HEAVIEST))
        seconds = {
            each: site.play(each.replace("_", "-"), SMALL, stages=[{"format": each}]) for each in Format
        }
        [state] = site.database.execute("SELECT state FROM seasons_stage WHERE weight > 1").fetchone()
        assert state == "playing"
    slowest = max(seconds, key=seconds.__getitem__)
    return Figure(
        f"{SMALL} entrants beside the heaviest stage, {'embedded' if embedded else 'one worker'}",
        f"round robin {seconds[Format.ROUND_ROBIN]:.1f} s; "
        f"the slowest format, {slowest.replace('_', ' ')}, {seconds[slowest]:.1f} s",
        f"a round robin alone {alone:.2f} s",
        f"under {TARGET} s",
        seconds[slowest] < TARGET,
    )
