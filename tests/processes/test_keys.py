"""No way of starting makes a new key beside a database that has used the old one."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.cast import Season, sheet
from tests.processes.harness import ROOT, Client, Stack, free_port
from tests.releases.club import SETTINGS

pytestmark = pytest.mark.slow

STARTS = {
    "serve": ["flipflop", "serve", "--port", 0],
    "run": ["flipflop", "run", ROOT / "examples" / "cup.yaml"],
    "worker": ["flipflop", "worker"],
    "lab": ["flipflop", "worker", "--lab"],
    "scheduler": ["flipflop", "scheduler"],
    "migrate": ["flipflop", "manage", "migrate"],
    "resetlink": ["flipflop", "manage", "resetlink", "organiser"],
    "manage.py": ["python", ROOT / "manage.py", "check"],
    "wsgi": ["python", "-c", "import flipflop.wsgi"],
}
MIGRATE = STARTS["migrate"]


@pytest.fixture(scope="module")
def _club(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("club")) as stack:
        web = stack.serve()
        season = Season(Client(web.address, "organiser"))
        receipt, _other = season.enter_guests(sheet("Ash"), sheet("Birch"))
        key = season.organiser.get("signing-key/")
        season.lock()
        season.organiser.wait_for_stage("cup", 1)
        assert web.stop() == 0
    return stack.data, receipt, key


@pytest.fixture
def club(_club, stack):
    """The data folder of a site that has signed a receipt. Returns that, and the site's public key."""
    shutil.copytree(_club[0], stack.data)
    return _club[1:]


def published_key(stack):
    with closing(stack.serve()) as web:
        return Client(web.address).get("signing-key/")


@pytest.mark.parametrize("start", STARTS)
def test_a_missing_key_stops_every_start(stack, club, start):
    (stack.data / "signing-key").unlink()
    beside_redis = {"REDIS_URL": f"redis+socket://{stack.folder}/none"}
    done = stack.run(*STARTS[start], env=beside_redis, status=1 if start == "wsgi" else 2)
    for words in (f"{stack.data}/signing-key is missing", "from a backup", "manage rotatekey signing"):
        assert words in done.stderr
    assert not list(stack.data.glob("signing-key*"))


@pytest.mark.parametrize(
    ("name", "variable"), [("signing", "FLIPFLOP_SIGNING_KEY"), ("secret", "SECRET_KEY")]
)
def test_only_the_right_key_will_do_from_the_file_or_the_variable(stack, club, name, variable):
    file = stack.data / f"{name}-key"
    right = file.read_text()
    file.unlink()
    assert f"rotatekey {name}" in stack.run(*MIGRATE, status=2).stderr
    refusal = stack.run(*MIGRATE, env={variable: "zzhidden"}, status=2).stderr
    assert (f"The key in {variable} is not the one" in refusal, "zzhidden" in refusal) == (True, False)
    stack.run(*MIGRATE, env={variable: right})
    file.write_text(right)
    assert published_key(stack) == club[1]


def test_a_database_that_has_used_no_key_gets_new_ones(stack):
    stack.run(*MIGRATE)
    for file in stack.data.glob("*-key"):
        file.unlink()
    assert published_key(stack)["former_keys"] == []
    assert len(list(stack.data.glob("*-key"))) == 2


def test_lost_keys_are_changed_on_purpose_and_old_receipts_still_verify(stack, club):
    receipt, old = club
    for file in stack.data.glob("*-key"):
        file.unlink()
    stack.run("flipflop", "manage", "rotatekey", "signing", "secret")
    site = Client(stack.serve().address, "newcomer")
    new = site.get("signing-key/")
    assert new["former_keys"] == [old["public_key"]] != [new["public_key"]]
    (stack.folder / "bundle.json").write_text(json.dumps(site.get("leagues/cup/bundle/")))
    (stack.folder / "receipt.json").write_text(json.dumps(receipt))
    stack.run("flipflop", "verify", "bundle.json", "--receipt", "receipt.json", "--key", new["public_key"])


def test_a_leaked_key_is_put_aside_and_not_taken_back(stack, club):
    file = stack.data / "signing-key"
    leaked = file.read_text()
    stack.run("flipflop", "manage", "rotatekey", "signing")
    [retired] = stack.data.glob("signing-key.retired-*")
    assert retired.read_text() == leaked != file.read_text()
    stack.run(*MIGRATE)
    assert "is not the one" in stack.run(*MIGRATE, env={"FLIPFLOP_SIGNING_KEY": leaked}, status=2).stderr


def test_a_key_in_a_variable_is_changed_by_setting_it_first(stack, club):
    rotate, old = ["flipflop", "manage", "rotatekey", "signing"], (stack.data / "signing-key").read_text()
    assert "Set it to the new one" in stack.run(*rotate, env={"FLIPFLOP_SIGNING_KEY": old}, status=2).stderr
    stack.env["FLIPFLOP_SIGNING_KEY"] = "a new and long secret, chosen by the operator"
    stack.run(*rotate)
    assert published_key(stack)["former_keys"] == [club[1]["public_key"]]


def test_a_database_from_before_fingerprints_is_refused_unchanged_and_can_rotate(stack):
    stack.data.mkdir()
    with closing(sqlite3.connect(stack.data / "flipflop.sqlite3")) as database:
        database.executescript((ROOT / "tests/releases/1.0.0/database.sql").read_text(encoding="utf-8"))
        before, stack.env["SECRET_KEY"] = list(database.iterdump()), SETTINGS["SECRET_KEY"]
        assert "signing-key is missing" in stack.run(*MIGRATE, status=2).stderr
        assert list(database.iterdump()) == before
    stack.run("flipflop", "manage", "rotatekey", "signing")
    assert published_key(stack)["public_key"]


@pytest.mark.services
def test_a_lost_data_volume_or_a_second_machine_is_refused_beside_postgres(stack):
    stack.postgres()
    Season(Client(stack.serve().address, "organiser"))
    elsewhere = {"FLIPFLOP_DATA": str(stack.folder / "elsewhere")}
    for command in (MIGRATE, ["flipflop", "serve", "--port", free_port()]):
        refusal = stack.run(*command, env=elsewhere, status=2).stderr
        assert ("signing-key is missing" in refusal, "secret-key is missing" in refusal) == (True, True)
