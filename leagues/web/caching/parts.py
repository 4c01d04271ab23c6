"""Parts of pages that show only a few plain values. Each process draws one once for each set of them."""

from functools import lru_cache
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language


def small_part(name: str, language: str | None = None, /, **values: Any) -> SafeString:
    """Draw `web/NAME.html` with nothing but `values`. A loop may pass the present `language`, to save asking.

    It may read them bare, or as those of the `row`, `standing` or `entry` that other pages include it with.
    """
    return _drawn(name, language or get_language(), tuple(values.items()))


@lru_cache(maxsize=4096)
def _drawn(name: str, _language: str, values: tuple[tuple[str, Any], ...]) -> SafeString:
    given = dict(values)
    context = given | dict.fromkeys(("row", "standing", "entry"), given)
    return mark_safe(render_to_string(f"web/{name}.html", context).strip())
