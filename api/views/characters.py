"""A player's library."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.players import (
    CharacterIn,
    CharacterOut,
)
from api.views.base import Endpoint
from leagues.characters.selectors import get_character, library
from leagues.characters.services import delete_character, save_character


class MyCharacters(Endpoint):
    @extend_schema(operation_id="list_characters", responses=CharacterOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(library(self.actor), CharacterOut)

    @extend_schema(operation_id="add_character", request=CharacterIn, responses={201: CharacterOut})
    def post(self, request: Request) -> Response:
        return Response(CharacterOut(save_character(actor=self.actor, **self.body(CharacterIn))).data, 201)


class MyCharacter(Endpoint):
    @extend_schema(operation_id="get_character", responses=CharacterOut)
    def get(self, request: Request, character_id: int) -> Response:
        return Response(CharacterOut(get_character(self.actor, character_id)).data)

    @extend_schema(operation_id="replace_character", request=CharacterIn, responses=CharacterOut)
    def put(self, request: Request, character_id: int) -> Response:
        character = save_character(actor=self.actor, character_id=character_id, **self.body(CharacterIn))
        return Response(CharacterOut(character).data)

    @extend_schema(operation_id="delete_character", responses={204: None})
    def delete(self, request: Request, character_id: int) -> Response:
        delete_character(character_id=character_id, actor=self.actor)
        return Response(status=204)
