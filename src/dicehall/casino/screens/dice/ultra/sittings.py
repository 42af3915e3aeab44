"""Every sitting of Ultra Casino Dice, round by round."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import zip_longest

from dicehall.casino.games.dice.throws import LETTERS
from dicehall.casino.games.dice.ultra import ROUNDS, Ultra, UltraRound, standings
from dicehall.casino.games.money import chips_text
from dicehall.casino.screens.dice.ultra.history import (
    Sitting,
    beginnings,
    departures,
    faces_text,
    log_path,
    outcome_text,
    read_sitting,
)
from dicehall.casino.screens.dice.ultra.seats import STAGE, draw_standings
from dicehall.casino.screens.dice.ultra.show import Show
from dicehall.casino.screens.kit.art.dice import draw_dice
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Grid, fit, spans_width, wrap
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.scene import net_span
from dicehall.casino.screens.kit.sheet import Cell, Line, Sheet, paragraph, table_lines
from dicehall.casino.screens.kit.views import open_table
from dicehall.tui import palette

_WIDEST = 124
_ROUNDS_BOX = ROUNDS + 3
_STANDINGS_BOX = 20
_ROUND_WIDTH = 54
_TO_THE_MINUTE = len("2000-01-01 00:00")


class UltraSittings(Page):
    """The sittings from the newest, over the rounds of the one under the cursor."""

    title = "History"

    def __init__(self, casino: Host) -> None:
        super().__init__(casino)
        self._began = beginnings(self.player.save)
        self._sitting = lru_cache(maxsize=256)(self._read)
        self.cursor = 0

    @property
    def count(self) -> int:
        return len(self._began)

    def keys(self) -> Sequence[Key]:
        count = self.count
        if not count:
            return [Key("u", f"Watch {Ultra.title}", self._watch), self.back_key()]
        chosen = self._sitting(self.cursor)
        looks = [
            Key("enter space", "Every bet", lambda: self.casino.open(Bets(self.casino, chosen))),
            Key("r", "Replay", partial(self._replay, chosen)),
        ]
        return [
            Key("down j", "Sitting", partial(self._move, 1), "↑↓"),
            Key("up k", "", partial(self._move, -1)),
            Key("pagedown", "", partial(self._move, 10)),
            Key("pageup", "", partial(self._move, -10)),
            Key("home", "", partial(self._move, -count)),
            Key("end", "", partial(self._move, count)),
            *(looks if chosen.rounds else ()),
            self.back_key(),
        ]

    def draw(self, grid: Grid) -> None:
        if not self._began:
            _draw_nothing_yet(grid)
            return
        page, chosen = grid.middle(_WIDEST, grid.height), self._sitting(self.cursor)
        room = page.height - _ROUNDS_BOX - 1
        chart = _STANDINGS_BOX if room >= _STANDINGS_BOX + 7 else 0
        listed = min(room - chart, len(self._began) + 3) if chart else room
        self._draw_list(page.part(0, 0, page.width, listed))
        _draw_rounds(page.part(0, listed, page.width, _ROUNDS_BOX), chosen)
        if chart and chosen.rounds:
            box = page.part(0, listed + _ROUNDS_BOX, page.width, room - listed)
            draw_standings(box.box(paper=STAGE), chosen.rounds, 1)
        if path := log_path(self.player.save):
            page.centre(page.height - 1, fit(f"Also in {path}", page.width), palette.MUTED)

    def _draw_list(self, grid: Grid) -> None:
        count = self.count
        inside = grid.box(title=f"{Ultra.title}: {count:,} sitting{'s' * (count > 1)}")
        size = inside.height - 1
        top = min(max(self.cursor - size // 2, 0), max(count - size, 0))
        heading = ("No.", "Began", "Rounds", "Best pot", "House", "Top player")
        _draw_row(inside.part(0, 0, inside.width, 1), heading, palette.GOLD)
        for y, at in enumerate(range(top, min(top + size, count)), 1):
            line = inside.part(0, y, inside.width, 1)
            if at == self.cursor:
                line.fill(palette.LINE)
                line.text(0, 0, "▶", palette.GOLD)
            _draw_row(line, _summary(self._sitting(at)), palette.IVORY)
            line.on_click(partial(self._move, at - self.cursor))

    def _read(self, at: int) -> Sitting:
        number = len(self._began) - at
        return read_sitting(self.player.save, number, self._began[number - 1])

    def _move(self, step: int) -> None:
        self.cursor = min(max(self.cursor + step, 0), len(self._began) - 1)

    def _replay(self, chosen: Sitting) -> None:
        show = Show(self.casino, iter(chosen.rounds))
        show.title = f"{Ultra.title}: replay of sitting {chosen.number}"
        self.casino.open(show)

    def _watch(self) -> None:
        self.casino.close_page(self.casino.pages[-1])
        open_table(self.casino, Ultra())


class Bets(Sheet):
    """One sitting in full."""

    def __init__(self, casino: Host, sitting: Sitting) -> None:
        super().__init__(casino)
        self.sitting = sitting
        self.title = f"History: sitting {sitting.number}, {sitting.began[:_TO_THE_MINUTE]}"

    def lines(self, width: int) -> Sequence[Line]:
        lines: list[Line] = []
        across = max(width // _ROUND_WIDTH, 1)
        blocks = [_round_lines(played, width // across - 3) for played in self.sitting.rounds]
        for at in range(0, len(blocks), across):
            for parts in zip_longest(*blocks[at : at + across], fillvalue=()):
                lines.append([span for part in parts for span in _padded(part, width // across)])
        table: list[Sequence[Cell]] = [("Final standings", "Brought", "Left with", "Net")]
        for each in standings(self.sitting.rounds):
            table.append((each.name, *map(chips_text, each[1:]), net_span(each.net)))
        table.append(("The house", "", "", net_span(self.sitting.to_house)))
        return [*lines, *table_lines(table, width)][:-1]


def _padded(line: Line, width: int) -> Line:
    return [*line, (" " * (width - spans_width(line)), palette.IVORY)]


def _round_lines(played: UltraRound, width: int) -> list[Line]:
    table: list[Sequence[Cell]] = [("Player", "Call", "Stake", "Net", "Stack")]
    for wager in played.wagers:
        call = (str(wager.backing), palette.WIN if wager.won else palette.IVORY)
        net, stack = net_span(wager.won - wager.stake), chips_text(wager.after.stack)
        table.append((wager.player.name, call, chips_text(wager.stake), net, stack))
    news = ". ".join([outcome_text(played), *departures(played)]) + "."
    return [
        [(f"Round {played.number}   ", palette.VIOLET), (faces_text(played), palette.IVORY)],
        *table_lines(table, width)[:-1],
        *paragraph(news, width, palette.MUTED),
    ]


def _summary(sitting: Sitting) -> Sequence[str]:
    rounds = sitting.rounds
    top = [f"{each.name} {chips_text(each.net, signed=True)}" for each in standings(rounds)]
    return (
        str(sitting.number),
        sitting.began[:_TO_THE_MINUTE],
        f"{len(rounds)}/{ROUNDS}",
        chips_text(max((played.pot for played in rounds), default=0)),
        chips_text(sitting.to_house),
        top[0] if top else "unreadable",
    )


def _draw_row(line: Grid, cells: Sequence[str], ink: str) -> None:
    number, began, rounds, pot, house, top = cells
    slack = (line.width - 78) // 6
    line.right(6, 0, number, ink)
    line.text(8 + slack, 0, began, ink)
    for column, (edge, text) in enumerate(((32, rounds), (43, pot), (52, house)), 2):
        line.right(edge + column * slack, 0, text, ink)
    line.text(55 + 5 * slack, 0, fit(top, 22), ink)


def _draw_rounds(grid: Grid, sitting: Sitting) -> None:
    inside = grid.box(title=f"Sitting {sitting.number}")
    inside.text(1, 0, f"Round  {' '.join(LETTERS)}   Result", palette.GOLD)
    for y, played in enumerate(sitting.rounds, 1):
        inside.right(6, y, str(played.number), palette.MUTED)
        called = {wager.backing.die for wager in played.winners}
        for die, face in enumerate(played.faces):
            ink = palette.WIN if die in called else palette.MUTED
            inside.text(8 + 2 * die, y, str(face), ink, bold=die in called)
        ink = palette.IVORY if called else palette.LOSS
        inside.text(34, y, fit(outcome_text(played), inside.width - 35), ink)


def _draw_nothing_yet(grid: Grid) -> None:
    page = grid.middle(min(grid.width - 4, 120), 26)
    third = page.height * 2 // 5
    draw_banner(page.part(0, 0, page.width, third), "HISTORY", palette.GOLD, 2)
    draw_dice(page.part(0, third, page.width, third), [1, 2, 3, 4, 5], bodies=[palette.LINE] * 5)
    text = f"Nothing yet. Every round and sitting of {Ultra.title} is kept here."
    for y, line in enumerate(wrap(text, page.width), 2 * third + 1):
        page.centre(y, line)
