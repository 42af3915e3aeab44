"""Opening the doors: the first page, and anything that must be said before it."""

from functools import partial

from dicehall.casino.games.game import Attraction
from dicehall.casino.games.money import counted_chips
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.player import dice_arena
from dicehall.casino.screens.floor.link import FloorHost
from dicehall.casino.screens.house.lobby import MainMenu, open_daily
from dicehall.casino.screens.kit.dialogs import Confirm, Notice
from dicehall.casino.screens.kit.views import open_table


def welcome(casino: FloorHost, game: Attraction | None = None, *, daily: bool = False) -> None:
    casino.open(MainMenu(casino))
    if daily:
        open_daily(casino)
    if game is not None:
        open_table(casino, game)
    player = casino.player
    for key, stake in player.refunds.items():
        title = ATTRACTIONS[key].title if key in ATTRACTIONS else key
        text = (
            f"Your last round of {title} was cut short, so its stake of {counted_chips(stake)} "
            "is back in your wallet."
        )
        casino.open(Notice(casino, "Stake returned", text))
    if not (player.has_played or player.settings.import_offered):
        _offer_import(casino)


def _offer_import(casino: FloorHost) -> None:
    try:
        path = dice_arena.usual_path()
        old = dice_arena.read_old_save(path)
    except (dice_arena.UnreadableFileError, RuntimeError):
        return

    def take_over() -> None:
        dice_arena.take_over(casino.player, old)
        lines = [f"Imported {old.summary()}."]
        if old.problems:
            lines += ["", f"Lines not used ({len(old.problems)}):", *old.problems]
        casino.open(Notice(casino, "Imported", "\n".join(lines)))

    text = (
        f"There is a Dice Arena save at {path}.\n\n{old.summary()}.\n\n"
        "Import it? That file will not be changed. You can also do it later, with --import."
    )
    decline = partial(casino.player.configure, import_offered=True)
    casino.open(Confirm(casino, "Dice Arena", text, take_over, decline))
