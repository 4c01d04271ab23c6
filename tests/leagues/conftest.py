import pytest


@pytest.fixture
def no_ratings(monkeypatch):
    """For tests of proof, which covers none. They would be fitted again after every ruling."""
    monkeypatch.setattr("leagues.matches.services.finish.rate_stage", lambda stage_id: None)
