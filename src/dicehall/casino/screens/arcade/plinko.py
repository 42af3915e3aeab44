"""Plinko: a ball that gathers speed as it hops down a triangle of pegs."""

from bisect import bisect
from collections import deque
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import accumulate

from dicehall.casino.games.arcade.plinko import ROWS, slot
from dicehall.casino.games.game import Game
from dicehall.casino.games.money import STAKE_BACK, multiplier_text
from dicehall.casino.games.round import Bet, DrawnRound
from dicehall.casino.screens.arcade import symbols
from dicehall.casino.screens.arcade.machine import Machine
from dicehall.casino.screens.arcade.machine_parts import draw_sparks
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.felt import BLACK, WHITE, draw_backdrop
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.art.sprites import Sprite, oval
from dicehall.casino.screens.kit.grid import Colour, Grid, mix
from dicehall.casino.screens.kit.motion import progress
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.tui import palette

Drop = DrawnRound[int]

_WALL, _PANEL, _NEON, _PEG = "#180b33", "#2f1763", "#7a2f8f", "#a596e6"
_BALL = Sprite(oval(symbols.YELLOW, 50, 50, 52), oval(WHITE, 36, 34, 16))
_SLOTS = ROWS + 1
# When the ball meets each row of pegs, and then its slot.
HIT_TIMES = tuple(accumulate(0.1 + 0.26 * 0.84**row for row in range(ROWS + 1)))
_GLOW, _SPLASH = 0.45, 0.7
# A pentatonic scale, so that any path is a tune.
_SCALE = (-5, -3, 0, 2, 4, 7, 9)


def _offset(path: int, row: int) -> int:
    """Half pitches to the right of the centre, on reaching `row`."""
    return 2 * slot(path & ((1 << row) - 1)) - row


def _heat(place: int) -> Colour:
    """From cool in the centre to hot at the edges."""
    out = abs(place - ROWS / 2) / (ROWS / 2)
    if out < 0.5:
        return mix(symbols.AZURE, symbols.PURPLE, 2 * out)
    return mix(symbols.PINK, symbols.ORANGE, 3 * (out - 0.66))


def _pays_ink(multiplier: int) -> Colour:
    if multiplier == STAKE_BACK:
        return palette.IVORY
    return palette.WIN if multiplier > STAKE_BACK else palette.LOSS


class Board:
    """Where everything is, in pixels, for the room that there is."""

    def __init__(self, grid: Grid) -> None:
        self.gap = max(min((2 * grid.height - 1) // _SLOTS, grid.width // _SLOTS * 3 // 4), 2)
        self.pitch = min(grid.width // _SLOTS // 2 * 2, grid.across(2 * self.gap) + 2) // 2 * 2
        self.peg, self.ball = (1, 2) if self.gap < 5 else (2, 4 + self.gap // 7)
        # From a peg's left edge to that of a ball on it.
        self.overhang = (grid.across(self.ball) - self.peg) // 2
        self.top = self.ball + 1
        self.floor = (self.top + self.gap * ROWS - 1) // 2
        self.cups = min(max(grid.height - self.floor, 1), 3)
        self.grid = grid.middle(self.pitch * _SLOTS, self.floor + self.cups)
        # The signs' places, which end just short of where the triangle's wall passes their foot.
        rows = 3 if grid.height < 30 else 6
        foot = rows - 1 - (grid.height - self.grid.height) // 2
        clear = int(grid.width / 2 - self.reach(foot)) - 4
        self.corners = (
            grid.part(1, 0, clear, rows),
            grid.part(grid.width - clear - 1, 0, clear, rows),
        )

    def reach(self, y: int) -> float:
        """From the middle to the wall, in a row of cells."""
        return self.pitch * ((2 * y + 1 - self.top) / self.gap / 2 + 0.9)

    def peg_at(self, offset: int, row: int) -> tuple[int, int]:
        return (self.grid.width + offset * self.pitch) // 2 - 1, self.top + row * self.gap

    def ball_at(self, path: int, time: float) -> tuple[int, int]:
        row = bisect(HIT_TIMES, time)
        x, y = self.peg_at(_offset(path, row), row)
        if row == 0:
            rise = (y - self.ball) * (1 - (time / HIT_TIMES[0]) ** 2)
            return x - self.overhang, round(y - self.ball - rise)
        share = progress(time, HIT_TIMES[row - 1], HIT_TIMES[row] - HIT_TIMES[row - 1])
        from_x, from_y = self.peg_at(_offset(path, row - 1), row - 1)
        hop = 2.2 * share**2 - 1.2 * share
        across = from_x + (x - from_x) * share - self.overhang
        return round(across), round(from_y + self.gap * hop) - self.ball


class PlinkoScene(Scene[Drop]):
    def duration(self, played: Drop) -> float:
        return HIT_TIMES[-1] + _SPLASH

    def cues(self, played: Drop) -> Iterable[Cue]:
        for row in range(ROWS):
            out = abs(_offset(played.outcome, row)) + row % 2
            yield HIT_TIMES[row], sounds.note(_SCALE[out % 5] + 12 * (out // 5))
        yield HIT_TIMES[-1], sounds.knock

    def verdict(self, played: Drop) -> str:
        risk = self.game.label(played.bets[0].kind)
        return f"{risk}: the ball lands on {multiplier_text(self.multiplier(played))}"

    def multiplier(self, played: Drop) -> int:
        pays: int = self.game.pays[played.bets[0].kind][slot(played.outcome)]
        return pays

    def draw(self, grid: Grid, played: Drop | None, time: float) -> None:
        self.draw_at_risk(grid, played.bets[0].kind if played else "medium", played, time)

    def draw_at_risk(self, grid: Grid, risk: str, played: Drop | None, time: float) -> None:
        draw_backdrop(grid, mix(_WALL, BLACK, 0.45), _WALL)
        board = Board(grid)
        self._draw_panel(board)
        landed = slot(played.outcome) if played and time >= HIT_TIMES[-1] else None
        left, right = board.corners
        draw_banner(left, "PLINKO", symbols.PINK, 2)
        grid.text(2, left.height + 1, self.game.label(risk), bold=True)
        self._draw_pegs(board, played, time)
        self._draw_cups(board, self.game.pays[risk], landed)
        if played is None or landed is None:
            x, y = board.ball_at(played.outcome if played else 0, time)
            board.grid.pixels(x, y, _BALL.at(grid, board.ball, _PANEL))
            return
        pays = self.multiplier(played)
        draw_banner(right, multiplier_text(pays), _pays_ink(pays), 2)
        x, _ = board.peg_at(_offset(played.outcome, ROWS), ROWS)
        x -= board.overhang
        board.grid.pixels(x, 2 * board.floor - board.ball, _BALL.at(grid, board.ball, _PANEL))
        if pays > STAKE_BACK:
            reach = board.pitch * min(1.5 + pays / 300, 7)
            draw_sparks(
                board.grid, x, 2 * board.floor, progress(time, HIT_TIMES[-1], _SPLASH), reach
            )

    def _draw_panel(self, board: Board) -> None:
        """The lit triangle behind the pegs, edged in neon."""
        middle = board.grid.width / 2 - (board.peg == 1) / 2
        for y in range(board.floor):
            half = min(board.reach(y), middle - 1)
            left, width = round(middle - half), round(middle + half) - round(middle - half)
            board.grid.put(left - 1, y, " " * (width + 2), _NEON, _NEON)
            board.grid.put(left, y, " " * width, _PANEL, _PANEL)

    def _draw_pegs(self, board: Board, played: Drop | None, time: float) -> None:
        for row in range(ROWS):
            struck = _offset(played.outcome, row) if played and time >= HIT_TIMES[row] else None
            for offset in range(-row, row + 1, 2):
                x, y = board.peg_at(offset, row)
                colour = _PEG
                if offset == struck:
                    cooled = round(progress(time, HIT_TIMES[row], _GLOW), 1)
                    colour = mix(WHITE, symbols.ORANGE, cooled)
                    if cooled < 1:
                        halo = [mix(symbols.PINK, _PANEL, 0.4 + 0.6 * cooled)] * (board.peg + 2)
                        board.grid.pixels(x - 1, y - 1, [halo] * (board.peg + 2))
                board.grid.pixels(x, y, [[colour] * board.peg] * board.peg)

    def _draw_cups(self, board: Board, pays: Sequence[int], landed: int | None) -> None:
        for place, multiplier in enumerate(pays):
            cup = board.grid.part(place * board.pitch, board.floor, board.pitch - 1, board.cups)
            paper = _heat(place)
            if landed is not None:
                paper = WHITE if place == landed else mix(paper, _WALL, 0.35)
            cup.fill(paper)
            text = multiplier_text(multiplier)
            cup.centre(cup.height // 2, text[: cup.width], BLACK, bold=True)


class PlinkoTable(Machine[Drop]):
    again = "Drop"
    invitation = "Choose a risk and drop the ball"
    scene: PlinkoScene

    def __init__(self, casino: Host, game: Game[Drop]) -> None:
        super().__init__(casino, game)
        self.risk = "medium"
        self.recent: deque[int] = deque(maxlen=12)

    def bet(self) -> Bet:
        return Bet(self.risk, self.stake)

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        self.risk = bets[0].kind

    def setting_keys(self) -> Sequence[Key]:
        return [
            Key(f"{kind.name[0]} {number}", kind.label, partial(self._choose, kind.name))
            for number, kind in enumerate(self.game.kinds, 1)
        ]

    def rested(self, played: Drop) -> None:
        super().rested(played)
        self.recent.appendleft(self.scene.multiplier(played))

    def draw_picture(self, grid: Grid) -> None:
        self.scene.draw_at_risk(grid, self.risk, self.played, self.time)
        top = Board(grid).corners[1].height + 1
        for y, pays in zip(range(top, grid.height * 7 // 10), self.recent, strict=False):
            grid.right(grid.width - 2, y, multiplier_text(pays), _pays_ink(pays))

    def _choose(self, risk: str) -> None:
        self.risk = risk
        self.clear()
        self.casino.play(sounds.tick)


SCENE, TABLE = PlinkoScene, PlinkoTable
