"""A progress bar on standard error, for someone who is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dicehall.cli.streams import is_terminal


@contextmanager
def progress_bar(label: str, shown: bool = True) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share of the work done. The bar is wiped at the end."""
    if not (shown and is_terminal(sys.stderr)):
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn

    from dicehall.tui import palette

    with Progress(
        label,
        BarColumn(style=palette.LINE, complete_style=palette.GOLD, finished_style=palette.GOLD),
        TaskProgressColumn("{task.percentage:>3.0f}%"),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
