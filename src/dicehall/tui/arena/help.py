"""The help pane."""

from collections.abc import Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.widgets import Static

from dicehall.dice.core.functions import function_help
from dicehall.sitting.completion import COMMANDS, Symbol
from dicehall.tui import palette
from dicehall.tui.arena.panes import Pane

# Each row has examples, two spaces apart, and their meaning. The first two sections fill one
# screen of 80x24.
SECTIONS = {
    "Dice": {
        "3d6+2  d%  4dF  2d6[fire]  d20 # why": "Sums; Fate dice; a label; a comment",
        "d20+5 vs 15  d% <= 40": "Stakes: meet or beat; roll under",
        "2d20kh1  4d6dl1  3d6!  4d6r1": "Keep; drop; explode; reroll",
        "d20+7 vs 15; 2d6+4  6x 4d6dl1": "Several rolls at once",
    },
    "Rules": {
        "let x = d6; x + x": "Roll once, and name the result",
        "def stab(plus=2) = d4 + plus": "Entered alone, it is saved as yours",
        "if d20 >= 12 then 2d6 else 0": "Also == != < > in, and, or, not",
        'lookup(d6, ..3: "miss", 4..: "hit")': "A table; words are in quotes",
        "count(8d6 >= 5)  highest(4d6, 2)": "A term is a pool of dice, for the",
        "matched(7d10)  repeat(3, 2d6)": "functions that are listed below",
        "let p = 6d6; hits: count(p>4), sum: p": "Fields: several answers from a roll",
        'd{"heads","tails"}  "{2d4} goblins"': "Word faces; a roll inside words",
        "dnd_attack(7, 15, 2d6, 4)  pbta(1)": "Games are built in: F6 lists them",
    },
    "More rules": {
        "let p = 3d6; given p > 9; highest(p)": "Throw again until a condition holds",
        "let x = d6; best(x, d6)": "Take the option with the best mean",
        "draw(5, deck(d{1..13:4}))": "Cards, none twice",
    },
    "More dice": {
        "(d4)d6  2*(d6+1)  max(d6,d8)": "Also / min() abs() mod()",
        "d6!!  d6!p  d10!>8  d6!o": "Compound; penetrate; on 8 up; once",
        "d20ro1  2d6min3  2d6max5  3d6u": "Reroll once; bounds; no repeats",
        "6d10cs>=6f1  {d8,d6,d10}kh2": "Successes less failures; mixed pool",
        "d{0,0,1,2}  3*D6  (4*D6).kh(3)": "Listed faces; the library's syntax",
    },
}
_AT_THE_TABLE = {
    "d20+5 adv  d20 dis  2d6 crit": "Advantage; disadvantage; twice the dice",
    "mira.athletics  goblin.hp": "A name from the sheet of that name",
    "last + d4  last.damage + 2d8": "More dice for the roll on the felt",
    "gold = 48  slots1 -= 1": "Counters, which also read as names",
    "bob, goblin1..4 -= last": "Take the last roll off hit points",
}
_KEYS = {
    "Enter": "Roll; when shaking, catch the meter and throw",
    "Tab": "Complete a name; or change mode: shake, roll, insta",
    "← → Home End": "Move in the expression; Ctrl-U erases to its start",
    "↑ ↓": "Earlier expressions; move in an open pane",
    "?  F1": "This help",
    "Ctrl-H  F2": "History; choose a roll to replay it, or find one with Ctrl-F",
    "Ctrl-S  F3": "Odds and statistics",
    "Ctrl-Q  F4": "Mute or unmute",
    "F5": "Visit the casino",
    "Ctrl-R  F6": "Your rolls, and the built-in games and functions",
    "Ctrl-P  F7": "Pick dice to throw again; or click them",
    "F8": "Read rolls as Roll20, Foundry or Avrae does",
    "Ctrl-Y  F9": "Copy the roll as Markdown",
    "Ctrl-G  F10": "Save the throw as a GIF, in the current folder",
    "PgUp PgDn": "Scroll the counters",
    "Esc  Ctrl-C": "Quit; Esc first closes a pane or ends a shake",
}


class HelpPane(Pane):
    def __init__(self, commands: Sequence[Symbol]) -> None:
        self._page, self._commands = Static(), commands
        super().__init__("help", self._page)

    def fill(self) -> None:
        self._page.update(self.page(self._commands))

    @staticmethod
    def page(commands: Sequence[Symbol] = COMMANDS) -> Group:
        parts = [_section(title, rows, 37) for title, rows in SECTIONS.items()]
        # The key bar has room for only a few keys, so the rest come soon after the first screen.
        usages = _AT_THE_TABLE | {each.usage: each.help for each in commands}
        parts[2:2] = [_section("Keys", _KEYS, 13), _section("At the table", usages, 29)]
        functions = {each.usage: each.text for each in function_help().values()}
        parts.append(_section("Functions", functions, 37))
        return Group(*[each for part in parts for each in (Text(), part)][1:])


def _section(title: str, rows: dict[str, str], width: int) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(style=palette.GOLD, width=width)
    table.add_column(style=palette.IVORY)
    for example, meaning in rows.items():
        table.add_row(Text(example), Text(meaning))
    return Group(Text(title, f"bold {palette.MUTED}"), table)
