"""Putting a finished draft in a file's place."""

from contextlib import suppress
from pathlib import Path
from time import sleep

_TRIES, _PAUSE = 100, 0.02


def put_in_place(draft: Path, path: Path) -> None:
    """Windows refuses while either is open elsewhere, as in another arena or a virus scanner."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            draft.replace(path)
            return
        sleep(_PAUSE)
    draft.replace(path)
