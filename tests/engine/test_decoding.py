import pytest

from engine.decoding import NotText, decode
from engine.remarks import MalformedError


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("Laë Vôtâ-Liçvéfô", "utf-8"),
        ("x♪", "utf-8-sig"),
        ("太郎", "cp932"),
        ("髙橋①,ﾌﾗﾌﾟﾙ", "cp932"),
        ("葵\tシート", "utf-16"),
        ("山田,林", "cp932"),
        ("[トラップA]", "cp932"),
        ("José;Zoë ", "cp1252"),
        ("Müller", "cp1252"),
        ("Muñoz", "cp1252"),
    ],
)
def test_a_short_file_reads_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\x81\x00", b"\xef\xbb\xbfJos\xe9", b"\xff\xfeA"])
def test_bytes_that_are_no_text_or_belie_their_mark_are_refused_quietly(data, caplog):
    with pytest.raises(NotText):
        decode(data)
    assert caplog.records == []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [*((each, "cp1252") for each in ("Renée", "Hélène", "Émile", "O’Brien", "är", "£")), ("A子", "cp932")],
)
def test_a_file_that_reads_in_two_ways_is_refused_with_both(text, encoding):
    data = text.encode(encoding)
    with pytest.raises(MalformedError) as caught:
        decode(b"player,sheet\n" + data + b",x\n")
    assert f"'{data.decode('cp1252')}', or Shift-JIS, with '{data.decode('cp932')}'" in str(caught.value)
