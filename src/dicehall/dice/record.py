"""A Roll: every die and what happened to it. Views are built from the flat log on demand."""

from __future__ import annotations

import random
from collections import Counter
from typing import Literal, NamedTuple

from dicehall.dice.build import constant
from dicehall.dice.parsed import Parsed
from dicehall.dice.pool import Entry, Log, Story
from dicehall.dice.printer import notation
from dicehall.dice.rules import kept_ranks
from dicehall.dice.tree import Dice, Negate, Node, Product, Sum, children, has_dice


class RolledDie(NamedTuple):
    """One die of a term.

    `value` is what it counts as. `landed` is the face that came up, before any bound or
    penetration, and `rerolled` the faces thrown out first. A compounded die has several faces in
    `landed`, and their values in `chain`. `exploded` marks a die that an explosion added, and
    `cause` is the index of the die that did it.
    """

    value: int
    kept: bool
    exploded: bool
    crit: bool
    fumble: bool
    rerolled: tuple[int, ...]
    chain: tuple[int, ...]
    landed: tuple[int, ...]
    cause: int | None


class Term(NamedTuple):
    """One dice term. `faces` is None for a die numbered from 1 to `sides`."""

    notation: str
    sides: int
    faces: tuple[int, ...] | None
    label: str
    multiplier: int
    subtotal: int
    dice: tuple[RolledDie, ...]
    capped: bool
    wild: Literal["success", "failure", ""]


class Roll:
    """The record of one roll. `str()` gives its breakdown."""

    __slots__ = ("_log", "_parsed", "_terms", "total")

    def __init__(self, parsed: Parsed, total: int, log: Log) -> None:
        self.total = total
        self._parsed = parsed
        self._log = log
        self._terms: tuple[Term, ...] | None = None

    @property
    def expression(self) -> str:
        return self._parsed.text

    @property
    def comment(self) -> str:
        return self._parsed.comment

    @property
    def terms(self) -> tuple[Term, ...]:
        """Every dice term, in the order rolled."""
        if self._terms is None:
            multipliers = _multipliers(self._parsed.tree, 1) or [1] * len(self._log)
            self._terms = tuple(map(_term, self._log, multipliers))
        return self._terms

    @property
    def modifier(self) -> int:
        """What a plain sum adds to its terms; 0 for any other expression."""
        if _multipliers(self._parsed.tree, 1) is None:
            return 0
        return self.total - sum(term.subtotal for term in self.terms)

    @property
    def target(self) -> int | None:
        stake = self._parsed.stake
        return stake.target if stake else None

    @property
    def goal(self) -> Literal["over", "under"] | None:
        stake = self._parsed.stake
        return stake.goal if stake else None

    @property
    def margin(self) -> int | None:
        """How far the stake was made by; negative on a miss."""
        stake = self._parsed.stake
        return stake.margin(self.total) if stake else None

    @property
    def success(self) -> bool | None:
        margin = self.margin
        return None if margin is None else margin >= 0

    @property
    def verdict(self) -> str:
        """The stake's outcome in words; empty without a stake."""
        margin = self.margin
        if margin is None:
            return ""
        if margin == 0:
            return "success on the number"
        return f"success by {margin}" if margin > 0 else f"failure by {-margin}"

    @property
    def capped(self) -> bool:
        """Whether an explosion reached its cap."""
        return any(story and story.capped for _, _, _, story in self._log)

    def __int__(self) -> int:
        return self.total

    def __str__(self) -> str:
        from dicehall.dice.breakdown import breakdown

        return breakdown(self, self._parsed, self._log)

    def __repr__(self) -> str:
        return f"<Roll {self}>"


def evaluate(parsed: Parsed, rng: random.Random | None = None) -> Roll:
    """Roll once, drawing from `rng` or else from the `random` module."""
    log: Log = []
    bits = random.getrandbits if rng is None else rng.getrandbits
    return Roll(parsed, parsed.program(bits, log), log)


def _multipliers(node: Node, sign: int) -> list[int] | None:
    """Each dice term's multiplier if `node` is a plain sum, or else None."""
    if not has_dice(node):
        return []
    match node:
        case Dice():
            return None if has_dice(node.quantity) else [sign]
        case Negate():
            return _multipliers(node.operand, -sign)
        case Sum():
            parts = [_multipliers(term, sign) for term in node.terms]
            return None if None in parts else [each for part in parts for each in part or ()]
        case Product() if all(operator == "*" for operator, _ in node.steps):
            rolled = []
            for factor in children(node):
                if has_dice(factor):
                    rolled.append(factor)
                else:
                    sign *= constant(factor)
            if len(rolled) == 1 and not isinstance(rolled[0], Sum):
                return _multipliers(rolled[0], sign)
    return None


def chains(dice: Dice, values: list[int], story: Story | None) -> list[list[int]]:
    """For each die of a term, its places in the draw: several when it compounds."""
    if story is None or dice.explosion != "!!":
        return [[place] for place in range(len(values))]
    places: list[list[int]] = [[] for _ in values]
    for place, root in enumerate(story.roots):
        places[root].append(place)
    return places


def _term(entry: Entry, multiplier: int) -> Term:
    pool, subtotal, values, story = entry
    dice, bound = pool.dice, pool.rules.bound
    natural = story.natural if story else values
    lowest, highest = dice.lowest_face, dice.highest_face
    kept = _kept_places(dice, values)
    rolled = []
    for index, places in enumerate(chains(dice, values, story)):
        landed = tuple(natural[place] for place in places)
        face, is_kept = bound(landed[0]), index in kept
        cause = story.causes.get(index) if story else None
        thrown_out = [f for place in places for f in story.rerolled.get(place, ())] if story else ()
        rolled.append(
            RolledDie(
                value=values[index],
                kept=is_kept,
                exploded=cause is not None,
                crit=is_kept and face == highest,
                fumble=is_kept and face == lowest,
                rerolled=tuple(thrown_out),
                chain=tuple(map(bound, landed)) if dice.explosion == "!!" else (),
                landed=landed,
                cause=cause,
            )
        )
    first = values[0] if dice.is_wild and values else None
    return Term(
        notation=notation(dice._replace(label="")),
        sides=len(dice.faces),
        faces=None if dice.is_numbered else tuple(dice.faces),
        label=dice.label,
        multiplier=multiplier,
        subtotal=subtotal * multiplier,
        dice=tuple(rolled),
        capped=bool(story and story.capped),
        wild="success" if first == highest else "failure" if first == lowest else "",
    )


def _kept_places(dice: Dice, values: list[int]) -> set[int]:
    start, stop = kept_ranks(dice.keeps, len(values))
    wanted = Counter(sorted(values)[start:stop])
    kept = set()
    # Of two equal dice, the one rolled first is kept.
    for place, value in enumerate(values):
        if wanted[value]:
            wanted[value] -= 1
            kept.add(place)
    return kept
