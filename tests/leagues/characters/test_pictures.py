import random
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageFile

from engine.text.remarks import InputError
from leagues.characters.pictures import MOST_BYTES, reencode
from tests.cast import picture


def refusal(upload):
    with pytest.raises(InputError) as caught:
        reencode(upload)
    return caught.value.problems[0]


def test_a_photo_comes_out_small_upright_and_without_its_metadata():
    photo, exif, file = Image.new("RGB", (2000, 1000), "blue"), Image.Exif(), BytesIO()
    photo.paste("red", (0, 0, 1000, 1000))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "zzprivate"
    photo.save(file, "JPEG", exif=exif, comment="zzprivate", xmp=b"zzprivate", icc_profile=b"zzprivate")
    kept = reencode(file.getvalue() + b"zzprivate")
    image = Image.open(BytesIO(kept))
    assert (image.format, image.size, dict(image.getexif())) == ("WEBP", (256, 512), {})
    assert image.getpixel((128, 20))[0] > 200
    assert image.getpixel((128, 490))[2] > 200
    assert b"zzprivate" not in kept


def test_transparency_is_kept():
    file = BytesIO()
    Image.new("RGBA", (4, 4)).save(file, "PNG")
    assert Image.open(BytesIO(reencode(file.getvalue()))).getpixel((0, 0))[3] == 0


def test_the_limit_on_bytes_is_exact_and_named():
    assert reencode(picture().ljust(MOST_BYTES, b"\0"))
    assert "12 MiB" in refusal(picture().ljust(MOST_BYTES + 1, b"\0")).message


@pytest.mark.parametrize(
    ("size", "format", "options"),
    [((4001, 4000), "PNG", {}), ((4001, 4000), "JPEG", {"progressive": True}), ((8000, 6501), "JPEG", {})],
)
def test_too_many_pixels_are_refused_before_any_is_decoded(monkeypatch, size, format, options):
    file = BytesIO()
    Image.new("1", size).save(file, format, **options)
    monkeypatch.delattr(ImageFile.ImageFile, "load")
    assert refusal(file.getvalue()).code == "too_many_pixels"


def test_a_48_megapixel_photo_is_taken():
    file = BytesIO()
    Image.new("L", (8064, 6048)).save(file, "JPEG")
    assert Image.open(BytesIO(reencode(file.getvalue()))).size == (512, 384)


@pytest.mark.parametrize("upload", [b"<svg/>", picture(format="TIFF"), picture((200, 200))[:90]], ids=len)
def test_anything_else_is_not_a_picture(upload):
    assert refusal(upload).code == "not_a_picture"


@pytest.mark.filterwarnings("ignore")  # Pillow warns of damaged metadata, and carries on.
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_damaged_file_is_refused_or_reencoded_and_never_a_fault(format):
    dice, exif, outcomes = random.Random(6), Image.Exif(), set()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist], exif[ExifTags.Base.XResolution] = 6, "a", 72
    for _ in range(100):
        damaged = bytearray(picture(format=format, exif=exif))
        damaged[dice.randrange(min(160, len(damaged)))] = dice.randrange(16)
        try:
            outcomes.add(reencode(bytes(damaged))[8:12])
        except InputError:
            outcomes.add("refused")
    assert outcomes == {b"WEBP", "refused"}


def test_a_sixteen_bit_grey_scan_keeps_its_shade():
    file = BytesIO()
    Image.new("I;16", (8, 8), 0x8000).save(file, "PNG")
    shade = Image.open(BytesIO(reencode(file.getvalue()))).convert("L").getpixel((4, 4))
    assert shade == pytest.approx(128, abs=2)
