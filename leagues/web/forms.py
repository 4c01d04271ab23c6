"""The base of every form. Services do the checking; a form shows their problems beside its fields."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from engine.text.remarks import InputError, Location, Remark
from leagues.errors import Conflict


class Renderer(TemplatesSetting):
    form_template_name = "web/forms/form.html"
    field_template_name = "web/forms/field.html"

    def get_template(self, template_name: str) -> Any:
        """Django's own select renders two templates for each option, which is most of a long form's time."""
        is_select = template_name == forms.Select.template_name
        return super().get_template("web/forms/select.html" if is_select else template_name)


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})

    def field_at(self, location: Location) -> str | None:
        """The field that a problem belongs beside, or None for the top of the form."""
        return next((part for part in location[:1] if isinstance(part, str) and part in self.fields), None)

    def message_of(self, problem: Remark) -> str:
        return problem.message

    @contextmanager
    def showing_problems(self) -> Iterator[None]:
        """Call a service and return inside this block; if it refuses, the view goes on to show the form."""
        try:
            yield
        except (InputError, Conflict) as error:
            for problem in error.problems:
                self.add_error(self.field_at(problem.location), self.message_of(problem))
