"""Backing up a site of 499,500 matches from SQLite, restoring it into PostgreSQL, and back again."""

from benchmarks.figures import Figure
from benchmarks.site import running

_MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)
"""


def measure() -> list[Figure]:
    with running(embedded=True) as site:
        site.play("large", 1000)
        stack = site.stack

        def run(what: str, command: str, file: str, **env: str) -> Figure:
            done = stack.run("python", "-c", _MEASURED, "flipflop", command, file, env=env, seconds=600)
            seconds, peak = map(float, done.stdout.split())
            size = (stack.folder / file).stat().st_size / 1e6
            measured = f"{seconds:.0f} s for {size:.0f} MB; peak memory {peak:.0f} MB"
            return Figure(f"{what}, 499,500 matches", measured, "", "under 400 MB", peak < 400)

        figures = [run("Backup of SQLite", "backup", "first.zip")]
        stack.postgres()
        second = {"FLIPFLOP_DATA": str(stack.folder / "second")}
        figures.append(run("Restore into PostgreSQL", "restore", "first.zip", **second))
        figures.append(run("Backup of PostgreSQL", "backup", "second.zip", **second))
        third = {"FLIPFLOP_DATA": str(stack.folder / "third"), "DATABASE_URL": ""}
        return [*figures, run("Restore into SQLite", "restore", "second.zip", **third)]
