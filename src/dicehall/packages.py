"""Rolling needs no other package. Whatever does, and lacks one, says which."""

from collections.abc import Iterator
from contextlib import contextmanager

# Each dependency, under the name that it is imported by.
_PACKAGES = {
    "flint": "python-flint",
    "markdown_it": "markdown-it-py",
    "PIL": "pillow",
    **{name: name for name in ("numpy", "platformdirs", "rich", "textual")},
    **{name: name for name in ("aiohttp", "ifaddr", "segno")},
}


def lacking(error: ModuleNotFoundError) -> str:
    """What to tell the user; empty if the module is not one of our dependencies."""
    package = _PACKAGES.get((error.name or "").partition(".")[0])
    advice = "add it, or install dicehall again without --no-deps"
    return f"this needs the package {package}, which is not installed; {advice}" if package else ""


@contextmanager
def naming_what_is_lacking() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(lacking(error) or str(error), name=error.name) from None
