"""Reading one dice term: its faces and the modifiers that touch it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from dicehall.dice.core.constructs import Computed, Condition, Lookup, Template, Words
from dicehall.dice.core.nodes import FATE, ONE, Dice, Node, Number, is_constant
from dicehall.dice.core.points import Point
from dicehall.dice.core.steps import Bound, Count, Explode, Keep, Mark, Reroll, Sort, Step, Unique
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build
from dicehall.dice.syntax.scanner import DIGITS, Scanner
from dicehall.dice.syntax.words import read_words
from dicehall.dice.text import printable

KEEP_WORDS = {"kh": "kh", "kl": "kl", "k": "kh", "dh": "dh", "dl": "dl", "ph": "dh", "pl": "dl"}
_FACES = 'listed faces are numbers, ranges or words in braces, as in d{0,0,1..3} or d{"a":3, "b"}'
_AFTER_TERM = frozenset(("", *" +-*/,)}[]"))


class TermReader:
    """Reads from the `d` on. `inner` reads the expression after a bracket or a brace.

    A number in brackets is a blank: the term is read with a stand-in for it, and read again, as a
    `TermTemplate`, once the number is known.
    """

    # Whether a keep was written before a step that applies first.
    kept_first = False

    def __init__(self, scanner: Scanner, start: int, inner: Callable[[str], Node]) -> None:
        self.scanner = scanner
        self._start = start
        self._inner = inner
        # Where each blank begins and ends, and what stands in it.
        self._blanks: list[tuple[int, int, Node]] = []
        # The faces that have rolls in their words, by the text that stands on the die.
        self._rolled_faces: dict[str, Words] = {}

    def read(self, quantity: Node) -> Node:
        scanner = self.scanner
        first, dice = scanner.position, self.dice(quantity)
        if self._rolled_faces:
            return self._as_lookup(dice)
        if not self._blanks:
            return dice
        starts, ends, numbers = zip(*self._blanks, strict=True)
        spans = zip((first + 1, *ends), (*starts, scanner.position), strict=True)
        head, *pieces = [scanner.original[start:end] for start, end in spans]
        template = TermTemplate(("d" + head, *pieces))
        if not all(map(is_constant, numbers)):
            return Computed((quantity, *numbers), template)
        try:
            return template.fill(tuple(map(build.constant, numbers))).but(quantity=quantity)
        except DiceError as error:
            raise DiceError(error.message) from None

    def dice(self, quantity: Node) -> Dice:
        scanner = self.scanner
        scanner.position += 1
        dice = self._faces(quantity)
        while scanner.chars[scanner.position] not in _AFTER_TERM and (step := self._modifier(dice)):
            changed = build.with_step(dice, step)
            if dice.steps and isinstance(step, Reroll | Bound | Explode) and dice.step(Keep):
                self.kept_first |= changed != dice
            dice = changed
        if dice.steps and (count := dice.step(Count)) and not count.successes:
            raise scanner.error("f subtracts failures from a count, as in 6d10cs>=6f1", self._start)
        return dice

    def _as_lookup(self, die: Dice) -> Node:
        """A die with rolls in its words is a lookup on the face that comes up."""
        if die.quantity != ONE or self._blanks:
            raise DiceError(
                "only a single, fixed die can have rolls in its words; use repeat or lookup"
            )
        die.at = self._start
        arms: list[Node] = []
        for face in dict.fromkeys(die.words):
            key = Words((), (face,))
            arms += (Condition((key,), "=="), self._rolled_faces.get(face, key))
        return Lookup((die, *arms))

    def number(self, signed: bool = False, stand_in: int = 1) -> int | None:
        scanner = self.scanner
        value = scanner.signed_number() if signed else scanner.number()
        return self.blank(stand_in) if value is None and scanner.peek() == "(" else value

    def blank(self, stand_in: int) -> int:
        start, number = self.scanner.position, self._inner("(")
        self._blanks.append((start, self.scanner.position, number))
        return stand_in

    def needed_number(self, usage: str) -> int:
        self.scanner.skip_spaces()
        if (value := self.number(signed=True)) is None:
            raise self.scanner.error(usage)
        return value

    def point(self) -> Point | None:
        operator = self.scanner.comparison()
        return self.scanner.point_with(operator, self.number(signed=bool(operator)))

    def _needed_point(self, example: str) -> Point:
        if (point := self.point()) is None:
            written = self.scanner.since(self._start)
            raise self.scanner.error(f"say which faces, as in {written}{example}")
        return point

    def items(self, usage: str) -> Iterator[None]:
        """Stops at each item of a list whose opening brace has been read."""
        while True:
            self.scanner.skip_spaces()
            yield
            if self.scanner.skip_spaces() not in (",", "}"):
                raise self.scanner.error(usage)
            if self.scanner.take(",", "}") == "}":
                return

    def _faces(self, quantity: Node) -> Dice:
        scanner = self.scanner
        if (kind := scanner.peek()) in DIGITS or kind == "(":
            if kind == "0" and scanner.digits() == "00":
                raise scanner.error("a percentile die is written d100 or d%")
            return Dice(quantity, build.numbered_faces(self.number() or 0))
        scanner.position += 1
        if kind == "{":
            return self._listed_die().but(quantity=quantity)
        return Dice(quantity, FATE if kind == "f" else build.numbered_faces(100))

    def _listed_die(self) -> Dice:
        faces: list[int | str] = []
        weights: list[int] = []
        runs = []
        for _ in self.items(_FACES):
            runs.append(run := self._listed_faces())
            is_weighted = self.scanner.skip_spaces() == ":" and self.scanner.take(":")
            weights += [self.needed_number(_FACES) if is_weighted else 1] * len(run)
            faces += run
            build.numbered_faces(len(faces))
        if len(runs) == 1 and isinstance(runs[0], range) and weights[0] == 1:
            return Dice(ONE, runs[0])
        return build.listed_die(faces, weights)

    def _listed_faces(self) -> range | list[int | str]:
        scanner = self.scanner
        if scanner.sees('"', "'"):
            start, words = scanner.position, read_words(scanner, lambda: self._inner("{"))
            if not words.operands:
                return [words.pieces[0]]
            self._rolled_faces[text := printable(scanner.since(start)[1:-1])] = words
            return [text]
        low = self.needed_number(_FACES)
        scanner.skip_spaces()
        if not scanner.take(".."):
            return [low]
        high = self.needed_number(_FACES)
        if self.has_stand_ins():
            return [low]
        if high < low:
            raise DiceError(f"the range {low}..{high} has no faces in it")
        build.numbered_faces(high - low + 1)
        return range(low, high + 1)

    def has_stand_ins(self) -> bool:
        return bool(self._blanks)

    def _modifier(self, dice: Dice) -> Step | None:
        scanner = self.scanner
        if not (found := _modifier_pattern().match(scanner.text, scanner.position)):
            return None
        # One die has none to drop, so `d6d1` is a sum.
        if found[0] == "d1" and dice.quantity == ONE and not dice.step(Explode):
            return None
        scanner.position = found.end()
        return _MODIFIERS[(found.lastindex or 0) - 1][1](self, found[0])

    def _keep(self, word: str) -> Step:
        amount = None if word == "d1" else self.number()
        if amount is not None and amount < 0:
            raise DiceError("the number of dice to keep or drop cannot be negative")
        return Keep(((KEEP_WORDS.get(word, "dl"), 1 if amount is None else amount),))

    def _reroll(self, word: str) -> Step:
        points = (self._needed_point("1"),)
        return Reroll(once=points) if word == "ro" else Reroll(points)

    def _bound(self, word: str) -> Step:
        is_floor = word.startswith("mi")
        bound = self.number(signed=True, stand_in=-(10**18) if is_floor else 10**18)
        if bound is None:
            written = self.scanner.since(self._start)
            raise self.scanner.error(f"{word} needs a number, as in {written}3")
        return Bound(bound) if is_floor else Bound(ceiling=bound)

    def _explode(self, word: str) -> Step:
        trigger = self.point()
        return Explode.spelled(word.replace("e", "!"), (trigger,) if trigger else ())

    def _count(self, word: str) -> Step:
        if word == "cs":
            return Count((self._needed_point(">=5"),))
        return Count(failures=(self._needed_point("1"),))

    def _mark(self, word: str) -> Step:
        if word == "crit":
            return Mark(crits=(self._needed_point("20"),))
        if word == "fumble":
            return Mark(fumbles=(self._needed_point("1"),))
        size, point = self.number(), self.point()
        return Mark(matching=2 if size is None else max(1, size), matched=(point,) if point else ())

    def _staged(self, word: str) -> Step:
        from dicehall.dice.syntax.staged import read_staged

        return read_staged(self, word.rstrip("{"))


# How each modifier is spelled, and what reads the rest of it. The first that fits wins.
_MODIFIERS: list[tuple[str, Callable[[TermReader, str], Step]]] = [
    (r"k[hl]?|[dp][hl]|d1(?![0-9])", TermReader._keep),
    (r"~|(?:as|only|except|ro?|!o?)\{", TermReader._staged),
    (r"crit|fumble|match", TermReader._mark),
    (r"r[or]?", TermReader._reroll),
    (r"m(?:in?|ax?)", TermReader._bound),
    (r"!(?:!(?!o?\{)|p(?![hl])|o(?!nly\{))?|e", TermReader._explode),
    (r"cs|f", TermReader._count),
    (r"u", lambda reader, word: Unique()),
    (r"s(?:d(?![hl0-9]))?", lambda reader, word: Sort(word == "sd")),
]


@cache
def _modifier_pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern, _ in _MODIFIERS))


class TermTemplate(Template):
    """It is filled by reading its text again."""

    @property
    def example(self) -> Dice:
        return _fill_template(self.pieces, None)

    def fill(self, numbers: tuple[int, ...]) -> Dice:
        return _fill_template(self.pieces, numbers)


class _TemplateReader(TermReader):
    """Each blank is a lone `(`. Without `numbers`, the stand-ins stay."""

    def __init__(self, pieces: tuple[str, ...], numbers: tuple[int, ...] | None) -> None:
        super().__init__(Scanner("(".join(pieces)), 0, lambda opener: Node())
        self._numbers = None if numbers is None else iter(numbers)

    def blank(self, stand_in: int) -> int:
        self.scanner.position += 1
        return stand_in if self._numbers is None else int(next(self._numbers))

    def has_stand_ins(self) -> bool:
        return self._numbers is None


@lru_cache(maxsize=256)
def _fill_template(pieces: tuple[str, ...], numbers: tuple[int, ...] | None) -> Dice:
    # With more than one die, a `d1` among the pieces is a drop, as it was when they were written.
    return _TemplateReader(pieces, numbers).dice(Number(2)).but(quantity=ONE)
