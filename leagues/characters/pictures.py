"""Turning an upload into a picture that is safe to keep and show: small, upright, and only its pixels."""

import struct
from io import BytesIO
from threading import Lock

from django.utils.translation import gettext as _
from PIL import ExifTags, Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from engine.text.remarks import IllegalError
from leagues.errors import invalid

MOST_MEBIBYTES = 12
MOST_BYTES = MOST_MEBIBYTES * 2**20
MOST_MEGAPIXELS = 16
MOST_PHOTO_MEGAPIXELS = 52  # A baseline JPEG, as cameras write, is scaled down while it is decoded.
SIDE = 512
MEDIA_TYPE = "image/webp"
FORMATS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp", "GIF": "image/gif"}

_decoding = Lock()  # One at a time, so that a rush of uploads needs no more memory than one.


def too_large_message() -> str:
    return _("A picture may be at most %(limit)d MiB. Choose a smaller file.") % {"limit": MOST_MEBIBYTES}


def reencode(upload: bytes, side: int = SIDE) -> bytes:
    if len(upload) > MOST_BYTES:
        raise invalid("picture_too_large", too_large_message(), "picture")
    try:
        with _decoding, Image.open(BytesIO(upload), formats=list(FORMATS)) as image:
            is_photo = isinstance(image, JpegImageFile) and not image.info.get("progressive")
            if image.width * image.height > (MOST_PHOTO_MEGAPIXELS if is_photo else MOST_MEGAPIXELS) * 10**6:
                raise Image.DecompressionBombError
            image.draft(None, (SIDE, SIDE))
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            # Pillow clips 16-bit grey to white, unless it is scaled first.
            small = (image.point(lambda grey: grey / 256) if image.mode == "I;16" else image).convert("RGBA")
            small.thumbnail((side, side))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except (OSError, SyntaxError, ValueError, struct.error):  # Pillow's ways of saying that a file is broken.
        message = _("This file is not a JPEG, PNG, WebP or GIF picture, or it is damaged.")
        raise invalid("not_a_picture", message, "picture") from None
    # Turning a picture rewrites its metadata, which fails on a damaged tag; so only this one goes back in.
    small.info.clear()
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small, in_place=True)
    encoded = BytesIO()
    small.save(encoded, "WEBP", quality=85)
    return encoded.getvalue()


def _too_many_pixels() -> IllegalError:
    message = _(
        "A picture may have at most %(limit)d megapixels, or %(photo)d for a camera's JPEG. Scale it down."
    )
    limits = {"limit": MOST_MEGAPIXELS, "photo": MOST_PHOTO_MEGAPIXELS}
    return invalid("too_many_pixels", message % limits, "picture")
