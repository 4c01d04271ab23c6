from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

import yaml
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, get_game
from engine.text.documents import read_document
from engine.values import Json
from leagues.characters import pictures
from leagues.characters.models import Character, Profile
from leagues.characters.profiles import MOST_STORY_CHARS
from leagues.errors import invalid
from leagues.revision_form import RevisionForm
from leagues.web.forms import Form

_LARGEST_ID = 2**53
_MOST_HELD_BYTES = 96 * 1024  # A form may have 256 KiB besides its files.


def as_sent(game: AnyGame, sheet: Any) -> Json:
    """A loaded sheet in the game's order of keys, less what only a lock may add, such as broken parts."""
    return game.write_sheet(game.display.level_up.choose(sheet, {}))


def as_text(sheet: Json) -> str:
    """A canonical sheet as text that a player can mend by hand."""
    return yaml.safe_dump(sheet, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000)


class SheetForm(Form):
    """The workshop posts these two fields."""

    sheet = forms.CharField(
        label=_("Sheet"),
        help_text=_("YAML or JSON. A Flip-Flop character may also be in the original's notation."),
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "code", "rows": 9, "spellcheck": "false"}),
    )
    character = forms.IntegerField(
        required=False, min_value=1, max_value=_LARGEST_ID, widget=forms.HiddenInput
    )


class ProfileForm(Form, RevisionForm):
    """A page cannot fill in a file field, so a form that is shown again holds its picture in a hidden one."""

    story = forms.CharField(
        label=_("Story"), required=False, widget=forms.Textarea({"rows": 5, "dir": "auto"})
    )
    picture = forms.FileField(
        label=_("Picture"),
        required=False,
        widget=forms.FileInput(
            {
                "accept": ",".join(pictures.FORMATS.values()),
                "data-most-bytes": pictures.MOST_BYTES,
                "data-side": pictures.SIDE,
            }
        ),
    )
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)

    def __init__(self, *args: Any, profile: Profile | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.setdefault("story", profile.story if profile else "")
        story, picture = self.fields["story"], self.fields["picture"]
        story.help_text = _("Up to %(limit)d characters.") % {"limit": MOST_STORY_CHARS}
        picture.help_text = _(
            "JPEG, PNG, WebP or GIF, up to %(limit)d MiB. It is scaled down, and its location and other "
            "metadata are dropped."
        ) % {"limit": pictures.MOST_MEBIBYTES}
        picture.widget.attrs["data-too-large"] = pictures.too_large_message()
        self.profile, self.held = profile, ""
        self.show({"story": profile.story if profile else ""})
        if self.is_bound and "shown" not in self.data:  # The workshop sends a sheet alone.
            self.data = {**{name: self.data[name] for name in self.data}, "shown": self.initial["shown"]}

    @property
    def has_picture(self) -> bool:
        return bool(self.held or (self.profile and self.profile.picture_id))

    def clean_picture(self) -> bytes | None:
        file = self.cleaned_data["picture"]
        return file.read(pictures.MOST_BYTES + 1) if file else None

    def _held_before(self) -> bytes | None:
        with suppress(ValueError):
            return b64decode(self.data.get("held_picture", "")) or None
        return None

    def hold_picture(self) -> None:
        """Call it once the form has been validated, if it is to be shown again."""
        if not self.is_bound:
            return
        held = None if self.cleaned_data["remove_picture"] else self._held_before()
        if upload := self.cleaned_data.get("picture"):  # One that the service has refused is not there.
            with self.showing_problems():
                held = _small_enough_to_hold(upload)
                self.data = {name: self.data[name] for name in self.data if name != "remove_picture"}
        self.held = b64encode(held or b"").decode()

    def saved_message(self) -> str:
        if self.changes()["picture"]:
            return gettext("The story and picture are saved.")
        if self.cleaned_data["remove_picture"]:
            return gettext("The story is saved, and the picture is removed.")
        return gettext("The story is saved.")

    def settings(self) -> Json:
        return {"story": "\n".join(self.cleaned_data["story"].splitlines())}

    def changes(self) -> Json:
        """As the services take them."""
        data = self.cleaned_data
        return {
            "story": data["story"] if "story" in self.data and super().changes() else None,
            "picture": data["picture"] or (b"" if data["remove_picture"] else self._held_before()),
        }


def _small_enough_to_hold(upload: bytes) -> bytes:
    side = pictures.SIDE
    picture = pictures.reencode(upload)
    while len(picture) > _MOST_HELD_BYTES:  # Only the noisiest are.
        side = side * 3 // 4
        picture = pictures.reencode(picture, side)
    return picture


class CharacterForm(SheetForm, ProfileForm):
    """`rules` are the house rules that the sheet was built for, as JSON."""

    game = forms.ChoiceField(
        label=_("Game"), choices=lambda: [(name, get_game(name).title) for name in GAMES], required=False
    )
    rules = forms.CharField(required=False, widget=forms.HiddenInput)

    def build(self, old: Character | None) -> Json:
        """The sheet with its game and rules, as `save_character` takes them."""
        data = self.cleaned_data
        rules = read_document(data["rules"], max_chars=len(data["rules"])) if data["rules"] else None
        if not isinstance(rules, dict | None):
            raise invalid("not_a_mapping", gettext("House rules must be a mapping."), "rules")
        game = data["game"] or (old.game if old else DEFAULT_GAME)
        return {"sheet": data["sheet"], "game": game, "rules": rules}


class SaveTarget(Form):
    """The library's character that a sheet replaces, or the one whose story and picture a new one takes."""

    character = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_ID)
    copy_of = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_ID)


class CodeForm(Form):
    code = forms.CharField(
        label=_("Invitation code"),
        max_length=200,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )


class RemovalForm(Form):
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("The owner is shown it, and it goes into the trail, which is as public as the league."),
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
    )
