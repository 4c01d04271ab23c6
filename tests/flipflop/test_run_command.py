"""`flipflop run` in a process of its own, as only there does it start Django itself."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

LEAGUE = Path(__file__).parents[2] / "examples" / "league.yaml"


@pytest.fixture
def python(tmp_path):
    def python(*arguments, **variables):
        unset = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
        env = {name: value for name, value in os.environ.items() if name not in unset}
        env |= {"FLIPFLOP_DATA": str(tmp_path), **variables}
        return subprocess.run([sys.executable, *map(str, arguments)], env=env, capture_output=True, text=True)

    return python


@pytest.mark.slow
def test_it_speaks_the_locales_language_and_its_bundle_verifies_with_no_django(python, tmp_path):
    bundle = tmp_path / "bundle.json"
    played = python("-m", "flipflop", "run", LEAGUE, "--bundle", bundle, LANGUAGE="ja")
    assert (played.returncode, "勝ち点" in played.stdout) == (0, True), played.stderr
    without_django = "import sys; sys.modules['django'] = None; from flipflop.cli import main; main()"
    checked = python("-c", without_django, "verify", bundle)
    assert (checked.returncode, checked.stdout[:24]) == (0, "Verified 'winter-league'"), checked.stderr


def test_a_damaged_database_is_named_in_one_line(python, tmp_path):
    database = tmp_path / "flipflop.sqlite3"
    database.write_text("Something else was saved under this name.")
    done = python("-m", "flipflop", "run", LEAGUE)
    assert (done.returncode, done.stderr) == (
        2,
        f"Cannot use the database {database}: file is not a database\n",
    )


def test_managing_the_wrong_data_folder_names_the_cause(python, tmp_path):
    done = python("-m", "flipflop", "manage", "resetlink", "aoi")
    assert done.returncode == 2
    assert done.stderr.startswith(f"Cannot use the database {tmp_path}/flipflop.sqlite3: It is empty.")
