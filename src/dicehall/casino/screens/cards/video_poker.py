"""The video poker machine."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from dicehall.casino.games.cards.rankings import FiveCard
from dicehall.casino.games.cards.video_poker import HOLDS, VideoPokerRound, line_text, paying_line
from dicehall.casino.games.money import chips_text, multiplier_text, times
from dicehall.casino.screens.cards.dealing import TURN
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.cards import card_size, draw_card
from dicehall.casino.screens.kit.art.felt import BLACK, WHITE, draw_felt, draw_plaque
from dicehall.casino.screens.kit.art.lettering import draw_stacked
from dicehall.casino.screens.kit.art.sizes import Size
from dicehall.casino.screens.kit.grid import Grid, fit, wrap
from dicehall.casino.screens.kit.motion import progress
from dicehall.casino.screens.kit.page import Key
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.table import Table
from dicehall.tui import palette

_SCREEN, _CABINET = "#14249c", "#565c6b"
_UNLIT = "#4663e6"
_DEALT = 0.1 + 5 * TURN
_DRAW_BEAT = 0.32


def _turns(played: VideoPokerRound) -> dict[int, float]:
    """When each drawn card turns up, by its place."""
    thrown = [place for place in range(5) if not played.held.keeps(place)]
    return {place: _DEALT + TURN + _DRAW_BEAT * n for n, place in enumerate(thrown, 1)}


class _Screen:
    """Where the parts of the machine's screen are."""

    def __init__(self, grid: Grid) -> None:
        screen = grid.inset(2, 1)
        large = screen.height >= 27 and screen.width >= 112
        self.size: Size = card_size(
            screen, screen.width + 1, screen.height - (13 if large else 5), 5.1
        )
        spare = screen.height - self.size.height - 2
        top = min(spare, 15) if large else 11 if spare >= 11 else 5 if spare >= 5 else 3
        self.step = self.size.width + min(screen.width // 5 - self.size.width, 3)
        column = screen.middle(max(4 * self.step + self.size.width, 76), top + self.size.height + 2)
        # In a large window the sign is beside the paytable.
        table = max(column.width // 3, 40) if large else column.width
        self.paytable = column.part(0, 0, table, top).middle(table, 11)
        self.sign = column.part(table + 2, 0, column.width - table - 2, top)
        self._cards = column.part(0, top, column.width, self.size.height + 2)

    def slot(self, place: int) -> Grid:
        """A card, with a row above it and a row below."""
        x = (self._cards.width - 4 * self.step - self.size.width) // 2 + place * self.step
        return self._cards.part(x, 0, self.size.width, self._cards.height)


def _draw_held(slot: Grid) -> None:
    draw_plaque(slot, slot.width // 2, 0, "HELD", BLACK, palette.GOLD)


class VideoPokerScene(Scene[VideoPokerRound]):
    def duration(self, played: VideoPokerRound) -> float:
        return max(_turns(played).values(), default=_DEALT) + TURN if played.finished else _DEALT

    def cues(self, played: VideoPokerRound) -> Iterable[Cue]:
        yield from ((0.1 + place * TURN, sounds.note(2 * place - 5)) for place in range(5))
        yield from ((at, sounds.note(2 * place)) for place, at in _turns(played).items())

    def draw(self, grid: Grid, played: VideoPokerRound | None, time: float) -> None:
        draw_felt(grid, _SCREEN, _CABINET)
        screen = _Screen(grid)
        over = played is not None and played.finished and time >= self.duration(played)
        line = None
        if played and time >= _DEALT:
            line = played.line if over else paying_line(played.dealt) if time == _DEALT else None
        self._draw_paytable(screen.paytable, played.bets[0].stake if played else 0, line)
        if screen.sign.width:
            words = line_text(line) if line else "No win" if over else "Draw poker"
            ink = palette.GOLD if over and line else palette.BLUE if over or line else _UNLIT
            lines = wrap(words, 9)
            draw_stacked(screen.sign, *((each, ink) for each in lines))
        turns = _turns(played) if played else {}
        for place in range(5):
            card, turn = None, 0.0
            if played:
                card, turn = played.dealt[place], progress(time, 0.1 + place * TURN, TURN)
            if played and played.finished and time > _DEALT:
                if place not in turns:
                    _draw_held(screen.slot(place))
                elif time < turns[place]:
                    turn = 1 - progress(time, _DEALT, TURN)
                else:
                    card, turn = played.final[place], progress(time, turns[place], TURN)
            draw_card(screen.slot(place), 0, 1, card, screen.size, turn)

    def _draw_paytable(self, grid: Grid, stake: int, lit: FiveCard | None) -> None:
        inside = grid.box(palette.GOLD, "#0b1460") if grid.height > 3 else grid
        width = inside.width * inside.height // len(self.game.pays)
        for at, (line, pays) in enumerate(self.game.pays.items()):
            row = inside.part(at // inside.height * width, at % inside.height, width, 1)
            ink = WHITE if line is lit else palette.GOLD
            if line is lit:
                row.fill(palette.RED)
            row = row.middle(min(width - 4, 60), 1)
            figures = multiplier_text(pays)
            if stake and row.width > 45:
                figures += f"{chips_text(times(stake, pays)):>20}"
            row.text(0, 0, fit(line_text(line), row.width), ink, bold=True)
            row.right(row.width, 0, figures, ink, bold=True)

    def verdict(self, played: VideoPokerRound) -> str:
        if played.line is None:
            return "Nothing that pays"
        return f"{line_text(played.line)} pays {multiplier_text(played.pays[played.line])}"


class VideoPokerTable(Table[VideoPokerRound]):
    again = "Deal"
    coach_on_top = True
    holding = 0

    def bet_keys(self) -> Sequence[Key]:
        return [Key("b", "", partial(self.ask_stake, "hand"))]

    def move_keys(self, played: VideoPokerRound) -> Sequence[Key]:
        return [
            *(
                Key(str(place + 1), "" if place else "Hold", partial(self._toggle, place), "1-5")
                for place in range(5)
            ),
            Key("d enter", "Draw", partial(self.act, HOLDS[self.holding])),
        ]

    def act(self, action: Any) -> None:
        self.holding = 0
        super().act(action)

    def prompt(self) -> str:
        return "Hold the cards you want, then draw" if self.deciding else super().prompt()

    def draw_picture(self, grid: Grid) -> None:
        super().draw_picture(grid)
        for place in range(5 if self.deciding else 0):
            slot = _Screen(grid).slot(place)
            slot.centre(slot.height - 1, f"[{place + 1}]", palette.GOLD, bold=True)
            slot.on_click(partial(self._toggle, place))
            if HOLDS[self.holding].keeps(place):
                _draw_held(slot)

    def _toggle(self, place: int) -> None:
        self.holding ^= 1 << place
        self.casino.play(sounds.tick)


SCENE, TABLE = VideoPokerScene, VideoPokerTable
