"""Who waits for the kernel, and where it is kept. Each script runs in a process that has loaded nothing."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent

import pytest

import engine
from engine.duel import OverlongError, bulk, play, play_many
from engine.duel.game import DuelGame
from engine.duel.kernel import cache, loading
from engine.duel.lab import loading as lab_loading
from engine.text.remarks import IllegalError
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


def run(script, **environment):
    finished = subprocess.run(
        [sys.executable, "-c", PRELUDE + dedent(script)],
        cwd=ROOT,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=120,
    )
    assert finished.returncode == 0, finished.stdout
    return finished.stdout.splitlines()


@pytest.fixture
def start_up(tmp_path, monkeypatch):
    """Does what a new process would, with a stand-in for the compiler, and returns what that took."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def start_up():
        steps = []

        def make(folder):
            if folder and (folder / "play.nbi").exists():
                assert (folder / "play.nbi").read_text() == "sound"
            else:
                steps.append("compiled")
                if folder:
                    (folder / "play.nbi").write_text("sound")
            return "kernel"

        loading.read_or_compile(make, cache.find_folder, lambda: nullcontext(steps.append("announced")))
        return steps

    return start_up


def test_a_small_league_never_imports_numba_and_a_hundred_entrants_wait_for_no_compile(tmp_path):
    script = """
        pairs = [(a, b) for a in range(32) for b in range(a)]
        game.warm_up(len(pairs), announce)
        game.tally(sheets, pairs, game.play_pairs(sheets, pairs, rules)[1], rules)
        print({"numba", "llvmlite"} & set(sys.modules))
        game.warm_up(4950, announce)
        print("numba" in sys.modules)
    """
    assert run(script, NUMBA_CACHE_DIR=tmp_path) == ["set()", "False"]


def test_a_hundred_entrants_load_a_compiled_kernel_and_then_every_batch_uses_it():
    loading.load()
    script = """
        game.warm_up(4950, announce)
        print(sum(loading.load()._play.stats.cache_hits.values()))
        sys.modules["engine.duel.bulk"].referee_many = None
        print(len(game.play_pairs(sheets, [(0, 1)], rules)[1]))
        print("scipy.linalg" in sys.modules)
    """
    assert run(script) == ["1", "1", "False"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_processes_that_start_together_compile_once_and_say_so_on_stderr(tmp_path):
    script = """
        for _worker in range(3):
            if os.fork() == 0:
                os.write(1, b"ready\\n" if loading.kernel_for(10**6) else b"")
                os._exit(0)
        for _worker in range(3):
            os.wait()
    """
    output = "".join(run(QUICK_COMPILER + dedent(script), NUMBA_CACHE_DIR=tmp_path, PYTHONWARNINGS="ignore"))
    assert (output.count("compiled"), output.count("ready")) == (1, 3)
    assert output.startswith("Compiling the match kernel.")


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


def test_a_damaged_cache_is_compiled_again(start_up, tmp_path):
    start_up()
    next(tmp_path.rglob("play.nbi")).write_text("torn")
    assert [start_up(), start_up()] == [["announced", "compiled"], []]


def test_a_change_to_an_inlined_file_is_compiled_again(start_up, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "SOURCES", [Path(shutil.copy(source, tmp_path)) for source in cache.SOURCES])
    assert [start_up(), start_up()] == [["announced", "compiled"], []]
    with (tmp_path / "counts.py").open("a") as source:
        source.write("# Changed.\n")
    assert cache.find_folder() is None  # This process may have imported some of each version.
    monkeypatch.setattr(cache, "_SOURCES_AT_IMPORT", cache.digest_of(cache.SOURCES))
    assert [start_up(), start_up()] == [["announced", "compiled"], []]


@pytest.mark.parametrize(
    "sources", [cache.SOURCES, cache.SOURCES + lab_loading.SOURCES], ids=["kernel", "lab"]
)
def test_the_cache_is_named_after_every_file_from_which_compiled_code_takes_a_constant(sources):
    texts = {source: source.read_text(encoding="utf-8") for source in (ROOT / "engine/duel").rglob("*.py")}
    folders = {source.parent for source in sources} - {ROOT / "engine/duel"}
    compiled = [
        source
        for source, text in texts.items()
        if source.parent in folders and (source.stem == "layout" or "kernel.jit import" in text)
    ]
    imported = re.findall(r"(?m)^from (engine\S*) import", "".join(map(texts.get, compiled)))
    assert "engine.duel.rules" in imported
    assert {*compiled, *(Path(find_spec(module).origin) for module in imported)} <= set(sources)


def test_numba_keeps_code_in_our_folder_or_nowhere(tmp_path, monkeypatch):
    """Its own folders are named after one source file, so what they hold may be stale."""
    from engine.duel.kernel.compiled import compile_entry, numba

    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserWideCacheLocator")
    compile_entry(nothing, (), tmp_path)
    assert len(list(tmp_path.rglob("*.nbc"))) == 1
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot cache"):
        compile_entry(nothing, (), tmp_path / "file")


def nothing():
    pass


def test_a_numba_that_is_told_not_to_compile_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with pytest.raises(RuntimeError, match="Unset NUMBA_DISABLE_JIT"):
        runpy.run_path(ROOT / "engine/duel/kernel/jit.py")


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache folder the Linux way")
def test_an_install_that_cannot_be_written_uses_the_users_cache(start_up, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()  # Unlike a permission, this stops root too.
    monkeypatch.setattr(cache, "_HERE", tmp_path)
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    assert [start_up(), start_up()] == [["announced", "compiled"], []]
    assert list(tmp_path.glob("home/flipflop/kernel-*/play.nbi"))


def test_with_nowhere_to_write_the_kernel_still_compiles(start_up, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert start_up() == ["announced", "compiled"]
    assert "NUMBA_CACHE_DIR" in caplog.text


def test_one_match_that_the_referee_could_never_finish_goes_to_the_kernel(monkeypatch):
    loading.load()
    monkeypatch.setattr(loading, "_kernel", None)
    monkeypatch.setattr(bulk, "_WORK_PER_MATCH", 2)  # So that the referee gives up sooner.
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
