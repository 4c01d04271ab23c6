"""Changing a story and a picture, whether a library character's or an entry's."""

import re
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.characters.models import Picture, Profile
from leagues.characters.pictures import reencode
from leagues.errors import NotFound, invalid

MOST_STORY_CHARS = 2000


@dataclass(frozen=True)
class ProfileChange:
    """Checked, and ready to store. None keeps what there is, and an empty value removes it."""

    story: str | None = None
    picture: bytes | None = None

    @classmethod
    def read(cls, story: str | None = None, picture: bytes | None = None) -> "ProfileChange":
        """Decoding a photo is slow, so call this before taking any lock."""
        return cls(story and _read_story(story), picture and reencode(picture))

    @classmethod
    def copying(cls, profile: Profile) -> "ProfileChange":
        return cls(profile.story, _content(profile))

    def save_to(self, profile: Profile) -> None:
        """Call it in a transaction, with `profile` read under a lock."""
        old = profile.picture_id
        if self.story is not None:
            profile.story = self.story
        if self.picture is not None:
            profile.picture = Picture.objects.create(content=self.picture) if self.picture else None
        profile.save()
        if old and old != profile.picture_id:
            Picture.objects.filter(pk=old).delete()


ERASE = ProfileChange("", b"")


def picture_of(profile: Profile) -> bytes:
    if content := _content(profile):
        return content
    raise NotFound("no_such_picture", _("This character has no picture."))


def _content(profile: Profile) -> bytes:
    return bytes(
        Picture.objects.filter(pk=profile.picture_id or 0).values_list("content", flat=True).first() or b""
    )


def _read_story(text: str) -> str:
    story = "\n".join(text.strip().splitlines())
    if len(story) > MOST_STORY_CHARS:
        message = _("A story may have at most %(limit)d characters, and this one has %(length)d.")
        raise invalid("story_too_long", message % {"limit": MOST_STORY_CHARS, "length": len(story)}, "story")
    if re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", story):
        raise invalid("control_character", _("A story cannot hold control characters."), "story")
    return story


def erase_pictures(pictures: QuerySet[Picture]) -> None:
    pictures.only("pk").delete()
