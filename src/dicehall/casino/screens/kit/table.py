"""What every table shares: taking a stake, saving before showing, and the keys for both."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Generic

from dicehall.casino.games.game import Game, RoundT
from dicehall.casino.games.money import CHIP, chips_text, counted_chips
from dicehall.casino.games.round import Bet, Result
from dicehall.casino.player.player import RESTAKE
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.cheer import Cheer
from dicehall.casino.screens.kit.coach.coaching import coach_keys, grade, sit_down
from dicehall.casino.screens.kit.dialogs import Confirm, Notice, Picker
from dicehall.casino.screens.kit.exchange import ask_to_buy_chips
from dicehall.casino.screens.kit.grid import Grid, Span, fit, spans_width
from dicehall.casino.screens.kit.habits import HOUSE_LIMIT, UNUSABLE, habit_text, one_of, read_habit
from dicehall.casino.screens.kit.menu import Menu
from dicehall.casino.screens.kit.page import FRAME, Host, Key, Page, find_key
from dicehall.casino.screens.kit.playback import Playback
from dicehall.casino.screens.kit.returns import return_text
from dicehall.casino.screens.kit.rules import RulesPage
from dicehall.casino.screens.kit.scene import Scene, net_colour, payout_spans
from dicehall.casino.screens.kit.scoreboard import (
    Headline,
    draw_scoreboard,
    result_headline,
    scoreboard_rows,
)
from dicehall.casino.screens.kit.views import scene_for
from dicehall.tui import palette

OPENING_STAKE = 10 * CHIP


class Table(Page, Generic[RoundT]):
    """A table is betting, animating or deciding. A subclass gives the keys for each.

    Letters and digits are the table's own. Every table has Space to play, $ for the stake, ! for
    the coach and ? for the rules, and C to clear where chips are laid. `bet_keys` may give Space
    and $ a meaning of its own.
    """

    # Opening stakes that the player must hold, where a round cannot go on without a second.
    reserve = 1
    # The key bar's word for what Space does.
    again = "Play"
    # Whether the key bar says what Space bets on, because the picture doesn't.
    names_its_bet = False
    # Whether the coach hides less at the top of the picture than at its foot.
    coach_on_top = False
    # Whether there is a coach to ask and to be graded by.
    coached = True

    def __init__(self, casino: Host, game: Game[RoundT]) -> None:
        super().__init__(casino)
        self.game = game
        self.title = game.title
        self.scene: Scene[RoundT] = scene_for(game, style=self.player.style)
        self.playback: Playback[RoundT] | None = None
        self.stake = OPENING_STAKE
        self.last_bets: tuple[Bet, ...] = ()
        # A line over the foot of the picture until the next action, such as the coach's grade.
        self.remark: Sequence[Span] = ()
        # Whether the coach has advised in this round, or a bot has played it out.
        self.helped = False
        self._cheer: Cheer | None = None
        # What each staked round has won or lost since sitting down.
        self._nets: list[int] = []
        self._habit = ""
        sit_down(self)

    # What a table fills in.

    @abstractmethod
    def bet_keys(self) -> Sequence[Key]:
        """Between rounds. They lead to `ask_stake` or `place`."""

    def move_keys(self, played: RoundT) -> Sequence[Key]:
        """At a decision. They lead to `act`."""
        return ()

    def live_keys(self, played: RoundT) -> Sequence[Key]:
        """During an animation, for a game that is played against it."""
        return ()

    def usual_bets(self) -> tuple[Bet, ...]:
        """What Space plays."""
        return self.last_bets or (Bet(self.game.kinds[0].name, self.stake),)

    def habit(self) -> tuple[Bet, ...]:
        """What to remember for the next visit. A pick must be something that JSON can hold."""
        return self.usual_bets()

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        """Set the table as `habit` left it, with each pick checked by `one_of`."""
        self.last_bets = tuple(bet._replace(pick=one_of(bet.pick, [None])) for bet in bets)

    def prompt(self) -> str:
        """The line under the picture, unless a result is there."""
        return "Your move" if self.deciding else "Place your bet"

    def draw_picture(self, grid: Grid) -> None:
        """Extend this to add a cursor, held cards or chips not yet bet."""
        self.scene.draw(grid, self.played, self.time)

    def start(self, bets: tuple[Bet, ...]) -> RoundT:
        spare = self.player.chips - sum(bet.stake for bet in bets)
        return self.game.start(bets, self.casino.rng, spare)

    def save(self, played: RoundT) -> None:
        """Extend this to put more, such as items or a jackpot, in the round's transaction."""
        self.player.record(self.game.key, played)
        if played.finished:
            words = self._bet_words(played), self.scene.verdict(played)
            self.player.history.add_round(self.game.key, *words, played.staked, played.net)
            self.player.count_feats(played, helped=self.helped)

    def rested(self, played: RoundT) -> None:
        """The animation has caught up with the round."""
        if played.finished:
            self.casino.play(sounds.for_result(played))
            self._nets += [played.net] * bool(played.staked)

    def speed(self) -> float:
        return self.casino.speed

    # Where it stands.

    @property
    def played(self) -> RoundT | None:
        return self.playback.played if self.playback else None

    @property
    def time(self) -> float:
        return self.playback.time if self.playback else 0.0

    @property
    def animating(self) -> bool:
        return self.playback is not None and self.playback.running

    @property
    def deciding(self) -> bool:
        return self.played is not None and not self.played.finished and not self.animating

    @property
    def own_move(self) -> bool:
        """Whether the decision at hand is the player's, and not a guest's."""
        return True

    # What a table calls.

    def ask_stake(self, kind: str, pick: Any = None, label: str = "") -> None:
        """Open the picker, then play that one bet."""
        self.pick_stake(
            f"Stake: {label or self.game.label(kind)}",
            lambda stake: self.place((Bet(kind, stake, pick),)),
            return_text(self.game, kind, pick),
        )

    def change_stake(self) -> None:
        def chosen(stake: int) -> None:
            self.last_bets = tuple(each._replace(stake=stake) for each in self.last_bets)

        notes = [return_text(self.game, bet.kind, bet.pick) for bet in self.usual_bets()]
        self.pick_stake("Stake", chosen, *notes[:1])

    def pick_stake(self, title: str, then: Callable[[int], object], note: str = "") -> None:
        def chosen(chips: int) -> None:
            self.stake = chips * CHIP
            then(self.stake)

        def ask() -> None:
            purse = self.player.chips // self.reserve
            most = min(purse, self.game.greatest_stake, HOUSE_LIMIT) // CHIP
            last, least = self.stake // CHIP, self.game.least_stake // CHIP
            all_in = most == self.player.chips // CHIP
            presets = (
                ("l", "Least", least),
                ("h", "Half", last // 2),
                ("d", "Double", last * 2),
                ("m", "All in" if all_in else "Most", most),
            )
            picker = Picker(
                self.casino,
                title,
                last,
                least,
                most,
                chosen,
                shown=lambda whole: counted_chips(whole * CHIP),
                note=note,
                presets=presets,
            )
            self.casino.open(picker)

        self.with_funds(self.game.least_stake * self.reserve, ask)

    def with_funds(self, amount: int, then: Callable[[], object]) -> None:
        """Go on once the wallet covers `amount`, by way of the exchange or a restake if need be."""
        casino, player = self.casino, self.player
        least = self.game.least_stake * self.reserve
        short = f"That takes {counted_chips(amount)}, and you have {chips_text(player.chips)}."
        if player.chips >= amount:
            then()
        elif player.could_raise(amount):
            buy = partial(ask_to_buy_chips, casino, amount - player.chips, then)
            casino.open(Confirm(casino, "Short of chips", f"{short} Buy some with dollars?", buy))
        elif player.chips >= least:
            casino.open(Notice(casino, "Short of chips", f"{short} Try a smaller bet."))
        elif player.could_raise(least):
            buy = partial(ask_to_buy_chips, casino, least - player.chips, lambda: None)
            offer = f"{short} Your dollars would cover a smaller bet. Buy some chips?"
            casino.open(Confirm(casino, "Short of chips", offer, buy))
        else:
            player.restake()
            text = f"You are out of chips, so the house stakes you {chips_text(RESTAKE)} more."
            casino.open(Notice(casino, "Restaked", text, then if player.chips >= amount else None))

    def place(self, bets: tuple[Bet, ...]) -> None:
        """Play a round. It is in the save before its first frame."""

        def begin() -> None:
            played = self.start(bets)
            self.last_bets, self.remark, self.helped = bets, (), False
            with self.player.books.saving():
                self.save(played)
                self._remember()
            self.playback = Playback(self.scene, played)
            if played.staked:
                self.casino.play(sounds.chips)
            self._animate()

        self.with_funds(sum(bet.stake for bet in bets) * self.reserve, begin)

    def repeat(self) -> None:
        self.place(self.usual_bets())

    def act(self, action: Any) -> None:
        """Take the player's action."""
        assert self.playback is not None
        self.remark = ()
        with self.player.books.saving():
            grade(self, action)
            self.playback.played.act(action)
            self.save(self.playback.played)
        self.playback.extend()
        self._animate()

    def resume(self) -> None:
        """Save and show actions that someone else, such as a bot, has added to the round."""
        assert self.playback is not None
        with self.player.books.saving():
            self.save(self.playback.played)
        self.playback.extend()
        self._animate()

    def action_keys(self, played: RoundT, keys: Mapping[Any, tuple[str, str]]) -> list[Key]:
        """From {action: (key names, label)}, a key for each action that is open."""
        return [Key(*keys[each], partial(self.act, each)) for each in played.actions()]

    def hurry(self) -> None:
        if self.playback is not None and self.playback.running:
            self.playback.skip()
            self.rested(self.playback.played)

    # The page.

    def arrive(self) -> None:
        with suppress(*UNUSABLE):
            stake, bets = read_habit(self.player.habit(self.game.key), self.game)
            self.take_up(bets)
            self.stake = stake
        self._habit = habit_text(self.stake, self.habit())

    def keys(self) -> Sequence[Key]:
        played, leave = self.played, self.back_key("Leave")
        rules = Key("? /", "Rules", lambda: self.casino.open(RulesPage(self.casino, self.game)))
        if played is not None and self.animating:
            return [
                *(self.live_keys(played) or [Key("space", "Hurry", self.hurry, "Any key")]),
                leave,
            ]
        if played is not None and self.deciding:
            return [*self.move_keys(played), *coach_keys(self), rules, leave]
        return [*self.betting_keys(), *coach_keys(self), rules, leave]

    def betting_keys(self) -> Sequence[Key]:
        """The table's own, led by those that every table has."""
        keys = list(self.bet_keys())
        if not find_key(keys, " "):
            keys.append(Key("space", f"{self.again} ({self._usual_words()})", self.repeat))
        if self.game.least_stake and not find_key(keys, "$"):
            keys.append(Key("$", "Stake", self.change_stake))
        return sorted(keys, key=lambda key: (key.cap != "Space", key.cap != "$", key.cap != "C"))

    def press(self, key: str) -> None:
        self._cheer = None
        if found := find_key(self.keys(), key):
            found.action()
        elif self.animating:
            self.hurry()
            # A move typed ahead counts. Space and Enter are what people hurry with, so they don't.
            if self.deciding and key not in (" ", "enter"):
                super().press(key)

    def scroll(self, down: bool) -> None:
        """At a table the arrows can be bets, which a brushed mouse wheel must not make."""

    def pace(self) -> float | None:
        return FRAME if self.animating or self._cheer else None

    def tick(self, seconds: float) -> None:
        if self.playback is not None and self.playback.running:
            self.playback.advance(seconds * self.speed(), self.casino.play)
            if not self.playback.running:
                played = self.playback.played
                if played.finished and played.result is Result.WIN:
                    self._cheer = Cheer(big=sounds.is_big_win(played))
                self.rested(played)
        elif self._cheer is not None:
            self._cheer.time += seconds
            self._cheer = None if self._cheer.over else self._cheer

    def leave(self) -> None:
        played = self.played
        if played is not None and not played.finished:
            played.leave()
            self.helped = True
            with self.player.books.saving():
                self.save(played)
        self._remember()

    def close(self) -> None:
        seen = None if self.animating or self.deciding else self.played
        super().close()
        played = self.played
        beneath = self.casino.pages[-1] if self.casino.pages else None
        if played is not None and played is not seen and isinstance(beneath, Menu):
            words = [self.scene.verdict(played), *(text for text, _ in payout_spans(played))]
            beneath.message = (f"{self.game.title}: {' · '.join(words)}", net_colour(played.net))

    def in_suspense(self) -> bool:
        return self.animating

    def withheld(self) -> int:
        return self.played.returned if self.played is not None and self.animating else 0

    def draw(self, grid: Grid) -> None:
        rows = scoreboard_rows(grid)
        picture = grid.part(0, 0, grid.width, grid.height - rows)
        self.draw_picture(picture)
        if self._cheer is not None and self.casino.pages[-1] is self:
            self._cheer.draw(picture)
        if self.remark:
            line = picture.part(0, picture.height - 1, grid.width, 1)
            line.fill(palette.PANEL)
            line.spans(None, 0, self.remark)
        board = grid.part(0, picture.height, grid.width, rows)
        draw_scoreboard(board, self.headline(), self.status(grid.width), self.riding(), self._nets)

    def riding(self) -> int:
        """The stake that the scoreboard shows."""
        live = self.played is not None and (self.animating or self.deciding) and self.played.staked
        return live or self.stake * bool(self.game.least_stake)

    def headline(self) -> Headline:
        """A few words for the scoreboard's large letters."""
        played, staked = self.played, bool(self.game.least_stake)
        if played is None:
            return Headline("Place your bet" if staked else self.game.title, palette.MUTED)
        if self.deciding and self.own_move:
            return Headline("Your move", palette.GOLD)
        if self.animating or self.deciding:
            return Headline("Good luck" if staked else self.game.title, palette.LINE)
        if played.staked:
            return result_headline(played)
        return Headline("Game over", palette.GOLD, lit=True)

    def status(self, width: int) -> Sequence[Span]:
        played = self.played
        if self.animating:
            return ()
        if played is None or not played.finished:
            return [(fit(self.prompt(), width), palette.IVORY)]
        payout = payout_spans(played)
        room = width - 3 - spans_width(payout)
        ink = palette.GOLD if played.result is Result.WIN else palette.IVORY
        verdict = (fit(self.scene.verdict(played), room), ink)
        return [verdict, (" · ", palette.MUTED), *payout] if payout else [verdict]

    def _usual_words(self) -> str:
        bets = self.usual_bets()
        total = chips_text(sum(bet.stake for bet in bets))
        if not self.names_its_bet:
            return total
        named = f"on {self.scene.bet_name(bets[0]).lower()}" if len(bets) == 1 else "as before"
        return f"{total} {named}"

    def _bet_words(self, played: RoundT) -> str:
        """What was backed, where there is a choice."""
        if len(self.game.kinds) == 1:
            return ""
        return ", ".join(dict.fromkeys(map(self.scene.bet_name, played.bets)))

    def _remember(self) -> None:
        if (habit := habit_text(self.stake, self.habit())) != self._habit:
            self.player.set_habit(self.game.key, habit)
            self._habit = habit

    def _animate(self) -> None:
        assert self.playback is not None
        self._cheer = None
        if self.speed() == math.inf:
            self.playback.skip()
        if not self.playback.running:
            self.rested(self.playback.played)
