"""The images of a record, as files that pdflatex is sure to read."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from PIL import Image

from kb.model.digests import digest_bytes
from kb.store.folders import real

_MAX_PIXELS = 2400
_PAGE = 600
"""The width of the text, in pixels of a screen."""


class Picture(NamedTuple):
    name: str
    content: bytes
    width: float
    """As a share of the line, so that it also fits the page's height."""


def picture(site: Path, url: str) -> Picture | None:
    """None for what is outside `site`, damaged, or no bitmap."""
    try:
        file = real(site / unquote(url))
        if not (file.is_relative_to(real(site)) and file.is_file()):
            return None
        # Pillow would run Ghostscript for some other formats.
        formats = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=formats) as opened:
            image = opened.convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    image.thumbnail((_MAX_PIXELS, _MAX_PIXELS))
    image.save(png := BytesIO(), "PNG")
    width = min(1, image.width / _PAGE, image.width / image.height)
    return Picture(f"kb-images/{digest_bytes(png.getvalue())[:12]}.png", png.getvalue(), width)
