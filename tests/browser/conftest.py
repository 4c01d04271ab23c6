"""Chromium, against a real `flipflop serve --demo`. A console error or a server traceback fails the test."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.processes.harness import Stack
from tests.processes.harness.waiting import PATIENCE

_NO_NETWORK = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def chromium():
    """For one module only: while Playwright's event loop runs, Django refuses this thread its database."""
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert program, "These tests need Chromium on the PATH."
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_NO_NETWORK)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("site")) as stack:
        yield stack.serve("--demo")
        assert stack.tracebacks() == [], stack.logs()


@pytest.fixture
def visitor(chromium, server):
    """Call it for a page in a browser of its own. It takes Playwright's options for a context.

    Chromium logs an error for a refused request, so `statuses` names the refusals that the test expects.
    """
    errors, contexts = [], []

    def arrive(statuses=(), **options):
        def hear(said):
            if said.type == "error" and not any(f"status of {each}" in said.text for each in statuses):
                errors.append((page.url, said.text))

        contexts.append(chromium.new_context(base_url=server.address, **{"locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", hear)
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert errors == []
