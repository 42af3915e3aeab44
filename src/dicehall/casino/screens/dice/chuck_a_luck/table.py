"""Chuck-a-Luck: three dice turning over in a cage, above a counter of nine betting spots."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dicehall.casino.games.dice.chuck_a_luck import FACE_LINES, FACES, TOTALS, Throw, paying_line
from dicehall.casino.games.game import Game
from dicehall.casino.games.money import chips_text, odds_text
from dicehall.casino.games.round import Bet, DrawnRound
from dicehall.casino.screens.arcade.machine_parts import plural
from dicehall.casino.screens.dice.chuck_a_luck.birdcage import draw_cage
from dicehall.casino.screens.dice.throwing import draw_toss, takes_tray
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.dice import SMALL, draw_die
from dicehall.casino.screens.kit.art.felt import (
    BLACK,
    draw_backdrop,
    draw_felt,
    draw_plaque,
    draw_spot,
)
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.grid import Grid, mix
from dicehall.casino.screens.kit.habits import one_of
from dicehall.casino.screens.kit.motion import ease_out, progress
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.returns import return_summary, return_text
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.table import Table
from dicehall.casino.screens.kit.toss import Tone, Toss
from dicehall.tui import palette

Roll = DrawnRound[Throw]


class Spot(NamedTuple):
    kind: str
    face: int | None = None

    def wins(self, throw: Throw) -> bool:
        return paying_line(Bet(self.kind, 0, self.face), throw) is not None


_FACE_SPOTS = tuple(Spot("face", face) for face in FACES)
_OTHER_SPOTS = {"l": Spot("low"), "t": Spot("triple"), "h": Spot("high")}
_WALL, _CLOTH = "#2a1216", "#6e1a26"
_INK = mix(_CLOTH, palette.GOLD, 0.8)
_THROW, _PAYING = 1.3, 0.4
_AT_REST = (4, 5, 6)


def _by_spot(bets: Iterable[Bet], amounts: Iterable[int]) -> Counter[Spot]:
    found: Counter[Spot] = Counter()
    for bet, amount in zip(bets, amounts, strict=True):
        found[Spot(bet.kind, bet.pick)] += amount
    return found


class ChuckALuckScene(Scene[Roll]):
    def duration(self, played: Roll) -> float:
        return _THROW + _PAYING

    def cues(self, played: Roll) -> Iterable[Cue]:
        yield 0.0, sounds.rattle
        yield from ((_THROW * (n / 6) ** 1.6, sounds.tick) for n in range(6))
        yield _THROW, sounds.knock

    def bet_name(self, bet: Bet) -> str:
        return self.name(Spot(bet.kind, bet.pick))

    def verdict(self, played: Roll) -> str:
        throw = played.outcome
        call = next(spot.kind for spot in _OTHER_SPOTS.values() if spot.wins(throw))
        return f"{', '.join(map(str, throw))} make {sum(throw)}: {call}"

    def name(self, spot: Spot) -> str:
        return f"{spot.face}s" if spot.face else str(self.game.label(spot.kind))

    def spots(self, grid: Grid) -> dict[Spot, Grid]:
        counter = self._counter(grid).inset(2, 1)
        width, height = min(counter.width // len(FACES), 31), counter.height // 2
        if height < 3:
            order = (_OTHER_SPOTS["l"], *_FACE_SPOTS, _OTHER_SPOTS["h"], _OTHER_SPOTS["t"])
            width = (counter.width - 2) // len(order)
            row = counter.middle(width * len(order) + 2, counter.height)
            return {
                spot: row.part(at * width, 0, width + 2 * (spot is order[-1]), row.height)
                for at, spot in enumerate(order)
            }
        rows = counter.middle(width * len(FACES), 2 * height)
        return {
            **{
                spot: rows.part(at * width, 0, width, height) for at, spot in enumerate(_FACE_SPOTS)
            },
            **{
                spot: rows.part(2 * at * width, height, 2 * width, height)
                for at, spot in enumerate(_OTHER_SPOTS.values())
            },
        }

    def draw(self, grid: Grid, played: Roll | None, time: float) -> None:
        draw_backdrop(grid, mix(_WALL, BLACK, 0.6), _WALL)
        share = progress(time, 0, _THROW) if played else 1.0
        throw = played.outcome if played and share == 1 else None
        floor = grid.height - self._counter(grid).height
        staked = _by_spot(played.bets, (bet.stake for bet in played.bets)) if played else Counter()
        cage = min(grid.width * 2 // 7, 4 * floor)
        room = grid.part(cage, 0, grid.width - cage, floor).inset(1 + (floor > 18), floor > 18)
        if takes_tray(room, len(_AT_REST)):
            # The cage stands beside the tray, and spills into it.
            tall = min(floor, grid.down(cage) // 3 + 1)
            draw_cage(grid.part(1, floor - tall, cage - 1, tall), ease_out(share), _WALL)
            if throw:
                draw_banner(
                    grid.part(1, 0, cage - 1, floor - tall - 1), str(sum(throw)), palette.GOLD
                )
        else:
            width, tall = min(grid.width, 140), min(floor - (floor > 18), 25)
            stand = grid.part((grid.width - width) // 2, floor - tall, width, tall)
            room = draw_cage(stand, ease_out(share), _WALL)
            if throw:
                draw_plaque(stand, stand.width // 2, 0, f"Total {sum(throw)}", palette.GOLD)
        toss = Toss.lying(_AT_REST)
        if played is not None:
            faces = played.outcome
            tones = tuple(Tone.WON if staked[Spot("face", face)] else Tone.PLAIN for face in faces)
            toss = Toss(faces, (_THROW,) * len(faces), tones)
        draw_toss(room, toss, time, style=self.style)
        chips = staked
        if played and time >= self.duration(played):
            chips = _by_spot(played.bets, played.returns)
        self.draw_counter(grid, chips, staked, throw)

    def draw_counter(
        self, grid: Grid, chips: Counter[Spot], staked: Counter[Spot], throw: Throw | None
    ) -> None:
        counter, pays = self._counter(grid), self.game.pays
        draw_felt(counter, _CLOTH)
        for spot, box in self.spots(grid).items():
            label = str(spot.face or spot.kind).upper()
            if spot.kind in TOTALS and box.width > 16:
                label += f" {TOTALS[spot.kind][0]}-{TOTALS[spot.kind][-1]}"
            line = spot.kind
            if spot.face:
                line = FACE_LINES[throw.count(spot.face) if throw else 0] or "single"
            note, lit = odds_text(pays[line]), throw is not None and spot.wins(throw)
            if spot.face and not lit and box.width > 11:
                note += " a die" if box.width > 13 else "/die"
            if spot.face and box.height >= SMALL.height + 2 and not staked[spot]:
                x, y = (box.width - SMALL.width) // 2, (box.height - SMALL.height) // 2
                body = palette.GOLD if lit else mix(_CLOTH, _INK, 0.5)
                draw_die(box, x, y, spot.face, SMALL, body=body, pips=_WALL)
            draw_spot(box, label, chips[spot], _INK, note=note, lit=lit, lost=staked[spot])

    def _counter(self, grid: Grid) -> Grid:
        height = 5 if grid.height < 19 else 8 if grid.height < 27 else 2 * (grid.height // 5)
        height = min(height, 20)
        return grid.part(0, grid.height - height, grid.width, height)


class ChuckALuckTable(Table[Roll]):
    """Chips on the counter stay in the wallet until the cage turns."""

    again = "Roll"
    names_its_bet = True
    scene: ChuckALuckScene

    def __init__(self, casino: Host, game: Game[Roll]) -> None:
        super().__init__(casino, game)
        self.laid: list[Bet] = []

    def bet_keys(self) -> Sequence[Key]:
        keys = [
            *(
                Key(str(spot.face), "Face" * (spot.face == 1), partial(self._lay, spot), "1-6")
                for spot in _FACE_SPOTS
            ),
            *(
                Key(key, spot.kind.capitalize(), partial(self._lay, spot))
                for key, spot in _OTHER_SPOTS.items()
            ),
            Key("$ s b", f"Chip ({chips_text(self.stake)})", self._ask_chip_size),
        ]
        if self.laid:
            keys += [
                Key("u backspace", "Undo", self.laid.pop),
                Key("c", "Clear", self.laid.clear),
                Key("space enter", "Roll", self._roll),
            ]
        return keys

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        for bet in bets:
            one_of((bet.kind, bet.pick), (*_FACE_SPOTS, *_OTHER_SPOTS.values()))
        self.last_bets = bets

    def prompt(self) -> str:
        if not self.laid:
            return f"Lay your chips · {return_summary(self.game).rstrip('.')}"
        last, stakes = self.laid[-1], self._stakes()
        return (
            f"{chips_text(stakes.total())} on {plural(len(stakes), 'spot')}. Space rolls · "
            f"{self.scene.name(Spot(last.kind, last.pick))}: "
            + return_text(self.game, last.kind).lower()
        )

    def draw_picture(self, grid: Grid) -> None:
        super().draw_picture(grid)
        if self.laid:
            self.scene.draw_counter(grid, self._stakes(), self._stakes(), None)
        for spot, box in () if self.animating else self.scene.spots(grid).items():
            box.on_click(partial(self._lay, spot))

    def _stakes(self) -> Counter[Spot]:
        return _by_spot(self.laid, (bet.stake for bet in self.laid))

    def _ask_chip_size(self) -> None:
        self.pick_stake("Chip size", lambda _: None, return_summary(self.game))

    def _lay(self, spot: Spot) -> None:
        """A full chip, or whatever the wallet has left."""
        laid, least = self._stakes().total(), self.game.least_stake

        def lay() -> None:
            left = (self.player.chips - laid) // least * least
            self.laid.append(Bet(spot.kind, min(self.stake, left), spot.face))
            self.playback, self.remark = None, ()
            self.casino.play(sounds.chips)

        if laid and not self.player.could_raise(laid + least):
            self.remark = [("All your chips are on the counter", palette.GOLD)]
        else:
            self.with_funds(laid + least, lay)

    def _roll(self) -> None:
        stakes = self._stakes()
        self.laid.clear()
        self.place(tuple(Bet(spot.kind, stake, spot.face) for spot, stake in stakes.items()))


SCENE, TABLE = ChuckALuckScene, ChuckALuckTable
