"""What can be shown, and the forms that take more than its own `lines` and `grids`."""

from base64 import b64encode
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from dicehall.charts.grids import html_tables
from dicehall.charts.joint import JointTable
from dicehall.charts.notebook import html_cell, html_chart, html_lines
from dicehall.charts.rolls import RollCharts
from dicehall.charts.table import Tabulation
from dicehall.dice import DiceError

Showable: TypeAlias = RollCharts | Tabulation | JointTable

_NOTEBOOK_SIZE = 100, 36


def check_picture(path: Path, asked: str) -> None:
    """Refuses before any odds are worked out. `asked` is the flag or the method."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise DiceError(f"{path}: {asked} writes .png or .svg files")
    if not path.parent.is_dir():
        raise DiceError(f"{path}: there is no folder {path.parent}")
    if find_spec("matplotlib") is None:
        raise DiceError(
            f"{asked} needs matplotlib: install dicehall with its extra, "
            "as in pipx install '.[plot]'"
        )


def save_picture(shown: Showable, path: Path) -> str:
    """Gives a warning, if there is one."""
    if isinstance(shown, RollCharts) and not shown.distinct:
        return f"{path} was not written: there are no results to draw"
    image, missing = _picture(shown, path.suffix[1:].lower())
    path.write_bytes(image)
    if not missing:
        return ""
    some = " ".join(missing[:8]) + " and others" * (len(missing) > 8)
    return f"{path} has boxes for {some}, which its font lacks; a .svg uses the viewer's fonts"


def html(shown: Showable) -> str:
    """For a notebook: the plot where matplotlib is installed, and else the terminal's chart."""
    if isinstance(shown, RollCharts) and shown.is_separate and shown.view == "exactly":
        return "".join(html_cell(html_chart(fields)) for fields in shown.distinct)
    tables = html_tables(shown.grids())
    if isinstance(shown, RollCharts) and not shown.distinct:
        return html_cell(tables)
    if find_spec("matplotlib") is not None:
        image = b64encode(_picture(shown, "svg")[0]).decode()
        chart = f'<img alt="a chart of the odds" src="data:image/svg+xml;base64,{image}">'
    elif isinstance(shown, RollCharts):
        chart = html_lines(shown.lines(*_NOTEBOOK_SIZE))
    else:
        return html_cell(tables)
    return html_cell(f"{chart}<details><summary>figures</summary>{tables}</details>")


def _picture(shown: Showable, image_format: str) -> tuple[bytes, str]:
    from dicehall.charts.figures import picture
    from dicehall.charts.plot import draw_rolls
    from dicehall.charts.table_plot import draw_joint, draw_table

    if isinstance(shown, RollCharts):
        return picture(lambda figure: draw_rolls(figure, shown), image_format)
    if isinstance(shown, Tabulation):
        return picture(lambda figure: draw_table(figure, shown), image_format)
    return picture(lambda figure: draw_joint(figure, shown), image_format)
