"""Hi-Lo: call each card against the last, at a price set by the cards really left."""

from collections.abc import Iterable
from enum import Enum
from random import Random

from dicehall.casino.games.cards.banked import BankedGame
from dicehall.casino.games.cards.deck import Deal, Shoe, Shuffle, rank
from dicehall.casino.games.game import BetKind, BettingPlan, Room, Rules
from dicehall.casino.games.round import Bet, Round

# The share of fair odds that a call pays, in hundredths.
FAIR_SHARE = 97


class Call(Enum):
    HIGHER = "higher"
    LOWER = "lower"
    CASH_OUT = "cash out"


HIGHER, LOWER, CASH_OUT = Call


def price(winners: int, left: int, share: int) -> tuple[int, int]:
    """What a right call multiplies the cash-out by, as a fraction. It is never below one."""
    numerator, denominator = share * left, 100 * winners
    return (numerator, denominator) if numerator > denominator else (1, 1)


class HiLoRound(Round[Call]):
    """`values[n]` is the cash-out while `cards[n]` shows, and `calls[n]` the call made on it.

    The prices multiply exactly, and only the cash-out is rounded down.
    """

    __slots__ = (
        "_deal",
        "_exact",
        "calls",
        "cards",
        "higher",
        "lower",
        "share",
        "unseen",
        "values",
    )

    def __init__(self, bet: Bet, deal: Deal, share: int) -> None:
        super().__init__((bet,))
        self.share = share
        self._deal = deal
        self._exact = (bet.stake, 1)
        self.unseen = [4] * 13
        self.cards: list[int] = []
        self.calls: list[Call] = []
        self.values = [bet.stake]
        self._turn()

    @property
    def left(self) -> int:
        return 52 - len(self.cards)

    def winners(self, call: Call) -> int:
        return self.higher if call is HIGHER else self.lower

    def value_after(self, call: Call) -> int:
        """The cash-out if `call` comes right."""
        numerator, denominator = self._exact_after(call)
        return numerator // denominator

    def passive(self) -> Call:
        return CASH_OUT

    def turnover(self) -> Iterable[tuple[str, int]]:
        # The margin is taken on every call, from all that rides on it.
        return [(self.bets[0].kind, sum(self.values[: len(self.calls)]))]

    def _actions(self) -> tuple[Call, ...]:
        if self.higher:
            return (HIGHER, LOWER, CASH_OUT) if self.lower else (HIGHER, CASH_OUT)
        return (LOWER, CASH_OUT) if self.lower else (CASH_OUT,)

    def _apply(self, action: Call) -> None:
        if action is CASH_OUT:
            self._settle(self.values[-1])
            return
        numerator, denominator = self._exact = self._exact_after(action)
        self.calls.append(action)
        showing = rank(self.cards[-1])
        rise = self._turn() - showing
        right = rise > 0 if action is HIGHER else rise < 0
        self.values.append(numerator // denominator if right else 0)
        if not right or not (self.higher or self.lower):
            self._settle(self.values[-1])

    def _exact_after(self, call: Call) -> tuple[int, int]:
        numerator, denominator = price(self.winners(call), self.left, self.share)
        return self._exact[0] * numerator, self._exact[1] * denominator

    def _turn(self) -> int:
        card = self._deal()
        self.cards.append(card)
        shown, unseen = rank(card), self.unseen
        unseen[shown] -= 1
        self.lower: int = sum(unseen[:shown])
        self.higher: int = self.left - self.lower - unseen[shown]
        return shown


# By strategy: how many calls it makes, each on the likelier side (higher, if they are level).
CALLS = {"cash out after 1 call": 1, "cash out after 2 calls": 2, "cash out after 4 calls": 4}


def _plan(strategy: str) -> BettingPlan:
    wanted = CALLS[strategy]

    def choose(played: HiLoRound, rng: Random) -> Call:
        if len(played.calls) >= wanted:
            return CASH_OUT
        return HIGHER if played.higher >= played.lower else LOWER

    return BettingPlan("run", strategy, choose=choose)


class HiLo(BankedGame[HiLoRound]):
    key = "hi-lo"
    title = "Hi-Lo"
    room = Room.CARDS
    blurb = "Higher or lower, for as long as your nerve holds"
    dice_arena_key = "hilo"
    kinds = (BetKind("run", "A run of calls"),)
    plans = tuple(_plan(strategy) for strategy in CALLS)

    def __init__(self, share: int = FAIR_SHARE, shuffle: Shuffle = Shoe) -> None:
        self.share = share
        self.shuffle = shuffle

    def decks(self, kind: str) -> int:
        return 1

    def deal(self, bet: Bet, shoe: Shoe, dealer: Deal, spare: int) -> HiLoRound:
        return HiLoRound(bet, dealer, self.share)

    def rules(self) -> Rules:
        def pays(winners: int) -> str:
            numerator, denominator = price(winners, 51, self.share)
            return f"{numerator / denominator:.2f}x" if winners else "-"

        shown = {"2": 0, "5": 3, "8": 6, "Jack": 9, "King": 11, "Ace": 12}
        return Rules(
            (
                "Call whether the next card from a single deck will be higher or lower. Aces are "
                "high, and an equal rank loses. Cash out when you like; one wrong call loses "
                "everything that is riding.",
                f"A right call multiplies the cash-out by {self.share}% of the fair odds on the "
                "cards that are left, so counting them gains nothing. However safe it was, it "
                "never lowers the cash-out. The figures include your stake.",
            ),
            (
                ("First card", "Higher pays", "Lower pays"),
                *((name, pays(4 * (12 - at)), pays(4 * at)) for name, at in shown.items()),
            ),
        )
