"""What rules add to a dice term: more faces and modifiers, and numbers in brackets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from dicehall.dice.core.constructs import Words
from dicehall.dice.core.nodes import ONE, Dice, Node, Number
from dicehall.dice.core.points import Point
from dicehall.dice.core.stages import (
    MOST_BUDGET,
    FilterDice,
    PickedExplode,
    PickedReroll,
    Picks,
    StageStep,
    Worth,
)
from dicehall.dice.core.steps import Explode, Mark, Sort, Step, Unique
from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build
from dicehall.dice.syntax.scanner import DIGITS, Scanner
from dicehall.dice.syntax.terms import TermReader
from dicehall.dice.syntax.words import read_words
from dicehall.dice.text import printable

_FACES = 'listed faces are numbers, ranges or words in braces, as in d{0,0,1..3} or d{"a":3, "b"}'
_PICKS = "braces pick dice by value or by rank, as in 4d6only{>2} or 4d6ro{l1,h1}upto1"
_WORTHS = "as says what dice are worth, as in 6d6as{1:-1, <4:-face, even:1, else:0}"


class RuleTermReader(TermReader):
    """`blank` reads a number in brackets, and returns None if it is not known yet."""

    first_of_modifiers = TermReader.first_of_modifiers | set("us~oa")
    explosions = ("!o", *TermReader.explosions)

    def __init__(
        self, scanner: Scanner, blank: Callable[[], int | None], operand: Callable[[], Node]
    ) -> None:
        super().__init__(scanner, lambda: 1)
        self._blank = blank
        self._operand = operand
        self._has_blanks = False
        # The faces that have rolls in their words, by the text that stands on the die.
        self.rolled_faces: dict[str, Words] = {}

    def number(self, signed: bool = False, stand_in: int = 1) -> int | None:
        if not self.scanner.sees("("):
            return super().number(signed)
        value = self._blank()
        self._has_blanks |= value is None
        return stand_in if value is None else value

    def modifier(self, dice: Dice, start: int) -> Step | None:
        scanner = self.scanner
        if step := self._staged() or self._mark(start):
            return step
        if scanner.take("u"):
            return Unique()
        if not scanner.take("s"):
            return super().modifier(dice, start)
        drops = scanner.peek(1) in DIGITS or scanner.sees("dl", "dh")
        return Sort(not drops and bool(scanner.take("d")))

    def _staged(self) -> Step | None:
        scanner = self.scanner
        if scanner.sees("!only{"):
            return Explode.spelled(scanner.take("!"))
        word = scanner.take("~", "as{", "only{", "except{", "r{", "ro{", "!{", "!o{").rstrip("{")
        if word in ("", "~"):
            return StageStep() if word else None
        if word == "as":
            return Worth(tuple([(self._pick(), self._worth()) for _ in self._items()]))
        picks = Picks(tuple([self._pick("h", "l") for _ in self._items()]))
        if word in ("only", "except"):
            return FilterDice(picks, word == "only")
        budget = self._needed_number(_PICKS) if scanner.take("upto") else None
        if budget is not None and not 1 <= budget <= MOST_BUDGET:
            raise DiceError(f"upto takes a number from 1 to {MOST_BUDGET:,}")
        if word == "r" and budget is None:
            raise scanner.error("r with braces needs a limit, as in 4d6r{l1}upto2; ro rerolls once")
        return (PickedReroll if "r" in word else PickedExplode)(picks, "o" in word, budget or 0)

    def _items(self) -> Iterator[None]:
        """Stops at each item of a list in braces."""
        while True:
            self.scanner.skip_spaces()
            yield
            if self.scanner.skip_spaces() not in (",", "}"):
                raise self.scanner.error(_PICKS)
            if self.scanner.take(",", "}") == "}":
                return

    def _pick(self, *ranks: str) -> Point:
        if word := self.scanner.take("even", "odd", "else"):
            return Point(word, 0)
        rank = self.scanner.take(*ranks)
        point = Point(rank, self._needed_number(_PICKS)) if rank else self.point()
        if point is None or (rank and point.value < 0):
            raise self.scanner.error(_PICKS)
        return point

    def _worth(self) -> int | None:
        if self.scanner.skip_spaces() != ":":
            raise self.scanner.error(_WORTHS)
        self.scanner.position += 1
        self.scanner.skip_spaces()
        return None if self.scanner.take("-face") else self._needed_number(_WORTHS)

    def _mark(self, start: int) -> Step | None:
        if self.scanner.take("crit"):
            return Mark(crits=(self._needed_point(start, "20"),))
        if self.scanner.take("fumble"):
            return Mark(fumbles=(self._needed_point(start, "1"),))
        if not self.scanner.take("match"):
            return None
        size, point = self.number(), self.point()
        return Mark(matching=2 if size is None else max(1, size), matched=(point,) if point else ())

    def listed_die(self) -> Dice:
        scanner = self.scanner
        faces: list[int | str] = []
        weights: list[int] = []
        while True:
            listed = self._listed_faces()
            weight = self._weight() if scanner.skip_spaces() == ":" else 1
            if scanner.skip_spaces() not in (",", "}"):
                raise scanner.error(_FACES)
            is_last = scanner.take(",", "}") == "}"
            if is_last and not faces and weight == 1 and isinstance(listed, range):
                return Dice(ONE, listed)
            faces += listed
            weights += [weight] * len(listed)
            build.numbered_faces(len(faces))
            if is_last:
                return build.listed_die(faces, weights)

    def _listed_faces(self) -> range | list[int | str]:
        scanner = self.scanner
        if scanner.skip_spaces() in ('"', "'"):
            start, words = scanner.position, read_words(scanner, self._operand)
            if not words.operands:
                return [words.pieces[0]]
            text = printable(scanner.since(start)[1:-1])
            self.rolled_faces[text] = words
            return [text]
        low = self._needed_number()
        scanner.skip_spaces()
        if not scanner.take(".."):
            return [low]
        high = self._needed_number()
        if self._has_blanks:
            return [low]
        if high < low:
            raise DiceError(f"the range {low}..{high} has no faces in it")
        build.numbered_faces(high - low + 1)
        return range(low, high + 1)

    def _weight(self) -> int:
        self.scanner.position += 1
        return self._needed_number()

    def _needed_number(self, usage: str = _FACES) -> int:
        self.scanner.skip_spaces()
        if (value := self.number(signed=True)) is None:
            raise self.scanner.error(usage)
        return value


class TermTemplate(Value):
    """A term's text around its blanks, which is read again once their numbers are known."""

    pieces: tuple[str, ...]

    @property
    def example(self) -> Dice:
        return _filled(self.pieces, (None,) * (len(self.pieces) - 1))

    def fill(self, numbers: tuple[int, ...]) -> Dice:
        return _filled(self.pieces, numbers)


@lru_cache(maxsize=256)
def _filled(pieces: tuple[str, ...], numbers: tuple[int | None, ...]) -> Dice:
    scanner, waiting = Scanner("(".join(pieces)), iter(numbers)

    def blank() -> int | None:
        scanner.position += 1
        number = next(waiting)
        return None if number is None else int(number)

    # With more than one die, a `d1` among the pieces is a drop, as it was when they were written.
    return RuleTermReader(scanner, blank, Node).read(Number(2), 0).but(quantity=ONE)
