"""The commands that talk to a server: `login`, `submit`, `status`, `fetch` and `api`."""

import getpass
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.games import get_game
from engine.text.documents import MAX_LEAGUE_CHARS, read_document
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.i18n import listed
from engine.text.remarks import InputError
from engine.values import Json
from flipflop.cli.files import STANDARD_INPUT, naming, read_text
from flipflop.cli.output import print_json, printable, say
from flipflop.cli.remembered import connected, keep_receipt, remember_login
from flipflop.cli.sheet_files import SHEET_HELP
from flipflop.data import writing_to
from leagues.errors import invalid

if TYPE_CHECKING:
    from flipflop.client import Client, Outlook

League = Annotated[str, typer.Argument(help=N_("The league's slug, as in its address."))]
AsJson = Annotated[bool, typer.Option("--json", help=N_("Print it as JSON."))]
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def _ask(prompt: str, *, hidden: bool = False) -> str:
    """A script gives each answer as a line of standard input."""
    if hidden and sys.stdin.isatty():
        return getpass.getpass(f"{prompt}: ")
    if sys.stdin.isatty():
        typer.echo(f"{prompt}: ", nl=False, err=True)
    return sys.stdin.readline().rstrip("\r\n")


def login(
    url: Annotated[str, typer.Argument(help=N_("The server's address."))],
    username: Annotated[
        str, typer.Option(metavar="NAME", help=N_("It is asked for if it is left out."))
    ] = "",
    sign_up: Annotated[bool, typer.Option("--sign-up", help=N_("Make the account first."))] = False,
    organise: Annotated[
        bool, typer.Option("--organise", help=N_("Let the command run leagues too."))
    ] = False,
    with_token: Annotated[
        bool,
        typer.Option(
            "--with-token", help=N_("Paste a token from your account page, in place of a password.")
        ),
    ] = False,
) -> None:
    from flipflop.client import Problem

    with connected(url, signed_in=False) as client:
        if with_token:
            client.token = re.sub(r"[^!-~]", "", _ask(_("Token"), hidden=True))
        else:
            account = {
                "username": username or _ask(_("Username")),
                "password": _ask(_("Password"), hidden=True),
            }
            if sign_up:
                client.post("players/", account)
            terms: Json = {"scopes": ["play", *["organise"] * organise], "name": "flipflop", **account}
            try:
                client.sign_in(**terms)
            except Problem as problem:
                if problem.code != "code_needed":
                    raise
                client.sign_in(**terms, code=_ask(_("Code")))
        name = client.get("me/")["username"]
        remember_login(client.server, client.token or "")
    say(_("Signed in to %(server)s as %(name)s.") % {"server": client.server, "name": name})


def submit(
    league: League,
    sheet: Annotated[Path, typer.Argument(help=SHEET_HELP)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help=N_("Only check it. Nothing is stored."))] = False,
    entry: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=N_("Which of your entries it is for, if that is unclear.")),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help=N_("Enter it beside your other entries."))] = False,
    as_json: AsJson = False,
) -> None:
    text = read_text(sheet)
    with connected() as client:
        own = None if new else _entry_meant(client, league, text, entry)
        reply = client.submit(league, text, entry=own, dry_run=dry_run)
    if as_json:
        print_json(reply)
    else:
        for line in _acknowledged(reply):
            say(line)
    if reply["receipt"]:
        typer.echo(_("It is kept in %(path)s.") % {"path": keep_receipt(client.server, reply)}, err=True)


def _entry_meant(client: "Client", league: str, text: str, name: str | None) -> int | None:
    """The one of the sheet's name, or the only one that there can be. Any other guess could lose a sheet."""
    from flipflop.client import league_path
    from leagues.names import name_key

    about, entries = client.get(league_path(league)), client.entries(league)
    wanted, game = name, get_game(about["game"])
    if wanted is None and entries:
        with suppress(InputError):  # The server says what is wrong with it.
            wanted = game.sheet_name(game.read_to_admit(text, game.read_rules(about["rules"])))
    same = [each for each in entries if name_key(each["name"]) == name_key(wanted or "")]
    staying = [each for each in entries if not each["withdrawn_at"] and each["status"] != "rejected"]
    if same:
        return int(same[-1]["id"])
    if name is None and (not staying or about["entries_per_player"] == 1):
        return int(staying[0]["id"]) if len(staying) == 1 else None
    message = _("Your entries there are: %(names)s. Name one with --entry, or add another with --new.")
    raise invalid(
        "which_entry", printable(message % {"names": listed([each["name"] for each in entries]) or "-"})
    )


def _acknowledged(reply: Json) -> Iterator[str]:
    if reply["receipt"]:
        yield _("%(name)s is sealed for stage %(stage)d, matchday %(matchday)d, of %(league)s.") % reply
    else:
        yield _("%(name)s is legal. Nothing was stored.") % reply
    if reply["status"] == "pending":
        yield _("It plays once an organiser approves it.")
    yield from (each["message"] for each in (*reply["changes"], *reply["hints"]))
    if reply["receipt"]:
        yield _("Receipt: %(receipt)s") % reply


def status(as_json: AsJson = False) -> None:
    with connected() as client:
        outlooks = list(client.outlooks())
    if as_json:
        print_json({"entries": [asdict(each) for each in outlooks]})
        return
    for outlook in outlooks:
        say(f"{outlook.league['name']} ({outlook.league['slug']}): {outlook.entry['name']}")
        for line in _coming(outlook):
            say(f"  {line}")
    if not outlooks:
        say(_("You are in no running league."))


def _coming(outlook: "Outlook") -> Iterator[str]:
    if outlook.entry["status"] == "rejected":
        yield _("It was rejected: %(rejected_for)s") % outlook.entry
        return
    if outlook.entry["disqualified_in"]:
        yield _("It was disqualified: %(disqualified_for)s") % outlook.entry
        return
    if (stage := outlook.stage) is None:
        yield _("No stage is open.")
        return
    lock = {
        "stage": stage["number"],
        "matchday": stage["matchday"]["number"],
        "time": stage["local_deadline"],
    }
    if stage["deadline"]:
        yield _("Stage %(stage)d, matchday %(matchday)d, is open until %(time)s.") % lock
    else:
        yield _("Stage %(stage)d, matchday %(matchday)d, is open until an organiser locks it.") % lock
    yield _("You have sent a sheet for it.") if outlook.has_sent else _("You have sent no new sheet for it.")
    if outlook.entry["status"] != "approved":
        yield _("It plays once an organiser approves it.")
    yield from (_("It would sit out: %(message)s") % each for each in outlook.entry["problems"])
    if outlook.opponents:
        yield _("Next opponents: %(names)s") % {"names": listed([each["name"] for each in outlook.opponents])}
    elif stage["locked_at"]:
        yield _("No match is drawn for it in this matchday.")
    if outlook.unlocks:
        levels = [f"{label} Lv{level}" for label, level in outlook.unlocks.items()]
        yield _("Unlocked: %(levels)s") % {"levels": listed(levels)}


def fetch(
    league: League,
    stage: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help=N_("The stage. By default, the last that has locked.")),
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help=N_("By default, one named for the league and the lock.")),
    ] = None,
) -> None:
    from flipflop.client import league_path

    with connected() as client:
        path = league_path(league)
        stages = client.get(path)["stages"]
        number = stage or max((each["number"] for each in stages if each["locked_at"]), default=1)
        lineup = list(client.all(f"{path}stages/{number}/lineup/")) if stages[0]["locked_at"] else []
        if not lineup:
            raise invalid("not_locked", _("That stage has not locked, so its sheets are still sealed."))
        coming = next((each["number"] for each in stages if each["state"] == "open"), number)
        rules = client.get(f"{path}stages/{stage or coming}/")["rules"]
    folder = into or Path(f"{league}-{number}-{max(int(place['matchday']) for place in lineup)}")
    names = {int(place["entry"]): re.sub(r"\W+", "-", place["name"])[:40].strip("-") for place in lineup}
    files = {f"sheets/{place['entry']}-{names[place['entry']]}.json": place["sheet"] for place in lineup}
    if any(f"sheets/{each.name}" not in files for each in (folder / "sheets").glob("*")):
        message = _("%(path)s holds other sheets. Remove it, or choose another folder with --into.")
        raise invalid("folder_in_use", message % {"path": folder})
    with writing_to(folder):
        (folder / "sheets").mkdir(parents=True, exist_ok=True)
        for name, document in (files | {"rules.json": rules}).items():
            (folder / name).write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", "utf-8")
    say(
        _("Wrote the rules and the sheets to %(path)s. Sheets: %(count)d.")
        % {"path": folder, "count": len(files)}
    )


def api(
    method: Annotated[str, typer.Argument(help=N_("GET, POST, PUT, PATCH or DELETE."))],
    path: Annotated[str, typer.Argument(help=N_("A route under /api/v1/, with any query."))],
    body: Annotated[str | None, typer.Argument(help=N_("In JSON or YAML; - is standard input."))] = None,
) -> None:
    if method.upper() not in _METHODS:
        raise invalid("bad_method", _("GET, POST, PUT, PATCH or DELETE."))
    text = read_text(STANDARD_INPUT) if body == "-" else body
    with naming(_("The body")):
        document = read_document(text, max_chars=MAX_LEAGUE_CHARS) if text else None
    with connected() as client:
        reply = client.send(method.upper(), path, document)
    sys.stdout.buffer.write(reply.content + b"\n" * (reply.headers.get("Content-Type") == "application/json"))
