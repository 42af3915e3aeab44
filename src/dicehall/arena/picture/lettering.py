"""Numerals and captions, in the typeface that comes with Pillow."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

_MASTER_SIZE = 128
_WEIGHT = 4


@lru_cache(maxsize=16)
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=32)
def _glyph(character: str) -> Image.Image:
    """One bold character, cropped at the sides, and as tall as a digit."""
    sheet = Image.new("L", (2 * _MASTER_SIZE, 2 * _MASTER_SIZE))
    draw = ImageDraw.Draw(sheet)
    at = (_MASTER_SIZE // 2, _MASTER_SIZE // 4)
    _, top, _, bottom = map(int, draw.textbbox(at, "0", font(_MASTER_SIZE), stroke_width=_WEIGHT))
    if character in "+-":
        # The typeface's own signs are too slight to be a Fate die's whole face.
        x, y, arm, bar = _MASTER_SIZE, (top + bottom) // 2, (bottom - top) * 2 // 5, 9
        draw.rounded_rectangle((x - arm, y - bar, x + arm, y + bar), 4, 255)
        if character == "+":
            draw.rounded_rectangle((x - bar, y - arm, x + bar, y + arm), 4, 255)
    else:
        draw.text(at, character, 255, font(_MASTER_SIZE), stroke_width=_WEIGHT)
    left, _, right, _ = sheet.getbbox() or (0, 0, 1, 1)
    return sheet.crop((left, top, right, bottom))


@lru_cache(maxsize=256)
def numeral(text: str, underlined: bool = False) -> Image.Image:
    """A mask of the text, as tall as a digit. An underline adds a third of that above and below."""
    glyphs = [_glyph(character) for character in text]
    height, gap = _glyph("0").height, 7
    margin = height // 3 if underlined else 0
    width = max(1, sum(glyph.width + gap for glyph in glyphs) - gap)
    mask = Image.new("L", (width, height + 2 * margin))
    x = 0
    for glyph in glyphs:
        mask.paste(glyph, (x, margin * 2 // 3))
        x += glyph.width + gap
    if text == "1":  # Without a foot, a tilted 1 passes for a 7.
        stem = mask.crop((0, height // 2, width, height // 2 + 1)).getbbox() or (0, 0, width, 1)
        mask = mask.crop((-8, 0, stem[0] + stem[2] + 8, height))
        ImageDraw.Draw(mask).rounded_rectangle((6, height - 15, mask.width - 7, height), 3, 255)
    if underlined:
        y = height + margin * 2 // 3 + 9
        ImageDraw.Draw(mask).rounded_rectangle((3, y, width - 4, y + 13), 5, 255)
    return mask


def fitted(text: str, height: float, most_width: float, underlined: bool = False) -> Image.Image:
    """The numeral with digits this many pixels high; narrowed, then shrunk, if too wide."""
    mask = numeral(text, underlined)
    scale = height / _glyph("0").height
    across = min(scale, most_width / mask.width)
    down = min(scale, across * 1.25)
    size = (max(1, round(mask.width * across)), max(1, round(mask.height * down)))
    return mask.resize(size, Image.Resampling.BILINEAR, reducing_gap=2.0)
