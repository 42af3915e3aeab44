"""What the odds page sends. Only our own page speaks this, so it may change with any release."""

from dataclasses import dataclass

from dicehall.web.protocol import Request

MOST_CHARACTERS = 100_000
MOST_SERIES = 200
MOST_SLIDERS = 8
USUAL_VALUE = 5
"""Of a free name that has no slider yet."""


@dataclass(frozen=True, kw_only=True)
class Hello(Request):
    secrets: tuple[str, ...]
    """The first that is admitted counts."""
    token: str = ""


@dataclass(frozen=True, kw_only=True)
class Question(Request):
    text: str
    language: str = "dicehall"
    values: tuple[tuple[str, int], ...] = ()
    family: tuple[str, int, int] | None = None
    """A free name to draw at every value from the first to the last."""
    overridden: tuple[str, ...] = ()
    """Names from `--set` and `--vary`, which get a slider even if they are defined."""


@dataclass(frozen=True, kw_only=True)
class Ping(Request):
    pass


REQUESTS: dict[str, type[Request]] = {"hello": Hello, "ask": Question, "ping": Ping}
