"""The odds of the same rolls at many values of some names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from dicehall.chance.answers import QUICK_SHARE, answers
from dicehall.chance.budget import MAX_SECONDS, TooCostlyError, budget
from dicehall.chance.cap import may_move
from dicehall.chance.odds import Answer
from dicehall.chance.rules.binding import OddsCache
from dicehall.chance.rules.results import RuleOdds
from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.core.constructs import ValueRef
from dicehall.dice.core.limits import USUAL, Limits
from dicehall.dice.core.nodes import Node
from dicehall.dice.syntax.sheets import Scope, ValueSheet

# Each name's value: a number, or a roll as text or as a tree.
Point: TypeAlias = Mapping[str, int | str | Node]

# Above any slot that the resolver gives out.
_FIRST_SLOT = 10**9
_MOST_COMPILED = 100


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

    def parsed(self, point: Point) -> list[Parsed]:
        values = tuple((n, str(v) if isinstance(v, int) else v) for n, v in point.items())
        scope = Scope((ValueSheet(values, self._origin), *self._scope.sheets))
        # Past the parser's cache, which would only fill with scopes that never come again.
        parse = parse_text.__wrapped__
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
