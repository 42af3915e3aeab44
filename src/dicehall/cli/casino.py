"""`dicehall casino`."""

import argparse
import os
import sys
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dicehall.casino.games.game import Attraction
from dicehall.casino.games.money import counted_chips, dollars_text
from dicehall.casino.games.registry import ATTRACTIONS, UnknownGameError, find
from dicehall.casino.player.items import GOLD
from dicehall.casino.player.player import Player
from dicehall.casino.player.read_only import saved_settings, saved_style
from dicehall.casino.save import SaveFile, save_path
from dicehall.cli.arguments import Parser
from dicehall.cli.messages import complain, is_closed_pipe
from dicehall.cli.sheets import scope_from
from dicehall.cli.streams import is_terminal
from dicehall.cli.windows_console import saving_on_close
from dicehall.dice.seeds import Seed, chosen_seed
from dicehall.storage.errors import SaveError

if TYPE_CHECKING:
    from textual.message import Message

    from dicehall.casino.screens.casino import Casino
    from dicehall.dice.syntax.sheets import Scope
    from dicehall.tui.arena.state import ArenaState
    from dicehall.tui.canvas.probe import Graphics


DAILY = "daily"


def build_parser() -> Parser:
    parser = Parser(
        "dicehall casino",
        "Play at the casino, for fictional money. Keys can be piped in too.",
        textwrap.fill(f"games: {', '.join(ATTRACTIONS)}", 79, break_on_hyphens=False)
        + f"\n{DAILY}: the daily challenge, with the same cards and dice for everyone",
        "%(prog)s [GAME | daily] [--seed SEED] [--mute] [--no-log] [--idle | --import FILE]",
    )
    parser.add_argument("--seed", help="repeat a whole sitting (default: DICE_SEED)")
    parser.add_argument("--mute", action="store_true", help="no sound for this sitting")
    parser.add_argument("--no-log", action="store_true", help="keep the arena rolls out of the log")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--idle", action="store_true", help="watch GAME, or every floor game in turn")
    mode.add_argument(
        "--import", dest="old_save", metavar="FILE", help="take over a Dice Arena save.conf"
    )
    return parser


def main(argv: list[str]) -> int:
    parser = build_parser()
    options, words = parser.parse_with_words(argv)
    if words and options.old_save is not None:
        parser.error("--import takes no game")
    options.daily = " ".join(words).casefold() in (DAILY, f"{DAILY} challenge")
    if options.daily and options.idle:
        parser.error("the daily challenge has no idle screen")
    try:
        game = find(" ".join(words), DAILY) if words and not options.daily else None
    except UnknownGameError as error:
        parser.error(str(error))
    try:
        if options.old_save is not None:
            return _import(Path(options.old_save))
        # An idle screen needs no save, so it can run beside another copy.
        with SaveFile(None if options.idle else save_path()) as save:
            return _sit(Player(save), game, options)
    except SaveError as error:
        return _fail(error)


def visit(
    arena: "ArenaState",
    typed_ahead: Sequence["Message"],
    *,
    seed: Seed | None,
    mute: bool,
    graphics: "Graphics",
) -> int:
    """Come in from the arena. Raises SaveError if the save cannot be opened."""
    from dicehall.casino.screens.casino import Casino
    from dicehall.casino.screens.house.welcome import welcome

    with SaveFile(save_path()) as save:
        casino = Casino(Player(save), seed, muted=mute, scope=lambda: arena.seat.rulebook.scope)
        welcome(casino)
        return _run(
            casino,
            partial(_run_window, graphics=graphics, arena=lambda _: arena, typed_ahead=typed_ahead),
        )


def _fail(cause: object) -> int:
    complain(str(cause))
    return 1


def _sit(player: Player, game: Attraction | None, options: argparse.Namespace) -> int:
    from dicehall.casino.screens.casino import Casino
    from dicehall.casino.screens.house.welcome import welcome
    from dicehall.casino.screens.kit.idle import open_idle

    in_terminal = is_terminal(sys.stdin) and os.environ.get("TERM") != "dumb"
    casino = Casino(
        player,
        chosen_seed(options.seed),
        muted=options.mute,
        animated=in_terminal,
        scope=_own_names,
    )
    if options.idle:
        player.books.configure(saved_settings())
        player.books.set_tally(f"item/{GOLD.key}", saved_style().dice == GOLD.key)
        casino.shows_wallet = False
        open_idle(casino, game)
    else:
        welcome(casino, game, daily=options.daily)
    window = partial(_run_window, arena=partial(_new_arena, logged=not options.no_log))
    return _run(casino, window if in_terminal else _run_piped)


def _new_arena(seed: int, *, logged: bool) -> "ArenaState":
    from dicehall.dice.parser import DIALECTS
    from dicehall.tui.arena.state import ArenaState

    asked = os.environ.get("DICE_DIALECT", "").strip().lower()
    dialect = asked if asked in DIALECTS else DIALECTS[0]
    return ArenaState(seed, scope=_own_names(), dialect=dialect, logged=logged)


def _own_names() -> "Scope":
    return scope_from(argparse.Namespace(set=[], sheet=[], campaign=""))()


def _run(casino: "Casino", show: Callable[["Casino"], int]) -> int:
    with saving_on_close():
        try:
            status = show(casino)
        finally:
            casino.close()
    if casino.failure:
        return _fail(casino.failure)
    # A signal may have come because a pipe is full, and then nothing more can be written.
    if not status or is_terminal(sys.stdout):
        _say_farewell(casino)
    return status


def _say_farewell(casino: "Casino") -> None:
    from dicehall.casino.screens.house.luck import farewell

    lines = [*farewell(casino.player), *filter(None, [casino.parting_line])]
    # Unbuffered, since the terminal may have hung up, or the reader of a pipe gone.
    if lines and sys.stdout is not None:
        with suppress(OSError):
            os.write(1, "".join(f"{line}\n" for line in lines).encode("ascii", "replace"))


def _run_window(
    casino: "Casino",
    graphics: "Graphics | None" = None,
    *,
    arena: Callable[[int], "ArenaState"],
    typed_ahead: Sequence["Message"] = (),
) -> int:
    from dicehall.casino.screens.window import CasinoApp
    from dicehall.tui.canvas.probe import Graphics

    app = CasinoApp(casino, graphics or Graphics("auto"), arena, typed_ahead=typed_ahead)
    app.run()
    return app.return_code or 0


def _run_piped(casino: "Casino") -> int:
    from dicehall.casino.screens.piped import run_piped

    try:
        return run_piped(casino)
    except OSError as error:
        if is_closed_pipe(error):
            return 0
        return _fail(f"Cannot read keys or print screens: {error.strerror}.")


def _import(path: Path) -> int:
    from dicehall.casino.player import dice_arena

    try:
        old = dice_arena.read_old_save(path)
    except dice_arena.UnreadableFileError as error:
        return _fail(error)
    with SaveFile(save_path()) as save:
        player = Player(save)
        if player.has_played and not _agrees(player):
            return _fail("Nothing was imported. Answer y to replace the wallet.")
        dice_arena.take_over(player, old)
    print(f"Imported {old.summary()}.")
    for problem in old.problems:
        print(f"Not used: {problem}")
    return 0


def _agrees(player: Player) -> bool:
    wallet = f"{counted_chips(player.chips)} and {dollars_text(player.dollars)}"
    try:
        answer = input(
            f"Your wallet has been played, and holds {wallet}. "
            "Replace it, with its items, stats, history and ledger? [y/N] "
        )
    except (EOFError, RuntimeError, UnicodeDecodeError):
        print()
        return False
    return answer.strip().lower() in ("y", "yes")
