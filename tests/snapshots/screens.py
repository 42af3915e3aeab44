"""Every screen at 80x24, as text: `python -m tests.snapshots.screens NAME...` records them again.

A name may be a pattern, such as 'table/*' or '*blackjack*'. Read the difference before committing.
"""

import os
import re
import sys
import tempfile
import time
from datetime import date
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

from dicehall.casino.daily import days
from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.screens.kit.rules import RulesPage
from tests.casino.screens.driver import Driver
from tests.casino.screens.floor.visit import SCREENS as FLOOR_KEYS
from tests.casino.screens.floor.visit import Visit

FOLDER = Path(__file__).parent

# Keys from sitting down to the first decision or result.
OPENING_KEYS = {
    **dict.fromkeys(ATTRACTIONS, "space"),
    **dict.fromkeys(("blackjack", "baccarat", "video-poker", "three-card-poker"), "b enter"),
    **dict.fromkeys(("war", "hi-lo"), "b enter"),
    "chuck-a-luck": "3 h space",
    "tournament": "1",
    "dice-lab": "2 d 6 enter",
    "ultra": "n enter enter",
    "roulette": "r enter space",
    "big-six": "5 enter",
    "keno": "k enter space",
}
_A_FEW_ROUNDS = "3 2 1 enter space space q q 4 1 space space q q"
HOUSE_KEYS = {
    "main-menu": "",
    **{f"room-{number}": number for number in "1234"},
    "idle-menu": "5",
    "doors": "a",
    "store": "s",
    "exchange": "s b",
    "stats": f"{_A_FEW_ROUNDS} i",
    "history": f"{_A_FEW_ROUNDS} h",
    "biggest-wins": f"{_A_FEW_ROUNDS} h 2",
    "mistakes": "o g q 2 1 space h s s q q 2 3 space 1 2 3 4 5 d q q h 3",
    "ultra-history": "1 8 q q h",
    "coach-holds": "2 3 space !",
    "costs": "2 2 !",
    "more-keys": "3 1 .",
    "ledger": f"{_A_FEW_ROUNDS} c",
    "options": "o",
    "name": "o n",
    "reset": "o r",
    "rules-menu": "r",
    "rules": "r 0",
    "stake": "2 1 b",
    "coach": "2 1 b enter a",
    "coach-dice": "1 2 space r !",
    "achievements": "7",
}
# Hands stood on, and then turns of Pig.
_A_POOR_DAY = "space " + "s space " * 10 + "d space " * 6 + "r r r h " * 12
DAILY_KEYS = {
    "today": "",
    "table": "space space",
    "score": f"{_A_POOR_DAY} q",
    "mistake": f"{_A_POOR_DAY} q space",
}
# What is typed into the arena, and the words that show when it has answered.
ARENA_KEYS = {
    "empty": ("", "insta"),
    "rolled": ("\t\t4d6dl1+2 vs 14\r", "Total"),
    "error": ("\t\td6+%%\r", "^"),
    "help": ("\x1bOP", "kh"),
    "history": ("\t\t3d6\r\x1bOQ", "3d6"),
    "statistics": ("\t\t3d6\r\x1bOR", "3d6"),
}


def table(key):
    driver = Driver(key)
    return f"{driver.text}\n\n{driver.press(OPENING_KEYS[key]).text}"


def rules(key):
    driver = Driver()
    driver.casino.open(RulesPage(driver.casino, ATTRACTIONS[key]))
    return driver.text


def idle(key):
    return Driver(key, idle=True).text


def house(keys):
    return re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "YYYY-MM-DD HH:MM", Driver().press(keys).text)


def daily(keys):
    with patch.object(days, "today", lambda: date(2026, 12, 25)):
        return Driver().press(f"6 {keys}").text


@cache
def _late_in_a_night():
    return Visit(seconds=930)


def small(keys):
    return Visit(keys, size=(50, 16)).text


def floor(screen):
    return _late_in_a_night().show(screen).text


def arena(keys, answer, expected=None):
    """The real program's screen, without the tray's picture, once it is as expected or still."""
    from tests.arena.terminal import Terminal

    with Terminal("--seed", "42", "--mute", "--no-log") as terminal:
        terminal.wait_for("insta")
        terminal.press(keys)
        terminal.wait_for(answer)
        shown, since, patience = None, time.monotonic(), 4 if expected is None else 30
        while (shown is None or shown != expected) and time.monotonic() < since + patience:
            terminal.read()
            if (text := _without_the_tray(terminal.screen.display)) != shown:
                shown, since = text, time.monotonic()
        return shown


def _without_the_tray(rows):
    """Dice land where the physics puts them, which is no part of the layout."""
    picture = re.compile("[▀-▟\U0001fb00-\U0001fb3b]")
    kept = (re.sub(r"\d\d:\d\d", "hh:mm", picture.sub(" ", row)).rstrip() for row in rows)
    return "\n".join("" if re.fullmatch(r"[\d\s]*", row) else row for row in kept)


CASINO_SCREENS = {
    **{f"table/{key}": partial(table, key) for key in ATTRACTIONS},
    **{f"rules/{key}": partial(rules, key) for key in ATTRACTIONS},
    "small/main-menu": partial(small, ""),
    "small/operations": partial(small, "d 2"),
    "house/idle": partial(idle, "slots"),
    **{f"house/{name}": partial(house, keys) for name, keys in HOUSE_KEYS.items()},
    **{f"daily/{name}": partial(daily, keys) for name, keys in DAILY_KEYS.items()},
    **{f"floor/{name.replace(' ', '-')}": partial(floor, name) for name in FLOOR_KEYS},
}
ARENA_SCREENS = {f"arena/{name}": partial(arena, *way) for name, way in ARENA_KEYS.items()}


def recorded(name):
    return (FOLDER / f"{name}.txt").read_text(encoding="utf-8").removesuffix("\n")


def record(patterns):
    screens = CASINO_SCREENS | ARENA_SCREENS
    names = [name for name in screens if any(fnmatch(name, each) for each in patterns)]
    if not names:
        sys.exit(f"Name some of: {' '.join(screens)}")
    for name in names:
        path = FOLDER / f"{name}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"{screens[name]()}\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for variable in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
            os.environ[variable] = home
        record(sys.argv[1:])
