from pathlib import Path

import pytest

from tests.processes.conftest import pytest_runtest_makereport, stack  # noqa: F401

RELEASES = sorted(schema.parent for schema in Path(__file__).parent.glob("*/openapi.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of one release's fixtures."""
    return request.param
