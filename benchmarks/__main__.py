"""Runs the benchmarks, or those named, and prints a Markdown table. Exits with 1 if a target is missed.

python -m benchmarks [NAME...]
"""

import importlib
import sys

NAMES = (
    "kernel",
    "mech",
    "mech_balance",
    "command",
    "counter",
    "advice",
    "league",
    "lookups",
    "embedded",
    "turns",
    "scaling",
    "reads",
    "logs",
    "routes",
    "matchdays",
    "hill",
    "rush",
    "crowd",
    "swiss",
    "proof",
    "reverification",
    "roster",
    "exports",
    "backup",
)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        print(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(NAMES)}.", file=sys.stderr)
        return 2
    print("| What | Measured | Baseline | Target | Met |\n|---|---|---|---|---|")
    missed = False
    for name in names or NAMES:
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            met = {True: "yes", False: "**no**", None: ""}[figure.met]
            print(
                f"| {figure.what} | {figure.measured} | {figure.baseline} | {figure.target} | {met} |",
                flush=True,
            )
            missed |= figure.met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
