from django.apps import AppConfig
from django.core.management import get_commands


class AccountsConfig(AppConfig):
    name = "leagues.accounts"

    def ready(self) -> None:
        # Of two commands with one name Django runs the earlier app's. This must not rest on that order.
        get_commands()["changepassword"] = self.name
