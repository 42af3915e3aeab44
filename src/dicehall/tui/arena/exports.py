"""Taking a roll out of the arena: to the clipboard, or as a picture in the current folder."""

import asyncio
import io
from itertools import count
from pathlib import Path

from dicehall.sitting.outcomes import Rolled
from dicehall.tui.arena.screen import ArenaScreen


def copy_markdown(screen: ArenaScreen, rolled: Rolled) -> None:
    screen.app.copy_to_clipboard(rolled.roll.markdown())
    screen.readout.tell("Copied as Markdown, if this terminal lets a program set the clipboard.")


def save_gif(screen: ArenaScreen, rolled: Rolled) -> None:
    async def save() -> None:
        told = await asyncio.to_thread(_write_gif, rolled)
        screen.readout.tell(told)

    screen.readout.tell("Making the GIF…")
    screen.run_worker(save())


def _write_gif(rolled: Rolled) -> str:
    """Returns what to tell the player. No file is overwritten."""
    from dicehall.arena.export import write_gif

    picture, stem = io.BytesIO(), f"roll-{rolled.number}"
    write_gif(picture, rolled.roll, rolled.pieces, rolled.motion)
    try:
        names = (f"{stem}{f'-{copy}' * (copy > 1)}.gif" for copy in count(1))
        path = next(path for name in names if not (path := Path.cwd() / name).exists())
        with path.open("xb") as file:
            file.write(picture.getvalue())
    except OSError as error:
        return f"Cannot write {stem}.gif in the current folder: {error.strerror or error}."
    return f"Saved {path}"
