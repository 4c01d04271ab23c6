import pytest

from tests.processes.harness import Stack

_LOG_TAIL = 8000


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path) as stack:
        yield stack


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Show the processes' logs beside a failure."""
    report = yield
    if report.failed and (stack := getattr(item, "funcargs", {}).get("stack")):
        report.sections += [(f"log of {name}", text[-_LOG_TAIL:]) for name, text in stack.logs().items()]
    return report
