"""The checked nodes that decide what is rolled: conditions, choices, decks and `each`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from dicehall.dice.core.constructs import Construct, Given, Template
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Dice, Node
from dicehall.dice.core.pools import Pool
from dicehall.dice.errors import DiceError

MOST_CANDIDATES = 10_000
_MOST_DICE_IN_PARTS = 500_000


class Retry(Construct):
    """What a Given starts again. The resolver puts one above each, in the same function body."""


class Each(Construct):
    """A pool, and the roll that is made for each of its dice, with that die's value in `slot`."""

    name: str
    slot: int


class Choice(Construct):
    """`best` or `worst`. `judged` leads to the field whose mean decides, if there are fields.

    The `domain` is evaluated first, and gives the `candidates`. The `option` of the one that is
    chosen then runs, with that candidate in `slot`.
    """

    is_best: bool
    judged: tuple[str, ...]
    name: str = ""
    slot: int = 0
    # For the breakdown: whether the means are chances, and each option as it was written.
    of_truths: bool = False
    written: tuple[Node, ...] = ()

    def rolls_dice(self) -> bool:
        """Even with no dice, it is not simply evaluated."""
        return True

    @property
    def word(self) -> str:
        return "best" if self.is_best else "worst"

    @property
    def domain(self) -> tuple[Node, ...]:
        return self.operands[:-1]

    def candidates(self, *domain: Any) -> Sequence[Any]:
        """In the order that settles a tie: the first wins."""
        raise NotImplementedError

    def option(self, candidate: Any) -> Node:
        return self.operands[-1]

    def _check_count(self, count: int) -> None:
        if count > MOST_CANDIDATES:
            raise DiceError(f"{self.word} has too many options: the limit is {MOST_CANDIDATES:,}")


class ChooseOption(Choice):
    """Its operands are the options, and its candidates their places."""

    @property
    def domain(self) -> tuple[Node, ...]:
        return ()

    def candidates(self, *domain: Any) -> Sequence[int]:
        return range(len(self.operands))

    def option(self, candidate: int) -> Node:
        return self.operands[candidate]


class ChooseNumber(Choice):
    """The lowest number, the highest, and the roll."""

    def candidates(self, *domain: int) -> Sequence[int]:
        low, high = map(int, domain)
        if high < low:
            raise DiceError(f"{self.word} has no number to choose in {low}..{high}")
        self._check_count(high - low + 1)
        return range(low, high + 1)


class ChoosePart(Choice):
    """A pool and the roll. Parts that differ only in which of equal dice they hold are one."""

    def candidates(self, *domain: Pool) -> Sequence[Pool]:
        groups = domain[0].groups()
        self._check_count(count := prod([len(group) + 1 for group in groups]))
        if count * len(domain[0]) > _MOST_DICE_IN_PARTS:
            raise DiceError(f"{self.word} has too many dice to choose among")
        # As many as possible of the highest dice come first, and the sort keeps that order.
        heads = [[group[:n] for n in range(len(group), -1, -1)] for group in groups]
        parts = [Pool([die for head in part for die in head]) for part in product(*heads)]
        return sorted(parts, key=len, reverse=True)


class Deck(Construct):
    """Every face of a term. The operands are its number of dice, and the numbers of its blanks."""

    term: Dice | Template


class Draw(Construct):
    """A number, and the pool that so many dice are taken from. `of_words` is the pool's kind."""

    of_words: bool

    def rolls_dice(self) -> bool:
        return True


def deck_size(term: Dice, copies: int, limits: Limits) -> int:
    if copies < 0:
        raise DiceError(f"the number of decks came to {copies}")
    size = copies * (sum(term.weights) or len(term.faces))
    if size > limits.dice:
        raise DiceError(f"too many cards: the limit is {limits.dice:,} in a deck")
    return size


def check_draw(count: int, size: int) -> None:
    if count < 0:
        raise DiceError(f"the number to draw came to {count}")
    if count > size:
        advice = "; deck(d20) has every face of a die" * (size == 1)
        raise DiceError(f"cannot draw {count:,} from a pool of {size:,}{advice}")


def retried(checked: Node) -> Node:
    """Under a Retry, if it holds a condition that has none yet."""
    waiting = [checked]
    while waiting:
        if isinstance(node := waiting.pop(), Given):
            return Retry((checked,)).placed_like(node)
        if not isinstance(node, Retry):
            waiting += node.children()
    return checked
