"""Random keys, clicks and resizes: `python -m tests.endurance.monkey 100000 [SEED]`.

Nine tenths go straight to the casino's pages. The rest go to the real program on a
pseudo-terminal, which takes in the arena.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from dicehall.casino.games.registry import ATTRACTIONS
from dicehall.casino.screens.kit.views import open_table
from tests.arena.terminal import Terminal
from tests.casino.floor.nights import assert_sound
from tests.casino.screens.driver import Driver, mash

SIZES = [(80, 24), (80, 24), (97, 31), (120, 40), (160, 50), (81, 60), (220, 24), (40, 12)]
SIZES += [(50, 16), (70, 40)]
_VISIT = 120
_ESCAPES = [*(f"[{c}" for c in "ABCDHFZ"), "OP", "OQ", "OR", "[3~", "[5~", "[6~", "[<0;9;9M"]
# F6 to F8, and clicks on the felt.
_ESCAPES += ["[17~", "[18~", "[18~", "[19~", *(f"[<0;{x};9M\x1b[<0;{x};9m" for x in (25, 40, 55))]
_KEYS = [
    *"0123456789dddkhlr!+-*()[]#<> ?abcq龍\r\r\r\t\x7f\x08\x13\x15",
    *(f"\x1b{e}" for e in _ESCAPES),
]
_PHRASES = ["\x05\x15" + text for text in ("3d6", "d20 vs 9", "8d4!kh3", "d%+4dF", "3*D6", "70d2")]
_RULES = ("vampire(9,2,3)", "genesys(2,1,2)", "dnd_attack(9,5,2d6)", "9x 2d6", '2d{"火","a b"}')
_PHRASES += [f"\x05\x15{text}\r" for text in _RULES]
_TABLE = ("/init a, 4x 龍", "/next", "/undo", "/drop a", "/end", "a, 龍1..3 -= last", "last + d4")
_PHRASES += [f"\x05\x15{text}\r" for text in _TABLE] + ["\x06", "\x19", "/"]


def through_the_pages(steps, folder, rng):
    """Returns how many steps ended on each kind of page."""
    driver, seen = Driver(seed=rng.random(), path=folder / "save"), Counter()
    casino, menu = driver.casino, driver.page
    driver.press("a 2 q")
    # From here on pages animate, but the floor has no thread and moves only below.
    casino.animated = True
    starts = [*ATTRACTIONS.values(), *"aaaaaadddd555sihcor"]
    for visit in range(steps // _VISIT):
        start = starts[visit % len(starts)]
        while driver.page is not menu:
            driver.page.close()
        driver.size = SIZES[0]
        driver.frame()
        driver.press(start) if isinstance(start, str) else open_table(casino, start)
        for _ in mash(driver, rng, _VISIT, SIZES, stay=menu):
            seen[type(driver.page).__name__] += 1
            if casino.floor.live is not None:
                casino.floor.live.let_pass(2)
        assert casino.failure is None
        driver.assert_mirrored()
        if (live := casino.floor.live) is not None:
            assert live.trouble == (None, None)
            assert_sound(live.snapshot())
    casino.close()
    return seen


def through_a_terminal(steps, folder, rng, kitty=False):
    env = {"XDG_DATA_HOME": str(folder)}
    while steps > 0:
        with Terminal("--mute", env=env, kitty=kitty, drawn=False) as terminal:
            terminal.wait_for(lambda: b"insta" in terminal.output)
            for _ in range(min(steps, 500)):
                steps, chance = steps - 1, rng.random()
                if chance < 0.02:
                    terminal.resize(*rng.choice(SIZES))
                elif chance < 0.025:
                    terminal.press("\x1b[15~")
                else:
                    terminal.press(rng.choice(_PHRASES if chance < 0.1 else _KEYS))
                if terminal.read(0.01) is None:
                    break
            else:
                terminal.press("\x03")
            # Between the arena and the casino, Ctrl-C is a signal.
            assert terminal.finish() in (0, 130), terminal.output[-6000:].decode(errors="replace")
            assert b"Traceback" not in terminal.output
        kitty = not kitty


if __name__ == "__main__":
    total, chooser = int(sys.argv[1]), Random(sys.argv[2] if sys.argv[2:] else None)
    with tempfile.TemporaryDirectory() as scratch:
        pages = through_the_pages(total * 9 // 10, Path(scratch), chooser)
        print(f"{pages.total():,} steps on {len(pages)} kinds of page:", *sorted(pages), flush=True)
        through_a_terminal(total - pages.total(), Path(scratch), chooser)
        print(f"{total - pages.total():,} more through a terminal")
