"""Where the command line's names come from: `--set`, each `--sheet`, and the user's own file."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dicehall.dice.syntax.sheets import Scope, Sheet


def add_name_flags(parser: argparse.ArgumentParser) -> None:
    add, about = parser.add_argument, "give a name a value, such as dex=3"
    add("--set", action="append", default=[], type=setting, metavar="NAME=VALUE", help=about)
    about = "take names from a .dice file, a file of tables or a folder"
    add("--sheet", action="append", default=[], metavar="FILE", help=about)
    add_campaign_flag(parser)


def add_campaign_flag(parser: argparse.ArgumentParser) -> None:
    about = "use this game's own log, counters and sheets"
    parser.add_argument("--campaign", default="", metavar="NAME", help=about)


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.replace("＝", "=", 1).partition("=")
    if not (name.strip() and equals and value.strip()):
        raise argparse.ArgumentTypeError(
            f"needs a name and a value, as in dex=3, not {text[:30]!r}"
        )
    return name.strip(), value.strip()


def scope_from(options: argparse.Namespace) -> Callable[[], Scope]:
    """Plain notation never calls the result, and no file is opened until a name is looked for."""

    @cache
    def scope() -> Scope:
        from dicehall.dice.syntax.sheets import FileSheet, Scope, ValueSheet, file_sheets

        counters: tuple[Sheet, ...] = ()
        paths = options.sheet
        if options.campaign.strip():
            from dicehall.cli.campaign import remembered

            counters, paths = remembered(options)
        sheets = file_sheets(paths)
        own = FileSheet(own_rules_path(), is_optional=True)
        return Scope((*counters, ValueSheet(tuple(options.set), "--set"), *sheets, own))

    return scope


def own_rules_path() -> str:
    """In the folder that platformdirs would name; rolling has to work without that package."""
    if sys.platform == "win32":
        folder = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.config"
        folder = os.environ.get("XDG_CONFIG_HOME", "").strip() or usual
    return os.path.join(os.path.expanduser(folder), "dicehall", "rules.dice")  # noqa: PTH111, PTH118
