import pytest

pytest.register_assert_rewrite("tests.processes.checks")

from tests.processes.harness import Stack  # noqa: E402
from tests.processes.installation import Site  # noqa: E402

_LOG_TAIL = 8000


@pytest.fixture
def stack(tmp_path):
    with Stack(tmp_path) as stack:
        yield stack


@pytest.fixture(scope="module")
def _shared_site(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("site")) as stack:
        yield Site(stack)


@pytest.fixture
def site(_shared_site):
    _shared_site.repair()
    return _shared_site


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Show the processes' logs beside a failure."""
    report = yield
    fixtures = getattr(item, "funcargs", {})
    stack = fixtures["site"].stack if "site" in fixtures else fixtures.get("stack")
    if report.failed and stack:
        report.sections += [(f"log of {name}", text[-_LOG_TAIL:]) for name, text in stack.logs().items()]
    return report
