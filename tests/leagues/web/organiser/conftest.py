"""An organiser who uses the pages as they are drawn: only the links, fields and buttons that are there."""

import re
from functools import cached_property
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from django.test import Client

from leagues.players.models import Player
from tests.cast import workers_running


class Clerk:
    def __init__(self, person):
        self.client = Client()
        if person.player:
            self.client.force_login(Player.objects.get(pk=person.player.pk))

    def _arrive(self, reply, path):
        assert reply.status_code == 200
        self.reply = reply
        vars(self).pop("page", None)
        self.path = urljoin(path, reply.redirect_chain[-1][0]) if reply.redirect_chain else path
        return self

    @cached_property
    def page(self):
        """Parsing is slow, so only a page that is read is parsed, and without its list of time zones."""
        main = re.search("<main.*</main>", self.reply.text, re.DOTALL)[0]
        return BeautifulSoup(re.sub("<datalist.*</datalist>", "", main), "html.parser")

    def open(self, path):
        return self._arrive(self.client.get(path, follow=True), path)

    def console(self, path=""):
        return self.open(f"/leagues/cup/console/{path}")

    def follow(self, label):
        link = next(a for a in self.page("a") if label in a.text)
        return self.open(urljoin(self.path, link["href"]))

    def press(self, label, **typed):
        """A `__` in a field's name stands for a hyphen."""
        button = min((each for each in self.page("button") if label in each.text), key=lambda b: len(b.text))
        form = button.find_parent("form")
        typed = {name.replace("__", "-"): value for name, value in typed.items()}
        assert typed.keys() <= {control.get("name") for control in form(True)}
        pressed = {button["name"]: button.get("value", "")} if button.get("name") else {}
        path = urljoin(self.path, button.get("formaction") or form.get("action", ""))
        with workers_running():
            reply = self.client.post(path, _values(form) | typed | pressed, follow=True)
        return self._arrive(reply, path)

    @property
    def text(self):
        return " ".join(self.page.text.split())

    def value(self, name):
        return _values(self.page)[name][0]

    def error(self, name):
        return self.page.find(attrs={"name": name}).find_parent(class_="field").find(class_="errorlist").text

    def rows(self, selector=".roll > li"):
        return [" ".join(row.get_text(" ").split()) for row in self.page.select(selector)]


def _values(form):
    values = {}
    for control in form(["input", "select", "textarea"], attrs={"name": True, "disabled": False}):
        if control.name == "select":
            value = (control.find(selected=True) or control.option)["value"]
        elif control.name == "textarea":
            value = control.text.removeprefix("\n")
        elif control.get("type") not in ("checkbox", "radio"):
            value = control.get("value", "")
        elif control.has_attr("checked"):
            value = control.get("value", "on")
        else:
            continue
        values.setdefault(control["name"], []).append(value)
    return values


@pytest.fixture
def clerk(organiser, unrated):
    return Clerk(organiser)
