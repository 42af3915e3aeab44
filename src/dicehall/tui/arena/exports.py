"""Taking a roll out of the arena, as a picture in the current folder."""

import io
from itertools import count
from pathlib import Path

from dicehall.sitting.outcomes import Rolled


def save_gif(rolled: Rolled) -> str:
    """Blocks for some seconds, and returns what to tell the player. No file is overwritten."""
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
