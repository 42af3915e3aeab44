"""Avrae's notation, as the d20 package reads it."""

from __future__ import annotations

import re

from dicehall.dice.core.nodes import Dice, Node, Number
from dicehall.dice.core.points import Point
from dicehall.dice.core.stages import FilterDice, PickedExplode, PickedReroll, Picks
from dicehall.dice.core.steps import Bound, Reroll, Step
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.dialects.base import DialectReader, Rolls, as_written, exploding
from dicehall.dice.syntax.dialects.groups import Group

_COMPARISONS = {"==": "==", ">=": ">=", "<=": "<=", "!=": "!=", "≥": ">=", "≤": "<=", "≠": "!="}
_SYMBOLS = (*_COMPARISONS, "<", ">")
_SET_OPERATORS = ("k", "p")
_DICE_OPERATORS = (*_SET_OPERATORS, "rr", "ro", "ra", "e", "mi", "ma")
_COMMAND = re.compile(r"![a-z]{1,20}")
_BEFORE_FIRST = re.compile(r" *(?:!r(?:oll)?)?[ (+-]*")
_TENS = tuple(range(0, 100, 10))
_STARRED_WORDS = re.compile(r" *\*(?![ \d(d+-]|\.\d|$)")


class Reader(DialectReader):
    name = "Avrae"
    commands = re.compile(r"!r(?:oll)?(?= |$)")
    sigils = frozenset("aA!iI")
    products = ("*", "//", "/", "%")
    computes_dice = truncates = False
    never_words = (")", ",")

    # The latest dice or set, with its place in the text. Brackets around it pass operators on.
    _latest: tuple[Dice | Group, int, int] | None = None

    # The keep that `adv` or `dis` asks for, until it is used.
    _advantage = ""

    def paste_variables(self) -> None:
        """The bot takes the first `adv` or `dis` out of the text, and rolls a d20 for none."""

        def taken_out(word: re.Match[str]) -> str:
            self._advantage = "kh" if word[1].lower() == "adv" else "kl"
            return ""

        self.variables.paste(r"(?i)(?<!\S)(adv|dis)(?:\s+|$)", taken_out)
        self.variables.paste(r"(?i)^\s*!r(?:oll)?\s*$", lambda command: "1d20")

    def rolls(self, has_command: bool) -> Rolls:
        if command := _COMMAND.match(self.scanner.text, self.scanner.position):
            raise self.scanner.error(
                f"{command[0]} is a command of the bot's; only !r ROLL is read"
            )
        rolls = super().rolls(has_command)
        if self._advantage:
            self.hints.append("to Avrae, adv and dis change only a roll that starts with 1d20")
        return rolls

    def whole(self, amount: Node) -> Node:
        return self.exact.trunc(amount)

    def expression(self) -> Node:
        amount = self.sum()
        while symbol := self.operator(*_SYMBOLS):
            amount = self.exact.compare(amount, _COMPARISONS.get(symbol, symbol), self.sum())
        return amount

    def operator(self, *symbols: str) -> str:
        """A comment may be in Markdown's stars."""
        scanner = self.scanner
        if symbols[0] == "*" and _STARRED_WORDS.match(scanner.text, scanner.position):
            return ""
        return super().operator(*symbols)

    def operand(self) -> Node:
        scanner = self.scanner
        start, amount = scanner.position, super().operand()
        if self._latest and self._latest[1] == start:
            pool = self._latest[0]
            is_same = isinstance(pool, Dice) and isinstance(amount, Dice)
            self._latest = amount if is_same else pool, start, scanner.position  # type: ignore[assignment]
        return amount

    def starts_faces(self) -> bool:
        return self.scanner.peek() == "d"

    def listed_faces(self) -> tuple[int, ...] | None:
        return _TENS if self.scanner.take("%") else None

    def has_empty_dice(self, quantity: Node) -> bool:
        return quantity == Number(0)

    def modified(self, dice: Dice, sides: int, start: int) -> Node:
        is_first = self._advantage and _BEFORE_FIRST.fullmatch(self.scanner.text, 0, start)
        if is_first and dice == Dice(Number(1), range(1, 21)):
            dice = Dice(Number(2), dice.faces, (self.keep(self._advantage, 1),))
            self._advantage = ""
        return self._operated(dice, _DICE_OPERATORS, start)

    def _operated(self, dice: Dice, operators: tuple[str, ...], start: int) -> Node:
        for word, points in self._operations(operators):
            if dice.quantity != Number(0) and (step := self._step(dice, word, points)):
                dice = as_written(dice, step)
        self._latest = dice, start, self.scanner.position
        return self.term(dice, 0, start)

    def _operations(self, operators: tuple[str, ...]) -> list[tuple[str, tuple[Point, ...]]]:
        """Neighbours of one kind are one operation with several selectors."""
        scanner, found = self.scanner, list[tuple[str, tuple[Point, ...]]]()
        while word := scanner.take(*operators):
            kind, value = scanner.take("h", "l", "<", ">"), scanner.number()
            if value is None:
                example = "2" if word[0] == "m" else "3, h1, l1, <3 or >3"
                raise scanner.error(f"{word} needs a selector straight after it: {example}")
            if kind and word[0] == "m":
                raise DiceError(f"{word} takes a plain number, as in {word}2")
            merges = found and found[-1][0] == word and word[0] != "m"
            found.append((word, (*(found.pop()[1] if merges else ()), Point(kind or "=", value))))
        if found and (word := scanner.take(*_DICE_OPERATORS)):
            raise DiceError(f"{word} goes straight after dice; a set takes only k and p")
        return found

    def _step(self, dice: Dice, word: str, points: tuple[Point, ...]) -> Step | None:
        first = points[0]
        if word[0] == "m":
            return Bound(first.value) if word == "mi" else Bound(ceiling=first.value)
        if word in _SET_OPERATORS:
            if len(points) == 1 and first.operator in "hl":
                return self.keep(word.replace("p", "d") + first.operator, first.value)
            return FilterDice(Picks(points), word == "k")
        picks = Picks(tuple(point for point in points if point.value or point.operator not in "hl"))
        if not picks.points:
            return None
        if word == "ra":
            return PickedExplode(picks, True, 1)
        if word == "e":
            return (
                PickedExplode(picks, False)
                if picks.has_ranks
                else exploding(dice, "!", picks.points)
            )
        if word == "ro":
            return PickedReroll(picks, True) if picks.has_ranks else Reroll(once=picks.points)
        if picks.has_ranks:
            raise DiceError(
                "there is always a highest or lowest die, so rr can never clear; use ro"
            )
        return Reroll(picks.points)

    def enclosed(self) -> Node | None:
        scanner = self.scanner
        start, members, has_comma = scanner.position, list[Node](), False
        if not scanner.take("("):
            return None
        scanner.skip_spaces()
        first = last = scanner.position
        while not scanner.sees(")"):
            members.append(self.inner())
            last = scanner.position
            if not self.operator(","):
                break
            has_comma = True
        self.close(")", start)
        latest, is_set = self._latest, has_comma or not members
        pool = latest[0] if latest and not is_set and latest[1:] == (first, last) else None
        if isinstance(pool, Dice):
            return self._operated(pool, _SET_OPERATORS, start)
        operations = self._operations(_SET_OPERATORS)
        if not (operations or is_set):
            self._latest = (pool, start, scanner.position) if pool else None
            return members[0]
        group = pool or Group.of_totals(self.exact, members)
        for word, points in operations:
            group.choose(points, word == "k")
        self._latest = group, start, scanner.position
        return group.total()
