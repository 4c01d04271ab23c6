from django.test import Client

from tests.leagues.web.reading import soup, texts


class Visit:
    """The workshop in a browser with no script."""

    def __init__(self, query="", person=None, status=200):
        self.client, self.path = Client(), f"/workshop/{query}"
        if person:
            self.client.force_login(person.player)
        self.show(self.client.get(self.path), status)

    def show(self, reply, status=200):
        self.reply, self.page = reply, soup(reply, status)
        return self

    def send(self, do="", **typed):
        fields = {each["name"]: each["value"] for each in self.page.select("#workshop input")}
        for each in self.page.select("#workshop select"):
            option = each.find("option", selected=True) or each.option
            fields[each["name"]] = option.get("value", option.text)
        return self.show(self.client.post(self.path, fields | typed | {"do": do}))

    def texts(self, selector):
        return texts(self.page, selector)

    @property
    def sheet(self):
        return self.page.select_one("#handed [name=sheet]")["value"]

    @property
    def partners(self):
        return self.texts(".sparring-results bdi")
