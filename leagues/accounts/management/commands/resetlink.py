from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from leagues.accounts.resets import make_reset_link
from leagues.errors import Refusal
from leagues.players.actors import OPERATOR
from leagues.players.selectors import get_player


class Command(BaseCommand):
    help = "Print a one-time link at which a player chooses a new password. Their leagues' trails note it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--without-second-factor", action="store_true", help="Also turn their two-factor sign-in off."
        )
        parser.add_argument(
            "--public-url",
            default=settings.PUBLIC_URL or "http://127.0.0.1:8000",
            help="The address that players use (default: %(default)s).",
        )

    def handle(self, *args: Any, username: str, public_url: str, **options: Any) -> None:
        try:
            link, told = make_reset_link(
                player=get_player(username),
                actor=OPERATOR,
                site=public_url,
                without_second_factor=options["without_second_factor"],
            )
        except Refusal as refusal:
            raise CommandError(str(refusal), returncode=2) from None
        self.stdout.write(link)
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stderr.write(f"It works once, within {hours} hours. Trails that now note it: {told}.", str)
