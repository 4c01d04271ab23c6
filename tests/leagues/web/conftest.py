import pytest
from django.test import Client

from tests.leagues.web.reading import soup


@pytest.fixture
def browser(owner):
    client = Client()
    client.force_login(owner.player)
    return client


@pytest.fixture
def read(client, db):
    """Call it for the main part of a page."""
    return lambda path, language="en": soup(client.get(path, headers={"Accept-Language": language})).main
