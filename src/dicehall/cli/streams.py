"""The standard streams, made alike on every system."""

from __future__ import annotations

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # Python leaves a stream as None when its descriptor was closed.
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper) and _has_code_page(stream):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label must not be fatal to a terminal that cannot encode it.
        sys.stdout.reconfigure(errors="replace")


def _has_code_page(stream: io.TextIOWrapper) -> bool:
    """Windows gives a pipe or a file the local code page, which has few characters."""
    is_chosen = "PYTHONIOENCODING" in os.environ
    return sys.platform == "win32" and stream.encoding.startswith("cp") and not is_chosen


def is_terminal(stream: TextIO) -> bool:
    """To Windows, `isatty` holds for any device, and NUL is one."""
    if sys.platform == "win32" and stream.isatty():
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()


def discard(stream: TextIO) -> None:
    """Python flushes its streams once more as it exits, and would report the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
