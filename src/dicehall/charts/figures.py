"""What all picture files share: the page, the colours and the fonts."""

import re
import warnings
from collections.abc import Callable
from io import BytesIO
from typing import Any, Literal

from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dicehall.charts.notebook import COLOURS
from dicehall.dice.text import printable

MOST_PANELS = 12
PALETTE = (
    *(COLOURS[role] for role in ("bar", "rival", "third", "hit", "miss", "sixth")),
    *("#555555", "#d670ad"),
)
_MISSING_GLYPH = re.compile(r"Glyph (\d+) ")


def picture(draw: Callable[[Figure], None], image_format: str) -> tuple[bytes, str]:
    """The file, and the characters that it has boxes for. `draw` sets the figure's height."""
    image, missing = _drawn(draw, image_format, {})
    if missing and image_format == "svg":
        # As text in place of outlines, they are left to the viewer's fonts.
        return _drawn(draw, image_format, {"svg.fonttype": "none"})[0], ""
    return image, missing


def _drawn(draw: Callable[[Figure], None], image_format: str, settings: Any) -> tuple[bytes, str]:
    # A dollar sign in a label is not a formula.
    settings = settings | {"text.parse_math": False, "font.size": 10}
    with rc_context(settings), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure, image = Figure(figsize=(9, 5), dpi=130, layout="constrained"), BytesIO()
        draw(figure)
        figure.savefig(image, format=image_format)
    glyphs = filter(None, (_MISSING_GLYPH.match(str(each.message)) for each in caught))
    return image.getvalue(), "".join(dict.fromkeys(chr(int(glyph[1])) for glyph in glyphs))


def colour(index: int, among: int) -> Any:
    """Past the palette, the colours run in order, as a family of curves mostly does."""
    if among <= len(PALETTE):
        return PALETTE[index]
    return colormaps["turbo"](0.04 + 0.92 * index / (among - 1))


def tidy(axes: Axes, grid: Literal["x", "y"] = "y") -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis=grid, alpha=0.25)
    axes.set_axisbelow(True)


def short(text: str, most: int) -> str:
    """Cut in the middle, since the names of a family often differ only at their ends."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most * 2 // 3 - 1]}…{text[-most // 3 :]}"
