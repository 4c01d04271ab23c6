from leagues.webhooks.events import follow_trails
from leagues.webhooks.models import Delivery
from tests.cast import Season, ladder


def test_a_dismissed_organisers_webhook_is_silent_until_another_takes_it_over(organiser, rival):
    """Deliveries are only queued here, never sent."""
    season, url = Season(organiser, stages=2, visibility="private"), {"url": "https://hooks.example.org/cup"}
    season.appoint("rival", "organiser")
    webhook = rival.post(f"{season.path}webhooks/", url)
    organiser.delete(f"{season.path}staff/rival/")
    season.play(*ladder("AB"))
    follow_trails()
    assert not Delivery.objects.exists()

    assert organiser.patch(f"{season.path}webhooks/{webhook['id']}/", url)["set_by"] == "organiser"
    season.play()
    follow_trails()
    assert sorted(Delivery.objects.values_list("event", flat=True)) == ["stage.finished", "stage.locked"]
