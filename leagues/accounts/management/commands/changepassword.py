from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    """Replaces Django's, which would open a player's sealed sheets and leave no mark."""

    help = "Not available: use resetlink."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", default="USERNAME")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        raise CommandError(
            f"Players choose their own passwords. Run `flipflop manage resetlink {username}` for a one-time "
            "link, which is noted in the trails of that player's leagues.",
            returncode=2,
        )
