"""The encoding that screens are drawn in."""

import os
import sys


def terminal_encoding() -> str:
    """That of standard output, or on Unix of standard error if the output is redirected."""
    stream = sys.__stdout__ if sys.platform == "win32" or os.isatty(1) else sys.__stderr__
    return getattr(stream, "encoding", "utf-8")
