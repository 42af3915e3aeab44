"""One wallet, and the house ledger that mirrors it."""

from typing import Any, NamedTuple

from dicehall.arena.styles import CLASSIC, DICE, FELTS, Style
from dicehall.casino.games.money import (
    CHIP,
    CHIPS_BOUGHT_PER_DOLLAR,
    CHIPS_SOLD_PER_DOLLAR,
    DOLLAR,
    chips_text,
    counted_chips,
    dollars_text,
)
from dicehall.casino.games.registry import GAMES
from dicehall.casino.games.round import Round
from dicehall.casino.player import stats
from dicehall.casino.player.achievements import Achievements
from dicehall.casino.player.books import Books
from dicehall.casino.player.feats import feats_of_luck, feats_of_skill
from dicehall.casino.player.history import History
from dicehall.casino.player.items import GOLD, Item
from dicehall.casino.player.settings import Settings
from dicehall.casino.player.stats import GameStats
from dicehall.casino.save import SaveFile

OPENING_CHIPS = 1000 * CHIP
OPENING_DOLLARS = 100 * DOLLAR
RESTAKE = 100 * CHIP

# The accounts. Chips come from GIFTS and the CAGE, so neither a restake nor the store
# touches the HOUSE. A round in progress keeps its stake in an account of its table's.
WALLET, HOUSE, CAGE, GIFTS = "chips/wallet", "chips/house", "chips/cage", "chips/gifts"
ULTRA, ULTRA_SEATS = "chips/ultra", "chips/ultra-seats"
ON_TABLE = "chips/table/"
CASH, TILL, CASH_GIFTS = "dollars/wallet", "dollars/till", "dollars/gifts"
_HABIT = "habit/"


class RefusedError(ValueError):
    """The player cannot afford it, or has no use for it. Nothing has changed."""


class Ledger(NamedTuple):
    balance: int
    collected: int
    paid: int
    # Pots that nobody won at Ultra. They never came from the wallet.
    ultra: int


class Player:
    """Each method is one transaction; `with player.books.saving():` makes several into one."""

    def __init__(self, save: SaveFile) -> None:
        self.save = save
        self.books = books = Books(save)
        self.history = History(save)
        self.achievements = Achievements(save)
        # Each game's stats as they stood before its first round or decision of this sitting.
        self._before: dict[str, GameStats] = {}
        if min(self.chips, self.dollars) < 0:
            raise save.damaged("the wallet is overdrawn")
        # By game: the stakes of rounds that a kill or a power cut left unfinished.
        self.refunds = {
            name.removeprefix(ON_TABLE): balance
            for name, balance in books.balances().items()
            if name.startswith(ON_TABLE) and balance > 0
        }
        with books.saving():
            if not books.balances():
                self.reset()
            for key, stake in self.refunds.items():
                books.move(ON_TABLE + key, WALLET, stake)

    @property
    def chips(self) -> int:
        return self.books.balance(WALLET)

    @property
    def dollars(self) -> int:
        return self.books.balance(CASH)

    @property
    def ledger(self) -> Ledger:
        books = self.books
        collected, paid = books.tally("house/collected"), books.tally("house/paid")
        return Ledger(books.balance(HOUSE), collected, paid, books.balance(ULTRA))

    @property
    def settings(self) -> Settings:
        return self.books.settings

    @property
    def style(self) -> Style:
        return self.settings.style(owns_gold=bool(self.owned(GOLD)))

    def own_dice(self) -> list[str]:
        earned = {each.dice for each in self.achievements.earned()}
        bought = [GOLD.key] * bool(self.owned(GOLD))
        return [name for name in DICE if name in (CLASSIC.dice, *bought, *earned)]

    def own_felts(self) -> list[str]:
        earned = {each.felt for each in self.achievements.earned()}
        return [name for name in FELTS if name in (CLASSIC.felt, *earned)]

    @property
    def peak_chips(self) -> int:
        return self.books.tally("wallet/peak")

    @property
    def restakes(self) -> int:
        return self.books.tally("wallet/restakes")

    @property
    def has_played(self) -> bool:
        """Whether anything was bet or bought since the wallet was opened, reset or imported."""
        return bool(self.books.tally("wallet/uses"))

    @property
    def jackpot(self) -> int:
        """Luck Bet's. It is a promise by the house, not an account: a sweep is a round's win."""
        return self.books.tally("luck-bet/jackpot")

    def set_jackpot(self, amount: int) -> None:
        self.books.set_tally("luck-bet/jackpot", amount)

    def configure(self, **changes: Any) -> None:
        self.books.configure(self.settings._replace(**changes))

    def stats(self, key: str) -> GameStats:
        return stats.read_stats(self.books, key)

    def sitting(self) -> dict[str, GameStats]:
        """By game: what has been played since the save was opened, reset or imported."""
        return {key: stats.since(before, self.stats(key)) for key, before in self._before.items()}

    def bankroll(self) -> list[tuple[int, int]]:
        return stats.read_bankroll(self.save)

    def record(self, key: str, played: Round[Any]) -> None:
        """Bring the books up to date with a round: call it at the start and after each action."""
        books, table = self.books, ON_TABLE + key
        extra = played.staked - books.balance(table)
        if not (extra or played.finished):
            return
        with books.saving():
            self._spend(WALLET, table, extra)
            if played.finished:
                books.move(table, HOUSE, played.staked)
                books.move(HOUSE, WALLET, played.returned)
                books.add("house/paid" if played.net > 0 else "house/collected", abs(played.net))
                books.raise_to("wallet/peak", self.chips)
                self._mark_sitting(key)
                stats.count_round(books, key, played)
                if played.staked:
                    books.add("wallet/rounds")
                    stats.chart_bankroll(self.save, books.tally("wallet/rounds"), self.chips)

    def keep_on_table(self, key: str, amount: int) -> None:
        """For bets that outlive a round: the wallet makes up, or takes back, the difference."""
        extra = amount - self.books.balance(ON_TABLE + key)
        with self.books.saving():
            if extra > 0:
                self._spend(WALLET, ON_TABLE + key, extra)
            elif extra:
                self.books.move(ON_TABLE + key, WALLET, -extra)
                self.books.raise_to("wallet/peak", self.chips)

    def habit(self, key: str) -> str:
        """How the player left a table set, in the table's own words. Empty if they never did."""
        return self.save.read_document(_HABIT + key) or ""

    def set_habit(self, key: str, text: str) -> None:
        self.save.write_document(_HABIT + key, text)

    def grade(self, key: str, cost: int, *, mistake: bool) -> None:
        """Count a decision, and what it cost on average against the best one."""
        self._mark_sitting(key)
        stats.count_decision(self.books, key, cost, mistake=mistake)

    def count_best_moves(self, key: str, *, best: bool) -> None:
        """A graded best move adds to the run of them, and anything else ends it."""
        name = f"best/{key}"
        if best or self.books.tally(name):
            self.books.set_tally(name, self.books.tally(name) + 1 if best else 0)
            self.achievements.reach((name, self.books.tally(name)))

    def count_feats(self, played: Round[Any], *, helped: bool) -> None:
        """For a recorded round, which is `helped` if the coach or a bot had a hand in it."""
        games = sum(self.books.tally(f"stats/{key}/rounds") > 0 for key in GAMES)
        skill = () if helped else feats_of_skill(played)
        self.achievements.reach(("games", games), *feats_of_luck(played), *skill)

    def take_ultra_pot(self, pot: int) -> None:
        self.books.move(ULTRA_SEATS, ULTRA, pot)

    def could_raise(self, amount: int) -> bool:
        """Whether the wallet would cover `amount` with every dollar exchanged."""
        return self.chips + self.dollars // DOLLAR * CHIPS_SOLD_PER_DOLLAR * CHIP >= amount

    def restake(self) -> None:
        with self.books.saving():
            self.books.move(GIFTS, WALLET, RESTAKE)
            self.books.add("wallet/restakes")

    def buy_chips(self, whole_dollars: int) -> None:
        with self.books.saving():
            self._spend(CASH, TILL, whole_dollars * DOLLAR)
            self.books.move(CAGE, WALLET, whole_dollars * CHIPS_SOLD_PER_DOLLAR * CHIP)
            self.books.raise_to("wallet/peak", self.chips)

    def sell_chips(self, whole_dollars: int) -> None:
        with self.books.saving():
            self._spend(WALLET, CAGE, whole_dollars * CHIPS_BOUGHT_PER_DOLLAR * CHIP)
            self.books.move(TILL, CASH, whole_dollars * DOLLAR)

    def owned(self, item: Item) -> int:
        return self.books.tally(f"item/{item.key}")

    def buy(self, item: Item) -> None:
        if item.permanent and self.owned(item):
            raise RefusedError(f"You already have the {item.name}.")
        with self.books.saving():
            self._spend(CASH, TILL, item.price)
            self.books.add(f"item/{item.key}")
            if item is GOLD:
                self.configure(dice=GOLD.key)

    def use(self, item: Item) -> None:
        if item.permanent or not self.owned(item):
            raise RefusedError(f"You have no {item.name} to use up.")
        self.books.add(f"item/{item.key}", -1)

    def reset(self, chips: int = OPENING_CHIPS, dollars: int = OPENING_DOLLARS) -> None:
        """A new wallet, ledger, stats and history. All else stays."""
        with self.books.saving():
            self.books.clear()
            self.history.clear()
            self._before.clear()
            self.books.move(GIFTS, WALLET, chips)
            self.books.move(CASH_GIFTS, CASH, dollars)
            self.books.raise_to("wallet/peak", chips)
            self.save.run("DELETE FROM bankroll")
            self.save.run("DELETE FROM documents WHERE name GLOB ?", (f"{_HABIT}*",))
            stats.chart_bankroll(self.save, 0, chips)

    def _mark_sitting(self, key: str) -> None:
        if key not in self._before:
            self._before[key] = self.stats(key)

    def _spend(self, source: str, target: str, amount: int) -> None:
        held = self.books.balance(source)
        if amount > held:
            if source == CASH:
                raise RefusedError(
                    f"That costs {dollars_text(amount)}; you have {dollars_text(held)}."
                )
            raise RefusedError(f"That takes {counted_chips(amount)}; you have {chips_text(held)}.")
        self.books.move(source, target, amount)
        self.books.add("wallet/uses")
