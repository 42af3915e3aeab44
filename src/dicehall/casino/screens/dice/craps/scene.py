"""Rolls of craps as a picture: the dice, the stickman's call, and the layout as it is paid."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dicehall.casino.games.dice.craps import CrapsRound, Roll
from dicehall.casino.games.dice.craps_bets import CRAPS, HARDWAYS, NATURALS, Layout, Spot, spot_of
from dicehall.casino.games.round import Bet
from dicehall.casino.screens.dice.craps.layout import draw_layout, draw_puck
from dicehall.casino.screens.dice.craps.plan import plan_for, site_of
from dicehall.casino.screens.dice.throwing import draw_toss
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.felt import BLACK, draw_felt, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Colour, Grid, fit
from dicehall.casino.screens.kit.motion import ease_out, progress
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.tui import palette

_THROW, _PAYING = 1.6, 0.4
_AT_REST = (3, 4)
REMEMBERED_ROLLS = 24


class Hand(NamedTuple):
    """What the person at the keys has done since the last roll."""

    layout: Layout
    cursor: Spot
    # Whether the last roll's wins and losses are still marked.
    fresh: bool


def call(roll: Roll) -> tuple[str, Colour]:
    """What the stickman says, in the colour of what it means for the pass line."""
    total, point = sum(roll.dice), roll.before.point
    if point is None:
        if total in NATURALS:
            return "a natural", palette.WIN
        return ("craps", palette.LOSS) if total in CRAPS else ("the point is on", palette.GOLD)
    if total in (point, 7):
        return ("seven out", palette.LOSS) if total == 7 else ("the point is made", palette.WIN)
    way = ("the hard way, " if len(set(roll.dice)) == 1 else "easy, ") * (total in HARDWAYS)
    return f"{way}the point is {point}", palette.IVORY


class CrapsScene(Scene[CrapsRound]):
    # The rolls before the round in view, the latest last.
    earlier: Sequence[Roll] = ()

    def duration(self, played: CrapsRound) -> float:
        return len(played.outcome) * (_THROW + _PAYING)

    def cues(self, played: CrapsRound) -> Iterable[Cue]:
        for number, roll in enumerate(played.outcome):
            start = number * (_THROW + _PAYING)
            yield start, sounds.rattle
            if roll.before.point != roll.after.point:
                yield start + _THROW + _PAYING, sounds.knock

    def verdict(self, played: CrapsRound) -> str:
        roll = played.outcome[-1]
        return f"{roll.dice[0]} and {roll.dice[1]} make {sum(roll.dice)}: {call(roll)[0]}"

    def bet_name(self, bet: Bet) -> str:
        kind, _, number = bet
        if kind.startswith(("place", "hard")):
            return f"{kind.partition('-')[0].capitalize()} {number}"
        return f"{self.game.label(kind)}{f' on {number}' if number else ''}"

    def cloth(self, grid: Grid) -> Grid:
        """A small window has no room for the rail."""
        return grid.inset(3, 1) if grid.width >= 100 and grid.height >= 24 else grid

    def draw(
        self, grid: Grid, played: CrapsRound | None, time: float, hand: Hand | None = None
    ) -> None:
        cloth = self.cloth(grid)
        draw_felt(grid.inset(-2, -1) if cloth is grid else grid)
        plan, roll, elapsed, shown = plan_for(cloth.width, cloth.height), None, 0.0, [*self.earlier]
        layout, nets = Layout(), Counter[Spot]()
        if played is not None:
            number = min(int(time / (_THROW + _PAYING)), len(played.outcome) - 1)
            roll, elapsed = played.outcome[number], time - number * (_THROW + _PAYING)
            landed = progress(elapsed, 0, _THROW) == 1
            layout = roll.after if landed else roll.before
            shown += played.outcome[: number + landed]
            for bet, back in roll.decided if landed and (hand is None or hand.fresh) else ():
                nets[site_of(spot_of(bet))] += back - bet.stake
        draw_layout(cloth, self.game, hand.layout if hand else layout, nets, hand and hand.cursor)
        points = (roll.before.point, roll.after.point) if roll else (None, None)
        draw_puck(cloth, *points, ease_out(progress(elapsed, _THROW, _PAYING)))
        share = progress(elapsed, 0, _THROW) if roll else 1.0
        toss = Toss.lying(_AT_REST)
        if roll is not None:
            salt = sum(sum(each.dice) for each in self.earlier)
            toss = Toss(roll.dice, (_THROW,) * 2, (Tone.PLAIN,) * 2, salt, hard=True)
        draw_toss(plan.tray.of(cloth), toss, elapsed, style=self.style)
        _draw_sign(plan.sign.of(cloth), shown, called=roll is not None and share == 1)


def _draw_sign(grid: Grid, rolls: Sequence[Roll], *, called: bool) -> None:
    """The last call, over the totals before it."""
    if grid.height < 2:
        return
    rows = grid.height - 2
    if called:
        words, ink = call(rolls[-1])
        total = str(sum(rolls[-1].dice))
        if rows >= 3:
            draw_banner(grid.part(0, 0, grid.width, rows), total, ink)
        else:
            grid.centre(0, total * (rows > 0), ink, bold=True)
        grid.centre(rows, fit(words.upper(), grid.width), ink, bold=True)
    elif not rolls:
        draw_banner(grid.part(0, 0, grid.width, max(rows, 3)), "CRAPS", printed(), 2)
    latest = rolls[-((grid.width - 1) // 3) :]
    x = (grid.width - 3 * len(latest) + 1) // 2
    for roll in latest:
        x = grid.text(x, rows + 1, f"{sum(roll.dice):2}", call(roll)[1], BLACK)
        x = grid.text(x, rows + 1, " ", paper=BLACK)
