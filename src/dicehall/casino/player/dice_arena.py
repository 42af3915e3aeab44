"""Takes over a Dice Arena `save.conf`, which is only ever read."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dicehall.casino.games.money import CHIP, DOLLAR, counted_chips, dollars_text
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.player.items import ITEMS
from dicehall.casino.player.player import (
    GIFTS,
    HOUSE,
    OPENING_CHIPS,
    OPENING_DOLLARS,
    ULTRA,
    ULTRA_SEATS,
    Player,
)
from dicehall.casino.player.settings import NAME_LIMIT, clean_name
from dicehall.dice.decoding import decoded
from dicehall.dice.text import printable

LARGEST_FILE = 1 << 20
LARGEST_NUMBER = 10**12

_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}(,\d{3})+)")
_QUOTED = re.compile(r"""(?:"(.*?)"|'(.*?)'|“(.*?)”|‘(.*?)’)\s*+(?:#.*)?""")
_COMMENT = re.compile(r"(?<!\S)#(?!\d)")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))


class UnreadableFileError(Exception):
    pass


class _Field(NamedTuple):
    # The tally that it fills, if it goes straight into one.
    tally: str | None = None
    unit: int = 1
    least: int = 0
    most: int = LARGEST_NUMBER


def _fields() -> dict[str, _Field]:
    fields = {
        "cfg.colors": _Field(most=1),
        "econ.chips": _Field(unit=CHIP),
        "econ.dollars": _Field(unit=DOLLAR),
        "econ.peak_chips": _Field("wallet/peak", CHIP),
        "econ.bailouts": _Field("wallet/restakes"),
        "house.balance": _Field(unit=CHIP, least=-LARGEST_NUMBER),
        "house.collected": _Field("house/collected", CHIP),
        "house.paid": _Field("house/paid", CHIP),
        "luckbet.jackpot": _Field("luck-bet/jackpot", CHIP),
        **{f"inv.{item.key}": _Field(f"item/{item.key}") for item in ITEMS},
    }
    for old, key in _games().items():
        stats = f"stats/{key}/"
        fields |= {f"{old}.{each}": _Field(stats + each) for each in ("wins", "losses", "pushes")}
        fields[f"{old}.best_win"] = _Field(stats + "best_win", CHIP)
        # Ultra's pots never came from the wallet, so they have a line of their own.
        house = None if old == "ultra" else stats + "house"
        fields[f"{old}.house_pl"] = _Field(house, CHIP, -LARGEST_NUMBER)
        if old in ("pig", "yahtzee"):
            fields[f"{old}.games"] = _Field(stats + "rounds")
            fields[f"{old}.best"] = _Field(stats + "best_score")
    return fields


def _games() -> dict[str, str]:
    """Our keys by Dice Arena's. Of two tables that shared one, the first gets the stats."""
    tables = reversed(ATTRACTIONS.values())
    return {game.dice_arena_key: game.key for game in tables if game.dice_arena_key}


@dataclass
class OldSave:
    name: str | None = None
    # By Dice Arena's key, in our units.
    numbers: dict[str, int] = field(default_factory=dict)
    # One for each line that could not be used, saying why.
    problems: list[str] = field(default_factory=list)

    @property
    def chips(self) -> int:
        return self.numbers.get("econ.chips", OPENING_CHIPS)

    @property
    def dollars(self) -> int:
        return self.numbers.get("econ.dollars", OPENING_DOLLARS)

    def summary(self) -> str:
        stems = {key.partition(".")[0] for key in self.numbers if key != "luckbet.jackpot"}
        games = len(stems & _games().keys())
        items = [
            item.name + ("" if item.permanent else f" ×{count}")
            for item in ITEMS
            if (count := self.numbers.get(f"inv.{item.key}"))
        ]
        parts = [counted_chips(self.chips), dollars_text(self.dollars), *items]
        parts.append(f"stats for {games} game{'' if games == 1 else 's'}")
        return (f"{self.name}: " if self.name else "") + ", ".join(parts)


def usual_path() -> Path:
    home = os.environ.get("XDG_DATA_HOME") or Path("~/.local/share").expanduser()
    return Path(home) / "dice_arena" / "save.conf"


def read_old_save(path: Path) -> OldSave:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UnreadableFileError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_FILE:
        raise UnreadableFileError(f"{path} is over 1 MB, so it is not a Dice Arena save.")
    old = parse(decoded(data))
    if not (old.name or old.numbers):
        first = f" The first trouble is {old.problems[0]}." if old.problems else ""
        raise UnreadableFileError(f"{path} has no Dice Arena line that can be used.{first}")
    return old


def parse(text: str) -> OldSave:
    old, fields = OldSave(), _fields()
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text.translate(_INVISIBLE)), 1):
        line = raw.strip()
        if not line or line.startswith("#"):
            continue
        key, equals, value = (part.strip() for part in line.partition("="))
        problem = _take(old, fields, key.lower(), value) if equals else "not key=value"
        if problem:
            shown = printable(line if len(line) <= 40 else line[:39] + "…")
            old.problems.append(f"line {number} ({shown}): {problem}")
    return old


def _take(old: OldSave, fields: dict[str, _Field], key: str, value: str) -> str | None:
    """Use one line, or say why not."""
    value = _bare(value)
    if key == "player.name":
        old.name = clean_name(value) or old.name
        if len(" ".join(value.split())) > NAME_LIMIT:
            return f"shortened to {NAME_LIMIT} characters"
        return None if value else "the name is empty"
    if key not in fields:
        return "unknown key"
    _, unit, least, most = fields[key]
    digits = value.partition("#")[0].strip().strip("\"'").replace("−", "-")
    if not _NUMBER.fullmatch(digits):
        return "not a whole number"
    if len(digits) > 40 or not least <= (whole := int(digits.replace(",", ""))) <= most:
        return f"not between {least:,} and {most:,}"
    old.numbers[key] = whole * unit
    return None


def _bare(value: str) -> str:
    """Without the quotes round it or the comment after it. "Ada#1" and "O'Neil" stay whole."""
    if quoted := _QUOTED.fullmatch(value):
        return next(text for text in quoted.groups() if text is not None).strip()
    return _COMMENT.split(value, maxsplit=1)[0].strip()


def take_over(player: Player, old: OldSave) -> None:
    """Replace the wallet, items, ledger and stats, so that doing it twice changes nothing."""
    books, fields, numbers = player.books, _fields(), old.numbers
    with books.saving():
        player.reset(old.chips, old.dollars)
        for key, value in numbers.items():
            if tally := fields[key].tally:
                books.set_tally(tally, value)
        books.raise_to("wallet/peak", old.chips)
        for key in _games().values():
            stats = player.stats(key)
            if counted := stats.wins + stats.losses + stats.pushes:
                books.raise_to(f"stats/{key}/rounds", counted)
        implied = numbers.get("house.collected", 0) - numbers.get("house.paid", 0)
        openings = (
            (GIFTS, HOUSE, numbers.get("house.balance", implied)),
            (ULTRA_SEATS, ULTRA, numbers.get("ultra.house_pl", 0)),
        )
        for source, target, balance in openings:
            books.move(*((source, target) if balance >= 0 else (target, source)), abs(balance))
        player.configure(
            name=old.name or player.settings.name,
            colour=bool(numbers.get("cfg.colors", player.settings.colour)),
            import_offered=True,
        )
