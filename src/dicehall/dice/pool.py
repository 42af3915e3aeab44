"""Rolling one dice term.

The order of the draws here is a promise: a seed gives the same dice in every release.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from dicehall.dice.rules import EXPLOSION_CAP, explosion_cap, kept_ranks, rules_of
from dicehall.dice.tree import Dice

Bits: TypeAlias = Callable[[int], int]


class Story:
    """What befell a term's dice beyond being drawn. Dice are known by their place in the draw."""

    __slots__ = ("capped", "causes", "natural", "rerolled", "roots")

    def __init__(self, quantity: int) -> None:
        self.natural: list[int] = []
        self.rerolled: dict[int, list[int]] = {}
        # For an extra die, the die whose explosion added it.
        self.causes: dict[int, int] = {}
        # For every die, the first of its chain.
        self.roots = list(range(quantity))
        self.capped = False


# A term, its subtotal, the values that competed for the keep, and their story if they have one.
Entry: TypeAlias = tuple["Pool", int, list[int], Story | None]
Log: TypeAlias = list[Entry]


class Pool:
    __slots__ = ("_faces", "_has_story", "_quantity", "_sides", "_width", "dice", "rules")

    def __init__(self, dice: Dice, quantity: int) -> None:
        self.dice = dice
        self.rules = rules_of(dice)
        self._quantity = quantity
        self._sides = len(dice.faces)
        self._width = self._sides.bit_length()
        # A small tuple indexes faster than a range.
        self._faces = tuple(dice.faces) if self._sides <= 100 else dice.faces
        self._has_story = bool(
            dice.reroll or dice.reroll_once or dice.explosion or self.rules.is_bounded
        )

    def roll(self, bits: Bits, log: Log, quantity: int | None = None) -> int:
        if quantity is None:
            quantity = self._quantity
        if self._has_story:
            story = Story(quantity)
            values = self._roll_with(story, bits, quantity)
        else:
            story, values = None, self._draw(bits, quantity)
        dice, kept = self.dice, values
        if dice.keeps:
            start, stop = kept_ranks(dice.keeps, len(values))
            kept = sorted(values)[start:stop]
        subtotal = sum(map(self.rules.score, kept) if dice.successes else kept)
        log.append((self, subtotal, values, story))
        return subtotal

    def _draw(self, bits: Bits, quantity: int) -> list[int]:
        """Python 3.11's randint, written out: faster, and safe from changes to it."""
        faces, sides, width = self._faces, self._sides, self._width
        drawn = []
        while quantity:
            index = bits(width)
            if index < sides:
                drawn.append(faces[index])
                quantity -= 1
        return drawn

    def _settle(self, story: Story, bits: Bits) -> int:
        """Draw one die, finish its rerolls and bound it."""
        rules = self.rules
        (face,) = self._draw(bits, 1)
        may_reroll_once = True
        while True:
            if face not in rules.reroll:
                if not may_reroll_once or face not in rules.reroll_once:
                    break
                may_reroll_once = False
            story.rerolled.setdefault(len(story.natural), []).append(face)
            (face,) = self._draw(bits, 1)
        story.natural.append(face)
        return rules.bound(face)

    def _roll_with(self, story: Story, bits: Bits, quantity: int) -> list[int]:
        values = [self._settle(story, bits) for _ in range(quantity)]
        explosion = self.dice.explosion
        if self.dice.is_wild:
            self._go_wild(story, bits, values)
        elif explosion:
            self._explode(story, bits, values)
        if explosion == "!p":
            values[quantity:] = [value - 1 for value in values[quantity:]]
        elif explosion == "!!":
            for root, value in zip(story.roots[quantity:], values[quantity:], strict=True):
                values[root] += value
            del values[quantity:]
        return values

    def _add(self, story: Story, bits: Bits, values: list[int], cause: int) -> None:
        story.causes[len(values)] = cause
        story.roots.append(story.roots[cause])
        values.append(self._settle(story, bits))

    def _explode(self, story: Story, bits: Bits, values: list[int]) -> None:
        shared = self.dice.explosion == "!"
        allowance = [explosion_cap(len(values))] if shared else [EXPLOSION_CAP] * len(values)
        # The list grows as it is read, which takes extra dice in the order of their causes.
        for place, value in enumerate(values):
            account = 0 if shared else story.roots[place]
            if value in self.rules.explodes and allowance[account]:
                self._add(story, bits, values, place)
                allowance[account] -= 1
                story.capped |= not allowance[account]

    def _go_wild(self, story: Story, bits: Bits, values: list[int]) -> None:
        batch = len(values) if self.dice.explosion == "wild" else 1
        wild = 0
        for _ in range(EXPLOSION_CAP):
            if not values or values[wild] not in self.rules.explodes:
                return
            cause, wild = wild, len(values)
            for _ in range(batch):
                self._add(story, bits, values, cause)
        story.capped = True
