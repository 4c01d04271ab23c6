from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.utils import translation

from engine.games import import_games
from engine.text import i18n
from flipflop import databases


class ProjectConfig(AppConfig):
    """Joins the parts that do not know each other: Celery to the tasks, and the engine to Django's i18n."""

    name = "flipflop"

    def ready(self) -> None:
        from flipflop.celery import app

        app.set_default()  # `current_app` is per thread, and requests run on many.
        app.autodiscover_tasks(force=True)
        connection_created.connect(databases.fold_all_letters)
        connection_created.connect(databases.set_timeouts)
        i18n.translate_with(translation)
        import_games()
