import pytest

from engine.decoding import decode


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
