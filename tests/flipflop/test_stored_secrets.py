import pytest
from django.db import connection, transaction

from engine.text.remarks import InputError
from flipflop.stored_secrets import encrypt_again
from leagues.webhooks.models import Webhook
from tests.api.world import HOOK
from tests.cast import Season
from tests.leagues.accounts.test_two_factor import code_of, credentials, turn_on

NEW_KEY = "another secret key, long enough for the purpose that it serves"


@pytest.fixture
def stored(organiser):
    webhook = organiser.post(f"{Season(organiser).path}webhooks/", HOOK)
    return webhook["secret"], turn_on(organiser)[1]


def test_a_webhook_is_not_stored_in_clear(stored):
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM webhooks_webhook")
        row = str(cursor.fetchall())
    assert ("hooks.invalid" in row, stored[0] in row) == (False, False)


def test_they_follow_the_secret_key_when_it_is_changed(stored, organiser, stranger, settings):
    old, settings.SECRET_KEY = settings.SECRET_KEY, NEW_KEY
    body = credentials(organiser, code=code_of(stored[1]))
    assert stranger.post("tokens/", body, 409)["code"] == "unreadable"
    encrypt_again(["", old], NEW_KEY, forget=False)
    assert list(Webhook.objects.values_list("url", "secret")) == [(HOOK["url"], stored[0])]
    stranger.post("tokens/", body, 201)


def test_with_the_old_key_lost_they_are_deleted_only_on_request(stored, organiser, stranger):
    with pytest.raises(InputError, match="--forget-secrets"), transaction.atomic():
        encrypt_again([""], NEW_KEY, forget=False)
    assert Webhook.objects.exists()
    encrypt_again([""], NEW_KEY, forget=True)
    assert not Webhook.objects.exists()
    stranger.post("tokens/", credentials(organiser), 201)
