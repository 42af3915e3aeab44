"""A table where people and bots play a long game for no stake, and the form that seats them."""

from abc import abstractmethod
from collections.abc import Collection, Sequence
from functools import partial
from random import Random
from typing import Any

from dicehall.casino.games.dice.players import NAMES, Seat, Skill, fresh_names
from dicehall.casino.games.game import Game, RoundT
from dicehall.casino.games.round import Bet
from dicehall.casino.player.settings import clean_name
from dicehall.casino.screens.dice.lights import SEAT_COLOURS
from dicehall.casino.screens.dice.throwing import draw_toss
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.felt import draw_felt, printed
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.chrome import draw_key
from dicehall.casino.screens.kit.dialogs import Confirm, NameEntry
from dicehall.casino.screens.kit.grid import Grid, fit, mix
from dicehall.casino.screens.kit.habits import one_of
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.table import Table
from dicehall.casino.screens.kit.toss import Toss
from dicehall.tui import palette

_KINDS = (None, *Skill)


def seat_kind(seat: Seat) -> str:
    return f"{seat.skill.value} bot" if seat.skill else "at the keys"


def asking_first(table: Page, label: str, question: str) -> Key:
    """The key that leaves, for a game too long to lose to a slip of the finger."""
    ask = Confirm(table.casino, table.title, question, table.close)
    return Key("q escape", label, partial(table.casino.open, ask))


def show_of_bots(count: int, rng: Random) -> tuple[Seat, ...]:
    return tuple(Seat(name, rng.choice(list(Skill))) for name in fresh_names(count, rng))


class SeatedTable(Table[RoundT]):
    players: range
    emblem: Sequence[int]
    cloth = palette.FELT

    def __init__(self, casino: Host, game: Game[RoundT]) -> None:
        super().__init__(casino, game)
        self.seats = [Seat(self.player.settings.name)]
        self._add_seat()

    @abstractmethod
    def next_setup(self) -> Any:
        """The pick for a game that is about to start."""

    @abstractmethod
    def mover(self, played: RoundT) -> int: ...

    @abstractmethod
    def untouched(self, played: RoundT) -> bool:
        """Whether no die has been thrown yet, as one has if a bot went first."""

    @abstractmethod
    def winners(self, played: RoundT) -> Collection[int]: ...

    @property
    def own_move(self) -> bool:
        return self.played is not None and self.mover(self.played) == 0

    def options(self) -> Sequence[tuple[Key, str]]:
        """More lines for the form: each one's key and value."""
        return ()

    def bet_keys(self) -> Sequence[Key]:
        if self.played is not None:
            return [Key("space", "Play again", self._begin), Key("o", "Set-up", self._clear)]
        count = len(self.seats)
        keys = [Key("space enter", "Start", self._begin)]
        for at in range(count):
            label = "" if at else "Person or bot"
            keys.append(Key(str(at + 1), label, partial(self._change, at), f"1-{count}"))
        if count < self.players[-1]:
            keys.append(Key("+ =", "Add a player", self._add_seat))
        if count > self.players[0]:
            keys.append(Key("-", "Remove one", self.seats.pop))
        return [*keys, *(key for key, _ in self.options())]

    def habit(self) -> tuple[Bet, ...]:
        return (Bet("game", 0, {"seats": self.seats}),)

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        seats = [
            Seat(clean_name(str(name)), None if skill is None else Skill(skill))
            for name, skill in bets[0].pick["seats"]
        ]
        one_of(len(seats), self.players)
        self.seats = [seats[0] if seats[0].skill else self.seats[0], *seats[1:]]

    def back_key(self, label: str = "Back") -> Key:
        if self.played is None or self.played.finished:
            return super().back_key(label)
        return asking_first(self, label, "Leaving concedes this game. Leave?")

    def rested(self, played: RoundT) -> None:
        if played.finished:
            people = {at for at, seat in enumerate(self.seats) if seat.skill is None}
            beaten = people and people.isdisjoint(self.winners(played))
            self.casino.play(sounds.lose if beaten else sounds.big_win)

    def save(self, played: RoundT) -> None:
        # With a bot in the first seat, the result is not the player's.
        if self.seats[0].skill is None:
            super().save(played)

    def prompt(self) -> str:
        return self.game.blurb

    def draw_picture(self, grid: Grid) -> None:
        if self.played is not None:
            super().draw_picture(grid)
            return
        cloth = draw_felt(grid, self.cloth)
        pitch = 2 if cloth.height >= 28 else 1
        tall = pitch * (self.players[-1] + len(self.options())) + 3
        head = min(cloth.height - tall - 1, 17)
        if cloth.width >= 150 and cloth.height >= tall + 9:
            # The name over the form, and the dice beside both.
            side = cloth.part(2, 0, cloth.width // 2 - 4, cloth.height).middle(90, head + tall + 1)
            title, form = side.part(0, 0, side.width, head), side.part(0, head, side.width, tall)
            dice = cloth.part(cloth.width // 2, 0, cloth.width // 2, cloth.height).inset(3, 3)
            form = form.middle(72, tall)
        else:
            page = cloth.middle(min(cloth.width, 150), head + tall + 1)
            across = page.width * 2 // 5
            title = page.part(2, 0, page.width - across - 4, head)
            dice = page.part(page.width - across, 0, across, head)
            form = page.part(0, head, page.width, tall).middle(56, tall)
        draw_banner(title, self.title.upper(), palette.GOLD, 4)
        draw_toss(dice, Toss.lying(tuple(self.emblem)), 0, style=self.scene.style)
        form = form.box(printed(self.cloth), mix(self.cloth, palette.NIGHT, 0.4), "Set-up")
        self._draw_form(form.inset(1, 0), pitch)

    def _draw_form(self, form: Grid, pitch: int) -> None:
        def line(y: int, key: Key, ink: str, value: str) -> None:
            form.text(draw_key(form, 1, y, key.cap) + 1, y, fit(key.label, 30), ink, bold=True)
            form.right(form.width - 1, y, value)
            form.part(0, y, form.width, 1).on_click(key.action)

        for at in range(self.players[-1]):
            y = pitch * at + pitch - 1
            if at < len(self.seats):
                seat = self.seats[at]
                key = Key(str(at + 1), seat.name, partial(self._change, at))
                line(y, key, SEAT_COLOURS[at], seat_kind(seat))
            elif at == len(self.seats):
                line(y, Key("+", "Add a player", self._add_seat), palette.MUTED, "")
            else:
                form.text(5, y, "empty seat", mix(self.cloth, palette.MUTED, 0.4))
        for at, (key, value) in enumerate(self.options(), self.players[-1]):
            line(pitch * at + 1, key, palette.IVORY, value)

    def _begin(self) -> None:
        self.place((Bet("game", 0, self.next_setup()),))
        # Piped keys were written for a first roll that takes a key of its own.
        if self.casino.animated and self.played is not None and self.untouched(self.played):
            self.act(self.played.actions()[0])

    def _clear(self) -> None:
        self.playback, self.last_bets, self.remark = None, (), ()

    def _bot_name(self) -> str:
        return next(name for name in NAMES if all(name != seat.name for seat in self.seats))

    def _add_seat(self) -> None:
        self.seats.append(Seat(self._bot_name(), Skill.NORMAL))

    def _change(self, at: int) -> None:
        seat = self.seats[at]
        skill = _KINDS[(_KINDS.index(seat.skill) + 1) % len(_KINDS)]
        if skill is not None:
            self.seats[at] = Seat(seat.name if seat.skill else self._bot_name(), skill)
        elif at == 0:
            self.seats[at] = Seat(self.player.settings.name)
        else:
            self._name(at, f"Player {at + 1}")
            title, offered = f"Who sits in seat {at + 1}?", self.seats[at].name
            self.casino.open(NameEntry(self.casino, title, offered, partial(self._name, at)))

    def _name(self, at: int, name: str) -> None:
        self.seats[at] = Seat(name)
