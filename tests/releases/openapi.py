"""What a client written against one OpenAPI document would miss in a later one."""

from dataclasses import dataclass, field

_ANY = frozenset({"string", "integer", "number", "boolean", "array", "object", "null"})
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")
_LOWER_BOUNDS = ("minimum", "minLength", "minItems")


@dataclass
class Place:
    """An operation, a parameter, a body, or a key somewhere inside one."""

    is_sent: bool
    required: bool = False
    types: set = field(default_factory=set)
    choices: set = field(default_factory=set)
    bounds: dict = field(default_factory=dict)


def losses(old_document, new_document):
    old, new = _places(old_document), _places(new_document)
    gone = [path for path in old if path not in new and (len(path) == 1 or path[:-1] in new)]
    demanded = [path for path, now in new.items() if now.is_sent and now.required and path not in old]
    found = [(path, "is gone") for path in gone]
    found += [(path, "is now required") for path in demanded if path[:-1] in old]
    found += [(path, loss) for path in old if path in new for loss in _narrowings(old[path], new[path])]
    return sorted(f"{' '.join(path)} {loss}" for path, loss in found)


def _narrowings(was, now):
    """A client may send whatever it could, and is given no less. A reply may gain keys and choices."""
    if was.choices and now.choices and (dropped := was.choices - now.choices):
        yield f"has lost {sorted(dropped, key=str)}"
    if not was.is_sent:
        if was.required and not now.required:
            yield "may now be missing"
        if added := now.types - was.types:
            yield f"may now be {sorted(added)}"
        return
    if now.required and not was.required:
        yield "is now required"
    if dropped := was.types - now.types:
        yield f"may no longer be {sorted(dropped)}"
    if now.choices and not was.choices:
        yield "is now held to a list"
    for name, bound in now.bounds.items():
        before = was.bounds.get(name)
        if before is None or (bound < before if name in _UPPER_BOUNDS else bound > before):
            yield f"has a tighter {name}"


def _places(document):
    places = {}

    def note(path, schema, is_sent, required=False, inside=()):
        place = places.setdefault(path, Place(is_sent))
        place.required |= required
        if reference := schema.get("$ref"):
            if reference not in inside:
                named = document["components"]["schemas"][reference.rpartition("/")[2]]
                note(path, named, is_sent, inside=(*inside, reference))
            return
        parts = [part for joint in ("allOf", "oneOf", "anyOf") for part in schema.get(joint, [])]
        for part in parts:
            note(path, part, is_sent, inside=inside)
        if "type" in schema:
            place.types |= {"integer", "number"} if schema["type"] == "number" else {schema["type"]}
        elif not parts and "enum" not in schema:
            place.types |= _ANY
        place.types |= {"null"} if schema.get("nullable") else set()
        place.choices |= set(schema.get("enum", []))
        place.bounds |= {name: schema[name] for name in _UPPER_BOUNDS + _LOWER_BOUNDS if name in schema}
        for key, each in schema.get("properties", {}).items():
            note((*path, key), each, is_sent, key in schema.get("required", []), inside)
        for name, mark in (("items", "[]"), ("additionalProperties", "{}")):
            if isinstance(schema.get(name), dict):
                note((*path, mark), schema[name], is_sent, inside=inside)

    for route, operations in document["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {route}"
            # Generated clients name their functions after the id.
            places[name,] = places[name, f"id {operation['operationId']}"] = Place(is_sent=False)
            if {} in operation.get("security", []):
                places[name, "without a token"] = Place(is_sent=False)
            for each in operation.get("parameters", []):
                note(
                    (name, f"{each['in']} {each['name']}"), each["schema"], True, each.get("required", False)
                )
            body = operation.get("requestBody", {})
            for media, content in body.get("content", {}).items():
                note((name, f"takes {media}"), content["schema"], True, body.get("required", False))
            for status, reply in operation["responses"].items():
                places[name, status] = Place(is_sent=False)
                for media, content in reply.get("content", {}).items():
                    note((name, status, media), content["schema"], False)
    return places
