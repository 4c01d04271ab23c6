"""Who waits for the kernel, and who does not. Each script runs in a process that has loaded nothing."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

import engine
from engine.duel import OverlongError, play, play_many
from engine.duel.game import DuelGame
from engine.duel.kernel import cache, loading
from engine.remarks import IllegalError
from tests.engine.duel.test_kernel import feud_hp, frenzy_feud

ROOT = Path(engine.__file__).parents[1]
PRELUDE = """
import os, sys, threading, time, types
from contextlib import contextmanager
from engine.duel import Rules, play_many
from engine.duel.game import DuelGame
from engine.duel.kernel import cache, loading
from engine.duel.random_sheets import random_field

game, rules = DuelGame(), Rules()
sheets = game.prepare(random_field(1, 32, rules), rules)

@contextmanager
def announce():
    print("announced", flush=True)
    yield
"""
# A compile takes too long to repeat for each test, so this leaves a file where numba would leave its own.
QUICK_COMPILER = """
class Kernel:
    def __init__(self, folder):
        if folder and (folder / "play.nbi").exists():
            assert (folder / "play.nbi").read_text() == "sound"
            return
        print("compiled", flush=True)
        compiling.set()
        time.sleep(0.3)
        if folder:
            (folder / "play.nbi").write_text("sound")

compiling = threading.Event()
sys.modules["engine.duel.kernel.compiled"] = types.SimpleNamespace(Kernel=Kernel)
"""
WARM_UP = QUICK_COMPILER + "game.warm_up(loading.WORTH_COMPILING, announce)"


def start(script, cwd=ROOT, **environment):
    command = [sys.executable, "-c", PRELUDE + dedent(script)]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.Popen(
        command, cwd=cwd, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


def finish(process):
    try:
        output = process.communicate(timeout=120)[0]
    finally:
        process.kill()
    assert process.returncode == 0, output
    return output.splitlines()


def run(script, **options):
    return finish(start(script, **options))


@pytest.fixture
def install(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def test_a_small_league_never_imports_numba():
    script = """
        pairs = [(a, b) for a in range(32) for b in range(a)]
        game.warm_up(len(pairs), announce)
        game.tally(sheets, pairs, game.play_pairs(sheets, pairs, rules)[1], rules)
        print({"numba", "llvmlite"} & set(sys.modules))
    """
    assert run(script) == ["set()"]


def test_a_hundred_entrants_do_not_wait_for_a_compile(tmp_path):
    script = "game.warm_up(4950, announce); print('numba' in sys.modules)"
    assert run(script, NUMBA_CACHE_DIR=tmp_path) == ["False"]


def test_a_hundred_entrants_load_a_compiled_kernel_and_then_every_batch_uses_it():
    loading.load()
    script = """
        game.warm_up(4950, announce)
        print(sum(loading.load()._play.stats.cache_hits.values()))
        sys.modules["engine.duel.matches"].referee_many = None
        print(len(game.play_pairs(sheets, [(0, 1)], rules)[1]))
    """
    assert run(script) == ["1", "1"]


def test_processes_that_start_together_compile_once(tmp_path):
    processes = [start(WARM_UP, NUMBA_CACHE_DIR=tmp_path) for _worker in range(3)]
    assert [line for process in processes for line in finish(process)].count("compiled") == 1
    assert run(WARM_UP, NUMBA_CACHE_DIR=tmp_path) == []


def test_a_compile_that_nobody_announces_is_told_on_stderr(tmp_path):
    told, *rest = run(QUICK_COMPILER + "loading.kernel_for(10**6)", NUMBA_CACHE_DIR=tmp_path)
    assert (told.split(".")[0], rest) == ("Compiling the match kernel", ["compiled"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_during_a_compile_gets_the_kernel(tmp_path):
    script = """
        threading.Thread(target=loading.load, args=[announce]).start()
        compiling.wait()
        if os.fork() == 0:
            print(loading.kernel_for(1) is not None, flush=True)
            os._exit(0)
        os.wait()
    """
    output = run(QUICK_COMPILER + dedent(script), NUMBA_CACHE_DIR=tmp_path, PYTHONWARNINGS="ignore")
    assert output == ["announced", "compiled", "True"]


def test_a_damaged_cache_is_compiled_again(tmp_path):
    run(WARM_UP, NUMBA_CACHE_DIR=tmp_path)
    next(tmp_path.rglob("play.nbi")).write_text("torn")
    assert run(WARM_UP, NUMBA_CACHE_DIR=tmp_path)[-1] == "compiled"
    assert run(WARM_UP, NUMBA_CACHE_DIR=tmp_path) == []


def test_a_change_to_an_inlined_file_is_compiled_again(install):
    options = {"cwd": install, "NUMBA_CACHE_DIR": install / "cache"}
    assert run(WARM_UP, **options) == ["announced", "compiled"]
    with (install / "engine/duel/kernel/counts.py").open("a") as source:
        source.write("# Changed.\n")
    assert run(WARM_UP, **options) == ["announced", "compiled"]


def test_the_cache_is_named_after_every_file_from_which_compiled_code_takes_a_constant():
    texts = {source.stem: source.read_text() for source in cache.SOURCES}
    compiled = [text for name, text in texts.items() if name == "layout" or "kernel.jit import" in text]
    imported = re.findall(r"^from (engine\S*) import", "".join(compiled), re.MULTILINE)
    assert "engine.duel.rules" in imported
    assert {ROOT / f"{module.replace('.', '/')}.py" for module in imported} <= set(cache.SOURCES)


def test_a_process_whose_sources_change_under_it_keeps_no_cache(monkeypatch):
    monkeypatch.setattr(cache, "_SOURCES_AT_IMPORT", "an older version")
    assert cache.find_folder() is None


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder the Linux way")
def test_an_install_that_cannot_be_written_uses_the_users_cache(install):
    (install / "engine/duel/kernel/__pycache__").touch()  # Unlike a permission, this stops root too.
    options = {"cwd": install, "NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": install / "home"}
    assert run(WARM_UP, **options) == ["announced", "compiled"]
    assert run(WARM_UP, **options) == []
    assert list(install.glob("home/flipflop/kernel-*/play.nbi"))


def test_with_nowhere_to_write_the_kernel_still_compiles(tmp_path):
    (tmp_path / "file").touch()
    _announced, advice, compiled = run(WARM_UP, NUMBA_CACHE_DIR=tmp_path / "file")
    assert ("NUMBA_CACHE_DIR" in advice, compiled) == (True, "compiled")


def test_one_match_that_the_referee_could_never_finish_goes_to_the_kernel(monkeypatch):
    loading.load()
    monkeypatch.setattr(loading, "_kernel", None)
    sheets, rules = frenzy_feud(40, 20)
    assert tuple(play_many(sheets, [(0, 1)], rules)[0][0]) == feud_hp(sheets, 40, 20)


def test_a_log_too_long_to_show_is_refused():
    sheets, rules = frenzy_feud(40, 20)
    with pytest.raises(IllegalError) as refusal:
        DuelGame().replay(*sheets, rules)
    assert [problem.code for problem in refusal.value.problems] == ["log_too_long"]


def test_an_allowance_is_counted_in_events():
    sheets, rules = frenzy_feud(3, 1)
    events = len(play(*sheets, rules).events)
    assert play(*sheets, rules, allowance=3 * events).turns == 3
    with pytest.raises(OverlongError):
        play(*sheets, rules, allowance=events // 2)
