"""Stories and pictures. A picture travels as the whole body, so it may pass the limit on bodies."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.negotiation import WhateverIsAccepted
from api.parsers import FileParser
from api.serializers.entries import EntryOut
from api.serializers.players import CharacterOut
from api.serializers.profiles import PictureQuery, StoryIn
from api.serializers.stages import ReasonIn
from api.views.base import Endpoint
from api.views.files import UPLOAD, uploaded
from leagues.characters.models import Profile
from leagues.characters.pictures import MEDIA_TYPE, MOST_BYTES
from leagues.characters.profiles import picture_of
from leagues.characters.selectors import get_character
from leagues.characters.services import change_character
from leagues.errors import NotFound, invalid
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.services.entries import change_profile, remove_profile

_DOWNLOAD = {(200, MEDIA_TYPE): OpenApiTypes.BINARY}


class _PictureParser(FileParser):
    most_bytes = MOST_BYTES


class _Picture(Endpoint):
    parser_classes = [_PictureParser]
    queries = {"GET": PictureQuery}
    content_negotiation_class = WhateverIsAccepted

    def upload(self) -> bytes:
        if file := uploaded(self.request):
            return file
        message = _("Send the picture's file as the request's body, as curl's --data-binary does.")
        raise invalid("not_a_picture", message, "picture")

    def download(self, profile: Profile) -> HttpResponse:
        response = HttpResponse(picture_of(profile), MEDIA_TYPE)
        if self.query.get("v") == profile.picture_id:
            response["Cache-Control"] = "private, max-age=86400"
        return response


class CharacterPicture(_Picture):
    @extend_schema(operation_id="get_character_picture", responses=_DOWNLOAD)
    def get(self, request: Request, character_id: int) -> HttpResponse:
        return self.download(get_character(self.actor, character_id))

    @extend_schema(operation_id="set_character_picture", request=UPLOAD, responses=CharacterOut)
    def put(self, request: Request, character_id: int) -> Response:
        """The body is a JPEG, PNG, WebP or GIF file."""
        character = change_character(character_id=character_id, actor=self.actor, picture=self.upload())
        return Response(CharacterOut(character).data)

    @extend_schema(operation_id="delete_character_picture", responses={204: None})
    def delete(self, request: Request, character_id: int) -> Response:
        change_character(character_id=character_id, actor=self.actor, picture=b"")
        return Response(status=204)


class EntryPicture(_Picture):
    @extend_schema(operation_id="get_entry_picture", responses=_DOWNLOAD)
    def get(self, request: Request, slug: str, entry_id: int) -> HttpResponse:
        if self.entry.picture_masked:
            raise NotFound("no_such_picture", _("This character has no picture."))
        return self.download(self.entry)

    @extend_schema(operation_id="set_entry_picture", request=UPLOAD, responses=EntryOut)
    def put(self, request: Request, slug: str, entry_id: int) -> Response:
        """The body is a JPEG, PNG, WebP or GIF file. Whoever can see the league sees it at once."""
        change_profile(entry=self.entry, actor=self.actor, picture=self.upload())
        return Response(EntryOut(get_entry(self.league, entry_id)).data)

    @extend_schema(operation_id="delete_entry_picture", responses={204: None})
    def delete(self, request: Request, slug: str, entry_id: int) -> Response:
        change_profile(entry=self.entry, actor=self.actor, picture=b"")
        return Response(status=204)


class EntryStory(Endpoint):
    @extend_schema(operation_id="set_entry_story", request=StoryIn, responses=EntryOut)
    def put(self, request: Request, slug: str, entry_id: int) -> Response:
        """Whoever can see the league sees it at once."""
        change_profile(entry=self.entry, actor=self.actor, **self.body(StoryIn))
        return Response(EntryOut(get_entry(self.league, entry_id)).data)


class RemoveProfile(Endpoint):
    @extend_schema(operation_id="remove_entry_profile", request=ReasonIn, responses=EntryOut)
    def post(self, request: Request, slug: str, entry_id: int) -> Response:
        """Takes an entry's story and picture down."""
        remove_profile(entry=self.entry, actor=self.actor, **self.body(ReasonIn))
        return Response(EntryOut(get_entry(self.league, entry_id)).data)
