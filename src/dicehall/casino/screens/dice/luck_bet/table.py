"""The Luck Bet table. Bets stay on the cloth from roll to roll."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from dicehall.casino.games.dice.luck_bet import DICE, REFUND, SEATS, LuckBet, LuckBetRound, Remedy
from dicehall.casino.games.dice.throws import LETTERS, Backing, back_any
from dicehall.casino.games.money import CHIP, chips_text, times
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.player.items import CHARM, INSURANCE, REROLL, VIP
from dicehall.casino.screens.dice.luck_bet.scene import Board, LuckBetScene
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.dialogs import NameEntry
from dicehall.casino.screens.kit.grid import Grid, Span
from dicehall.casino.screens.kit.habits import one_of
from dicehall.casino.screens.kit.idle import PUNTERS, IdleTable, Punt
from dicehall.casino.screens.kit.page import Host, Key
from dicehall.casino.screens.kit.returns import return_text
from dicehall.casino.screens.kit.table import OPENING_STAKE, Table
from dicehall.tui import palette

ITEMS = {Remedy.REROLL: REROLL, Remedy.CHARM: CHARM, Remedy.INSURANCE: INSURANCE}


@dataclass
class Place:
    name: str
    backing: Backing
    stake: int = OPENING_STAKE
    tally: int = 0


class LuckBetTable(Table[LuckBetRound]):
    game: LuckBet
    scene: LuckBetScene
    verb = "Roll"

    def __init__(self, casino: Host, game: LuckBet) -> None:
        super().__init__(casino, game)
        self.places = [Place(self.player.settings.name, Backing(0, 6))]
        self.cursor = 0
        # How many of the round's items have left the inventory.
        self._spent = 0
        self._notes_shown = self.notes()

    @property
    def kind(self) -> str:
        return "vip" if self.player.owned(VIP) else "die"

    @property
    def bets(self) -> tuple[Bet, ...]:
        return tuple(Bet(self.kind, place.stake, place.backing) for place in self.places)

    def bet_keys(self) -> Sequence[Key]:
        total = chips_text(sum(place.stake for place in self.places))
        keys = [Key("space r", f"{self.verb} ({total})", self.roll)]
        for die, letter in enumerate(LETTERS[:DICE].lower()):
            keys.append(Key(letter, "" if die else "Die", partial(self._back, die), "A-H"))
        for face in range(1, 7):
            keys.append(Key(str(face), "Face" * (face == 1), partial(self._call, face), "1-6"))
        keys.append(Key("$ s", "Stake", self._ask_stake))
        if len(self.places) < SEATS:
            keys.append(Key("+ =", "Player", self._ask_name))
        if len(self.places) > 1:
            keys.append(Key("tab right", "Next", partial(self._turn_to, 1)))
            keys.append(Key("shift+tab left", "", partial(self._turn_to, -1)))
            keys.append(Key("-", "Remove", self._remove))
        return keys

    def usual_bets(self) -> tuple[Bet, ...]:
        return self.bets

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        """Only the first seat's: guests are for one visit."""
        die, face = bets[0].pick
        self.places[0].backing = Backing(one_of(die, range(DICE)), one_of(face, range(1, 7)))
        self.places[0].stake = bets[0].stake

    def move_keys(self, played: LuckBetRound) -> Sequence[Key]:
        refund = chips_text(times(played.bets[0].stake, REFUND))
        keys = {
            # Not R or C: typed ahead to roll or to back a die, they would spend an item.
            Remedy.REROLL: ("t", "Token: all again"),
            Remedy.CHARM: ("l", "Charm: your die"),
            Remedy.INSURANCE: ("i", f"Insure: {refund} back"),
            Remedy.ACCEPT: ("space enter", "Take the miss"),
        }
        *items, accept = self.action_keys(played, keys)
        return [accept, *items]

    def prompt(self) -> str:
        if self.played is not None:
            die = self.played.bets[0].pick.die
            return f"Die {LETTERS[die]} shows {self.played.rolls[-1][die]}. Spend an item on it?"
        true_return = return_text(self.game, self.kind)
        return " · ".join(filter(None, ["Back a die and a face", true_return]))

    def roll(self) -> None:
        self.place(self.bets)

    def start(self, bets: tuple[Bet, ...]) -> LuckBetRound:
        self._spent, self._notes_shown = 0, self.notes()
        rng, jackpot = self.casino.rng, self.player.jackpot
        return self.game.start(bets, rng, jackpot=jackpot, items=self.remedies())

    def remedies(self) -> set[Remedy]:
        return {remedy for remedy, item in ITEMS.items() if self.player.owned(item)}

    def save(self, played: LuckBetRound) -> None:
        super().save(played)
        self.player.set_jackpot(played.jackpot)
        for remedy in played.used[self._spent :]:
            self.player.use(ITEMS[remedy])
        self._spent = len(played.used)

    def rested(self, played: LuckBetRound) -> None:
        super().rested(played)
        self._notes_shown = self.notes()
        for place, settled in zip(self.places, played.settlements, strict=False):
            place.tally += settled.returned - place.stake

    def notes(self) -> list[Span]:
        counts = [(item.name, self.player.owned(item)) for item in ITEMS.values()]
        return [(f"{name} ×{n:,}", palette.IVORY if n else palette.MUTED) for name, n in counts]

    def draw_picture(self, grid: Grid) -> None:
        betting = not (self.animating or self.deciding)
        board = Board(
            self.bets,
            [place.name for place in self.places],
            self.player.jackpot,
            [place.tally for place in self.places],
            self.cursor if betting else None,
            # An item that has gone would give away a miss.
            self._notes_shown if self.animating else self.notes(),
            self._back if betting else None,
        )
        self.scene.draw(grid, self.played, self.time, board)

    def _changed(self) -> Place:
        """Clear the last roll away, and return the place that is being changed."""
        self.playback = None
        self.casino.play(sounds.tick)
        return self.places[self.cursor]

    def _back(self, die: int) -> None:
        place = self._changed()
        place.backing = place.backing._replace(die=die)

    def _call(self, face: int) -> None:
        place = self._changed()
        place.backing = place.backing._replace(face=face)

    def _ask_stake(self) -> None:
        def chosen(stake: int) -> None:
            self._changed().stake = stake

        place = self.places[self.cursor]
        self.stake = place.stake
        self.pick_stake(f"Stake: {place.name}", chosen, return_text(self.game, self.kind))

    def _ask_name(self) -> None:
        def join(name: str) -> None:
            self.cursor = seat = len(self.places)
            self.places.append(Place(name, Backing(seat, 6)))
            self._changed()

        offered = f"Player {len(self.places) + 1}"
        self.casino.open(NameEntry(self.casino, "Who is joining?", offered, join))

    def _remove(self) -> None:
        """The first seat holds the wallet, so it stays."""
        del self.places[self.cursor or -1]
        self.cursor = 0
        self._changed()

    def _turn_to(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.places)


class LuckBetIdle(IdleTable):
    """A full table, and a jackpot as fictional as its punters."""

    game: LuckBet
    scene: LuckBetScene
    jackpot = 0

    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        rng, most = self.rng, self.game.greatest_stake // CHIP
        self.scene.names = names = rng.sample(PUNTERS, SEATS)
        bets = tuple(Bet("die", rng.randint(1, most) * CHIP, back_any(DICE, rng)) for _ in names)
        played = self.game.start(bets, rng, jackpot=self.jackpot)
        self.jackpot = played.jackpot
        seats = zip(names, bets, played.settlements, strict=True)
        return played, [Punt(name, bet, paid.returned - bet.stake) for name, bet, paid in seats]


SCENE, TABLE, IDLE = LuckBetScene, LuckBetTable, LuckBetIdle
