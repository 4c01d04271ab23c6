"""What the command keeps for its user: a token for each server, and every receipt. Only they can read it."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import platformdirs

from engine.text.i18n import gettext as _
from engine.text.i18n import language
from engine.text.remarks import MalformedError, Remark
from engine.values import Json
from flipflop import env
from flipflop.cli.files import read_text
from flipflop.cli.output import printable
from flipflop.data import writing_to
from leagues.errors import invalid

if TYPE_CHECKING:
    from flipflop.client import Client


def _folder() -> Path:
    return Path(env.text("FLIPFLOP_CONFIG") or platformdirs.user_config_path("flipflop")).expanduser()


def _write(path: Path, document: Json) -> None:
    """Whole or not at all."""
    with writing_to(path):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
            json.dump(document, draft)
        Path(draft.name).replace(path)


def _logins() -> Json:
    path = _folder() / "logins.json"
    try:
        saved: Json = json.loads(read_text(path)) if path.exists() else {"server": "", "tokens": {}}
        return {"server": str(saved["server"]), "tokens": dict(saved["tokens"])}
    except (ValueError, LookupError, TypeError):
        message = _("%(path)s is damaged. Delete it, and run `flipflop login` again.")
        raise invalid("damaged_file", message % {"path": path}) from None


def remember_login(server: str, token: str) -> None:
    _write(_folder() / "logins.json", {"server": server, "tokens": _logins()["tokens"] | {server: token}})


@contextmanager
def connected(address: str | None = None, *, signed_in: bool = True) -> Iterator["Client"]:
    """A client for that server, or else for the user's own, with its own token and no other."""
    from flipflop.client import Client, ClientError, Problem, server_of

    own, given = env.text("FLIPFLOP_SERVER"), env.text("FLIPFLOP_TOKEN").strip()
    if given and not (own and given.isascii() and given.isprintable()):
        raise invalid(
            "bad_setting", _("FLIPFLOP_TOKEN takes a token, and needs FLIPFLOP_SERVER to say whose.")
        )
    if not (address := address or own or _logins()["server"]):
        raise invalid("no_server", _("Run `flipflop login URL` first, or set FLIPFLOP_SERVER."))
    try:
        server = server_of(address)
        token = given if given and server == server_of(own) else _logins()["tokens"].get(server)
        with Client(server, token if signed_in else None, language=language()) as client:
            yield client
    except Problem as problem:
        told = [" ".join(filter(None, [each["location"], each["message"]])) for each in problem.errors]
        if problem.code in ("not_signed_in", "invalid_token", "token_expired"):
            told = [_("You are not signed in there. Run `flipflop login %(server)s`.") % {"server": server}]
        raise MalformedError([Remark(problem.code, printable(each)) for each in told]) from None
    except ClientError as error:
        raise invalid("unreachable", printable(str(error))) from None


def receipts_folder() -> Path:
    return _folder() / "receipts"


def keep_receipt(server: str, reply: Json) -> Path:
    server, league, name = (quote(part, safe="") for part in (server, reply["league"], reply["receipt"]))
    _write(path := receipts_folder() / server / league.replace(".", "") / f"{name}.json", reply)
    return path


def kept_receipts(league: str, server: str | None = None) -> list[Path]:
    """Those for a league of that slug, on that server or on any."""
    folder = receipts_folder()
    servers = [folder / quote(server, safe="")] if server else sorted(folder.glob("*"))
    return [path for each in servers for path in sorted((each / quote(league, safe="")).glob("*.json"))]
