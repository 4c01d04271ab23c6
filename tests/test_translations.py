"""Every message has its Japanese. `make messages` adds new ones to the catalogue."""

import ast
import re

from translations.catalogue import KEYWORDS, messages_in_source, read_japanese, sources


def placeholders(text):
    return set(re.findall(r"%\(\w+\)[sd]|%[sd]|(?<!\{)\{\w*[^{}\s]*\}", text))


def first(text):
    return text if isinstance(text, str) else text[0]


def test_every_message_is_translated():
    japanese = read_japanese()
    kept = [(each.id, japanese.get(each.id, each.context)) for each in messages_in_source() if each.id]
    assert len(kept) > 500
    assert [text for text, message in kept if not message or message.fuzzy or not first(message.string)] == []


def test_no_message_is_inside_an_f_string():
    """On Python 3.11 the extractor does not look there, so it would stay in English unnoticed."""
    hidden = [
        f"{file.name}:{node.lineno}"
        for file, code in sources()
        if file.suffix == ".py"
        for field in ast.walk(ast.parse(code))
        if isinstance(field, ast.FormattedValue)
        for node in ast.walk(field)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in KEYWORDS
        if isinstance(node.args[0], ast.Constant)
    ]
    assert hidden == []


def test_a_translation_keeps_its_placeholders():
    wrong = [
        message.id
        for message in read_japanese()
        if message.id
        and first(message.string)
        and placeholders(first(message.string))
        != placeholders(message.id[-1] if message.pluralizable else message.id)
    ]
    assert wrong == []
