"""Reading a page as its visitor does."""

from bs4 import BeautifulSoup


def soup(reply, status=200):
    assert reply.status_code == status, reply.status_code
    return BeautifulSoup(reply.text, "html.parser")


def words(tag):
    """Its text, with a space wherever one element ends or another begins."""
    return " ".join(tag.get_text(" ").split())


def texts(page, selector):
    return [" ".join(each.text.split()) for each in page.select(selector)]


def press(client, button, reply, **typed):
    """Send the form that `button` is in, with what it holds. `reply` is the page that it is on."""
    form = button.find_parent("form")
    fields = {}
    for field in form.select("input[type=hidden], input[checked]"):
        fields.setdefault(field["name"], []).append(field.get("value", ""))
    if button.has_attr("name"):
        fields[button["name"]] = button.get("value", "")
    return client.post(form.get("action", reply.request["PATH_INFO"]), fields | typed, follow=True)
