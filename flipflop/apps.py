from django.apps import AppConfig
from django.utils import translation

from engine import i18n


class ProjectConfig(AppConfig):
    """Joins the parts that do not know each other: Celery to the tasks, and the engine to Django's i18n."""

    name = "flipflop"

    def ready(self) -> None:
        from flipflop.celery import app

        app.set_default()  # `current_app` is per thread, and requests run on many.
        app.autodiscover_tasks(
            ["leagues.matches", "leagues.proof", "leagues.webhooks", "leagues.accounts", "leagues.lab"],
            force=True,
        )
        i18n.translate_with(translation)
