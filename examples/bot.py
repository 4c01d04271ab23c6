"""Play a league by itself: before each lock, search for a counter to the next opponent, and send it.

    export FLIPFLOP_SERVER=https://league.example.org FLIPFLOP_TOKEN=…   # a token with the scope `play`
    python examples/bot.py club examples/laura.yaml

It enters with the sheet if it must, prints each receipt as a line of JSON, and ends with the league.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path

from flipflop.client import Client, ClientError, Json, Outlook, Problem


def counter(client: Client, outlook: Outlook, stage: Json) -> Json:
    """The server's lab keeps to what the entry may become, by the league's rules and its unlocked levels."""
    slug, wanted = outlook.league["slug"], {each["entry"] for each in outlook.opponents}
    lineup = client.all(f"leagues/{slug}/stages/{stage['number']}/lineup/")
    places = [place["id"] for place in lineup if place["entry"] in wanted]
    job = client.post(
        "me/lab/counter/", {"league": slug, "entry": outlook.entry["id"], "places": places, "count": 1}
    )
    while not job["finished_at"]:
        time.sleep(0.5)
        job = client.get(f"me/lab/jobs/{job['id']}/")
    if job["state"] != "done":
        raise ClientError(job["error"])
    return dict(job["result"]["builds"][0]["sheet"])


def answer(client: Client, slug: str, answered: set[object]) -> bool:
    """Send a counter wherever one is due. Return whether the league goes on."""
    outlooks = list(client.outlooks(slug))
    for outlook in outlooks:
        stage, entry = outlook.stage, outlook.entry
        if (
            stage
            and outlook.opponents
            and not outlook.has_sent
            and (entry["id"], stage["opened_at"]) not in answered
        ):
            answered.add(
                (entry["id"], stage["opened_at"])
            )  # If the search fails, the last sheet plays again.
            sheet = counter(client, outlook, stage) | {"name": entry["name"]}
            print(json.dumps(client.submit(slug, sheet, entry=entry["id"])), flush=True)
    return bool(outlooks)


def play(client: Client, slug: str, first_sheet: str, pause: float) -> None:
    if not client.entries(slug):
        print(json.dumps(client.submit(slug, first_sheet)), flush=True)
    answered: set[object] = set()
    while True:
        try:
            if not answer(client, slug, answered):
                return
        except ClientError as error:
            if isinstance(error, Problem) and error.status == 401:
                raise
            print(error, file=sys.stderr)  # It outlasts a restart of the server.
        time.sleep(pause)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("league")
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--pause", type=float, default=300, help="seconds between looks (default: 300)")
    asked = parser.parse_args()
    with Client(os.environ["FLIPFLOP_SERVER"], os.environ["FLIPFLOP_TOKEN"]) as client:
        try:
            play(client, asked.league, asked.sheet.read_text("utf-8"), asked.pause)
        except ClientError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
