"""The odds of the same rolls at many values of some names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import prod
from typing import TypeAlias

from dicehall.chance.answers import QUICK_SHARE, answers
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.cap import may_move
from dicehall.chance.odds import Answer
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.results import RuleOdds
from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.core.constructs import Computed, ValueRef, Words
from dicehall.dice.core.conversions import NumberAsWords, PoolAsWords, TruthAsWords, WordsAsPool
from dicehall.dice.core.forms import Deck
from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.nodes import Dice, Node, walk
from dicehall.dice.syntax.sheets import Scope, ValueSheet

# Each name's value: a number, or a roll as text or as a tree.
Point: TypeAlias = Mapping[str, int | str | Node]

MOST_POINTS = 10_000
# Above any slot that the resolver gives out.
_FIRST_SLOT = 10**9
_MOST_COMPILED = 100
_MAKING_WORDS = (Deck, NumberAsWords, PoolAsWords, TruthAsWords, WordsAsPool)


def check_grid(names: Sequence[str], sizes: Sequence[int], asked: str) -> None:
    """`asked` is the flag or the function."""
    if len(set(names)) < len(names):
        raise DiceError(f"{asked} names {names[0]} twice")
    if not all(sizes):
        raise DiceError(f"{asked} has no values for {names[sizes.index(0)]}")
    if prod(sizes) > MOST_POINTS:
        raise DiceError(f"too many points for {asked}: the limit is {MOST_POINTS:,}")


def used_names(rolls: Sequence[Parsed]) -> set[str]:
    used = {function.name for roll in rolls if roll.rule for function in roll.rule.functions}
    return used.union(*(roll.variables for roll in rolls))


def check_used(rolls: Sequence[Parsed], names: Sequence[str], asked: str) -> None:
    used = used_names(rolls)
    for name in names:
        if name not in used:
            raise DiceError(f"{asked} has nothing to change: the roll does not use the name {name}")


def known_words(rolls: Sequence[Parsed]) -> set[str] | None:
    """The words that are written in some rolls; None if they can give any others."""
    words: set[str] = set()
    rules = [roll.rule for roll in rolls if roll.rule]
    for tree in (tree for r in rules for tree in (r.tree, *(f.body for f in r.functions))):
        for node in walk(tree):
            term = node.template.example if isinstance(node, Computed) else node
            if isinstance(node, _MAKING_WORDS) or (isinstance(term, Dice) and term.words):
                return None
            if isinstance(node, Words):
                if node.operands:
                    return None
                words.update(node.pieces)
    return words


class VariedRolls:
    """Reading and compiling a rule take far longer than its odds, so points share both.

    A name whose value is a number is compiled as a free slot. A point that fails there, or is slow,
    is read again with its values written in, which gives it the usual message or sample.
    """

    def __init__(
        self,
        texts: Sequence[str],
        scope: Scope,
        origin: str,
        dialect: str = "dicehall",
        limits: Limits = USUAL,
    ) -> None:
        self._texts, self._scope, self._origin = texts, scope, origin
        self._dialect, self._limits = dialect, limits
        self._cache = OddsCache()
        # By the point with slots in place of its numbers. None where that was found not to work.
        self._compiled: dict[object, list[RuleOdds] | None] = {}

    def scope_at(self, point: Point) -> Scope:
        values = tuple((n, str(v) if isinstance(v, int) else v) for n, v in point.items())
        return Scope((ValueSheet(values, self._origin), *self._scope.sheets))

    def parsed(self, point: Point) -> list[Parsed]:
        # Past the parser's cache, which would only fill with scopes that never come again.
        parse, scope = parse_text.__wrapped__, self.scope_at(point)
        return [parse(text, scope, self._limits, self._dialect) for text in self._texts]

    def answers(self, point: Point, seconds: float = MAX_SECONDS) -> list[Answer]:
        general, numbers = dict(point), {}
        for slot, (name, value) in enumerate(point.items(), _FIRST_SLOT):
            if isinstance(value, int) and abs(value) <= self._limits.value:
                general[name], numbers[slot] = ValueRef((), name, slot), value
        key = tuple(general.values())
        if key not in self._compiled and len(self._compiled) >= _MOST_COMPILED:
            self._compiled.popitem()
        with suppress(TooCostlyError, DiceError), budget(seconds * QUICK_SHARE):
            if key not in self._compiled:
                self._compiled[key] = None
                self._compiled[key] = self._compile(general, tuple(numbers))
            if rolls := self._compiled[key]:
                self._compiled[key] = None
                found = [roll.answer(numbers) for roll in rolls]
                self._compiled[key] = rolls
                if not any(may_move(each, self._cache.cap_chance) for each in found):
                    return found
        return answers(self.parsed(point), seconds, self._cache, brief=True)

    def _compile(self, point: Point, slots: tuple[int, ...]) -> list[RuleOdds] | None:
        # A dialect pastes a value's text into the roll.
        if not slots or self._dialect != "dicehall":
            return None
        rolls = []
        for parsed in self.parsed(point):
            if parsed.rule is None:
                return None
            for function in parsed.rule.functions:
                function.captures += slots
            rolls.append(RuleOdds(parsed, parsed.rule, self._cache))
        return rolls
