"""How odds show themselves: printed, in a notebook, as a picture file and as Markdown."""

from __future__ import annotations

import os
import warnings
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

from dicehall.dice import DiceError

if TYPE_CHECKING:
    from dicehall.charts.curves import Style, View
    from dicehall.charts.showing import Showable

_WINDOW = 80, 24


class Shown:
    def _showable(self) -> Showable:
        raise NotImplementedError

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the chart into a .png or .svg file. It needs matplotlib."""
        from dicehall.charts.showing import check_picture, save_picture

        if not isinstance(path, str | os.PathLike):
            raise DiceError(f"plot takes a path, not {type(path).__name__}")
        check_picture(Path(path), "plot")
        if warning := save_picture(self._showable(), Path(path)):
            warnings.warn(warning, stacklevel=2)

    def markdown(self) -> str:
        """The figures as a table to paste."""
        from dicehall.charts.grids import markdown

        return markdown(self._showable().grids())

    def __str__(self) -> str:
        from dicehall.charts.lines import plain

        return plain(self._showable().lines(*_WINDOW)) or repr(self)

    def _repr_html_(self) -> str | None:
        from dicehall.charts.showing import html

        return html(self._showable()) or None


class Viewable(Shown):
    _view: View | None = None
    _style: Style | None = None

    def view(self, view: View = "exactly", *, style: Style | None = None) -> Self:
        """The same odds, shown as "exactly", "at-least", "at-most" or "summary".

        `style` is "bars" or "lines".
        """
        from dicehall.charts.curves import Style, View, spelled_out

        changed = copy(self)
        changed._view = spelled_out(view, get_args(View), "view")
        changed._style = None if style is None else spelled_out(style, get_args(Style), "style")
        return changed
