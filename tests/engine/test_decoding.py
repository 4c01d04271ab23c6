import pytest

from engine.decoding import NotText, decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("", "utf-8"),
        ("Laë Vôtâ-Liçvéfô", "utf-8"),
        ("x♪", "utf-8-sig"),
        ("太郎", "cp932"),
        ("髙橋①,ﾌﾗﾌﾟﾙ", "cp932"),
        ("葵\tシート", "utf-16"),
        ("José;Zoë ", "cp1252"),
    ],
)
def test_a_short_file_reads_as_it_was_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\x81\x00", b"\xef\xbb\xbfJos\xe9", b"\xff\xfeA"])
def test_bytes_that_are_no_text_or_belie_their_mark_are_refused_quietly(data, caplog):
    with pytest.raises(NotText):
        decode(data)
    assert caplog.records == []
