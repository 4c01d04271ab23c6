import pytest

from engine.text.decoding import decode
from engine.text.remarks import MalformedError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((each, "utf-8") for each in ("", "Laë Vôtâ-Liçvéfô", "x♪", "name: Lau\u200bra\nhp: 10")),
        ("x♪", "utf-8-sig"),
        ("葵\tシート", "utf-16"),
        ("名前:フラプル  HP:30(6*5)  素早さ:1\nスキル:1:〔トラップA〕〔ソニック〕", "cp932"),
        ("player;sheet\nJosé Muñoz;name: Zoë\nMüller;name: Ash", "cp1252"),
    ],
)
def test_a_file_reads_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((each, "cp1252") for each in ("Renée", "Hélène", "Émile", "O’Brien", "är", "£", "Müller")),
        *((each, "cp932") for each in ("A子", "太郎", "髙橋①,ﾌﾗﾌﾟﾙ", "山田,林", "葵", "剣", "ﾀﾛｳ,①髙")),
    ],
)
def test_a_short_file_is_read_rightly_or_refused(text, encoding):
    text = f"player,sheet\n{text},x\n"
    try:
        read = decode(text.encode(encoding))
    except MalformedError as error:
        read = "Save it as UTF-8" in str(error)
    assert read in (text, True)


def test_bytes_that_are_no_text_are_refused_quietly(caplog):
    with pytest.raises(MalformedError, match="Save it as UTF-8"):
        decode(b"\x89PNG\r\n\x1a\n\x81\x00")
    assert caplog.records == []
