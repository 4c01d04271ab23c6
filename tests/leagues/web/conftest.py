import pytest
from django.test import Client

from tests.leagues.web.reading import soup


@pytest.fixture(autouse=True)
def _keep_no_contexts(monkeypatch):
    """The test client copies the context of every template that it sees drawn, and a form draws hundreds."""
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *_, **__: None)


@pytest.fixture
def browser(owner):
    client = Client()
    client.force_login(owner.player)
    return client


@pytest.fixture
def read(client, db):
    """Call it for the main part of a page."""
    return lambda path, language="en": soup(client.get(path, headers={"Accept-Language": language})).main


@pytest.fixture
def unrated(monkeypatch):
    """For pages that show no ratings: fitting them is a third of the cost of playing a stage."""
    monkeypatch.setattr("leagues.matches.services.finish.rate_stage", lambda _stage: None)
