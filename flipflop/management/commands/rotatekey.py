from typing import Any

from django.core.management import BaseCommand, CommandParser

from engine.text.i18n import gettext as _
from flipflop.keys import KEYS, rotate


class Command(BaseCommand):
    help = "Change the signing key, the secret key or both, when one is lost or has leaked."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("names", nargs="+", choices=list(KEYS))
        parser.add_argument(
            "--forget-secrets",
            action="store_true",
            help="Delete webhooks and second factors that no key opens.",
        )

    def handle(self, *args: Any, names: list[str], **options: Any) -> None:
        # The secret key first, since only its change can be refused.
        for key in (KEYS[name] for name in sorted(set(names))):
            if retired := rotate(key, forget=options["forget_secrets"]):
                self.stdout.write(_("The old key is kept in %(path)s.") % {"path": retired})
            self.stdout.write(_("The new key is in %(source)s. Back it up.") % {"source": key.source})
            self.stdout.write(_(key.loss))
        self.stdout.write(_("Restart every process, since each keeps the key that it started with."))
