"""`dicehall odds --browser`: serve the odds page on loopback, and open it."""

import asyncio
import re
import secrets
import signal
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress

from dicehall.cli.arguments import USAGE_ERROR
from dicehall.cli.messages import complain
from dicehall.cli.sheets import scope_from
from dicehall.dice import DiceError, parse_text
from dicehall.dice.syntax.sheets import Scope
from dicehall.dice.syntax.words import folded
from dicehall.web.links import Link, TableError
from dicehall.web.odds_page.messages import MOST_CHARACTERS
from dicehall.web.odds_page.service import PATH, Admission, OddsPage
from dicehall.web.protocol import USUAL_PORT, Refusal
from dicehall.web.site import PAGE, Site

_PORT = USUAL_PORT + 1
"""The same each time if it is free, so that a bookmark finds the page."""
_SHARED_FILES = ("base.css", "dom.js", "connection.js", "protocol.js", "icon.svg")
_INTEGER = r"\s*([-+]?[0-9]{1,9})\s*"


def browse(texts: list[str], options: Namespace) -> int:
    start = _start(texts, options)
    if len(start.get("text", "")) > MOST_CHARACTERS:
        raise DiceError(
            f"this is too long for the page: the limit is {MOST_CHARACTERS:,} characters"
        )
    # A whole number becomes a slider, which gives the name its value.
    fixed = [each for each in options.set if not re.fullmatch(_INTEGER, each[1])]
    scope = scope_from(Namespace(**vars(options) | {"set": fixed}))()
    scope.names()  # A sheet that cannot be read is reported here.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(options.port, scope, start, options.seconds))
    except TableError as error:
        complain(str(error))
        return USAGE_ERROR
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def _start(texts: list[str], options: Namespace) -> dict[str, str]:
    """The fields of the page's address. They go over the socket, since a link must stay short."""
    start = {"view": options.view or "", "as": options.style or ""}
    if options.anydice is not None:
        from dicehall.cli.anydice import read_program

        start |= {"language": "anydice", "text": read_program(options.anydice).text}
    if options.dialect != "dicehall":
        texts = [str(parse_text(t, scope_from(options), dialect=options.dialect)) for t in texts]
    if texts:
        start["text"] = "\n".join(" ".join(text.splitlines()).strip() for text in texts)
    spelt = folded if options.anydice is None else str.upper
    for name, value in options.set:
        if re.fullmatch(_INTEGER, value):
            start[f"@{spelt(name.removeprefix('@'))}"] = str(int(value))
    for flag in options.vary:
        found = re.fullmatch(rf"\s*@?(\w+)\s*={_INTEGER}\.\.{_INTEGER}", flag)
        if not found or "all" in start:
            raise DiceError("--browser takes one --vary, over a range such as n=1..8")
        name = spelt(found[1])
        low, high = sorted(map(int, found.group(2, 3)))
        start |= {f"@{name}": f"{low}_{low}_{high}", "all": name}
    return {name: value for name, value in start.items() if value}


async def _serve(port: int | None, scope: Scope, start: dict[str, str], seconds: float) -> None:
    secret = secrets.token_urlsafe(18)

    def admit(given: str, _: str) -> Admission:
        if not secrets.compare_digest(given.encode(), secret.encode()):
            raise Refusal("link", "this link is out of date: open the one that dicehall printed")
        return Admission(scope, secret)

    site = Site()
    page = OddsPage(site, admit, start, seconds)
    site.add_folder("", PAGE, only=_SHARED_FILES)
    await (site.start(_PORT, or_any=True) if port is None else site.start(port))
    try:
        link = str(Link(site.addresses()[0] + PATH, secret))
        print(f"The odds page is at {link}\nPress Ctrl+C to stop it.", flush=True)
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        await asyncio.Event().wait()
    finally:
        page.close()
        await site.stop()
