"""schemathesis against every operation, in this process: no 500, and no reply outside the schema."""

from collections import defaultdict

import pytest
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as examples

from flipflop.rates import read_rates
from tests.api.world import World, undone

pytestmark = pytest.mark.fuzz

EXAMPLES = 8


@pytest.fixture
def world(db, monkeypatch, settings):
    settings.RATE_LIMITS = read_rates("password_check=off,password_reset=off")
    world = World(monkeypatch)
    # As Django's own test client does, since the test's transaction must outlive each request.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield world
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_every_reply_is_in_the_schema(world):
    import schemathesis  # Slow to import, and `make test` only collects this file.
    from schemathesis.checks import not_a_server_error
    from schemathesis.core.failures import FailureGroup
    from schemathesis.specs.openapi import checks

    conformance = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_headers_conformance,
        checks.response_schema_conformance,
    ]
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    failures, statuses = {}, defaultdict(set)

    def send(case):
        operation = case.operation
        role = world.role_for(operation.path)
        with undone():
            # Within one process, schemathesis asks for gzip and does not unpack it.
            headers = {"Authorization": f"Token {world.people[role].token}", "Accept-Encoding": "identity"}
            response = case.call(headers=headers)
        statuses[operation.label].add(response.status_code)
        try:
            case.validate_response(response, checks=conformance)
        except FailureGroup as group:
            failures.setdefault(operation.label, group.message)

    def fuzz(operation, mode):
        @seed(1)
        @examples(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode))
        def each(case):
            send(case)
            if case.path_parameters:  # Generated ids name nothing, so the same again with real ones.
                case.path_parameters = {name: world.ids[name] for name in case.path_parameters}
                send(case)

        each()

    for operation in (result.ok() for result in schema.get_all_operations()):
        method = operation.method.upper()
        sound = operation.Case(path_parameters=world.ids_for(method, operation.path))
        if body := world.body(method, operation.path):
            sound.body, sound.media_type = body, "application/json"
        send(sound)
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)

    assert not failures, "\n".join(f"{label}: {message}" for label, message in failures.items())
    assert [label for label, seen in statuses.items() if seen <= {401, 403, 404}] == []
