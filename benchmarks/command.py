"""`flipflop check` and `duel`, beside a Python that only imports their libraries.

Each figure is the least CPU time of a whole process, over runs that take turns.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.figures import Figure

RUNS = 15
BASELINE = "import typer, rich, yaml"
EXAMPLES = Path(__file__).parents[1] / "examples"

_BARE_COMMAND = f"{BASELINE}\ndef command(number: int = 1): pass\ntyper.run(command)"


def measure() -> list[Figure]:
    laura, frapple = EXAMPLES / "laura.yaml", EXAMPLES / "frapple.txt"
    pairing = ["duel", EXAMPLES / "hammer.yaml", EXAMPLES / "static.yaml", "--seed", "0" * 64]
    with tempfile.TemporaryDirectory() as folder:
        short = Path(folder) / "rules.yaml"
        short.write_text("{games: 2, rounds: 1}")
        starts = {
            "`flipflop check`, a duel sheet": ["check", laura],
            "`flipflop duel`, duel sheets": ["duel", laura, frapple],
            "`flipflop check`, a squad": ["check", EXAMPLES / "hammer.yaml"],
            "`flipflop duel`, squads, two games of one round": [*pairing, "--rules", short],
        }
        commands = {what: ["-m", "flipflop", *words] for what, words in starts.items()}
        commands["`flipflop duel`, squads, ten whole games"] = ["-m", "flipflop", *pairing]
        commands["A typer command that does nothing"] = ["-c", _BARE_COMMAND]
        commands[BASELINE] = ["-c", BASELINE]
        runs = [{what: _seconds(words, folder) for what, words in commands.items()} for _run in range(RUNS)]
    least = {what: min(run[what] for run in runs) for what in commands}
    baseline = least.pop(BASELINE)
    return [
        Figure(
            what,
            f"{seconds * 1e3:.0f} ms, {seconds / baseline:.1f} times",
            f"`{BASELINE}` {baseline * 1e3:.0f} ms",
            "at most 2 times" if what in starts else "",
            seconds <= 2 * baseline if what in starts else None,
        )
        for what, seconds in least.items()
    ]


def _seconds(arguments: list[object], bytecode_folder: str) -> float:
    """Bytecode is kept from the first run, as it is in an install."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode_folder}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *map(str, arguments)], env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
