"""Tags for the organiser's pages."""

from django import template

register = template.Library()

_TONES = {"done": "good", "delivered": "good", "failed": "bad", "running": "warn", "waiting": "warn"}


@register.filter
def tone(state: str) -> str:
    """The class that colours the state of a batch, a delivery or a lab job."""
    return _TONES.get(state, "")
