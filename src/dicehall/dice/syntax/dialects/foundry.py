"""The notation of Foundry Virtual Tabletop."""

from __future__ import annotations

import re
from math import ceil

from dicehall.dice.core.nodes import Dice, Node, Number
from dicehall.dice.core.points import FaceSet, Point
from dicehall.dice.core.stages import (
    ELSE,
    EVEN,
    MOST_BUDGET,
    ODD,
    PickedExplode,
    PickedReroll,
    Picks,
    Worth,
)
from dicehall.dice.core.steps import Bound, Count, Keep, Reroll, Step
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax.dialects.base import (
    BLANK,
    CALL,
    DialectReader,
    Rolls,
    as_written,
    exploding,
)
from dicehall.dice.syntax.dialects.exact import negated, value_of
from dicehall.dice.syntax.dialects.groups import Group

_KEEPS = {"kh": "kh", "kl": "kl", "k": "kh", "dh": "dh", "dl": "dl", "d": "dl"}
_WORTHS = ("min", "max", "even", "odd", "cs", "cf", "df", "sf")
_MODIFIERS = re.compile(rf"(?:{'|'.join((*_WORTHS, *_KEEPS))}|rr?|xo?|ms|c|\d)*+")
_BARE_COMPARISON = "Foundry has no bare comparison; cs counts dice, as in 6d6cs>4"
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_CONDITION = re.compile(r" *(?:[<>?]|[=!]=|&&|\|\|)")
# A formula has no words before its first `[`, but for its dice, functions and variables.
_FORMULA = re.compile(r"(?:\}\w*|[^a-z\[#]|d[\dfc%(]\w*|[\w.]+ *\()*+[\[#]")
_VARIABLE = r"@\{([\w.-]+)\}|@(\w+(?:\.\w+)*)((?:[.-]\w+)*)"


class Reader(DialectReader):
    name = "Foundry"
    commands = re.compile(
        r"/(?:r(?:oll)?|gmr(?:oll)?|(?:b(?:lind)?|s(?:elf)?|p(?:ublic)?)r(?:oll)?)\b"
    )
    functions = {  # noqa: RUF012
        **dict.fromkeys(("floor", "ceil", "round", "trunc", "abs", "sign", "sqrt"), 1),
        **{"min": 0, "max": 0, "pow": 2, "clamp": 3},  # noqa: PIE800
    }
    sigils = frozenset("@")
    inline_roll = re.compile(r"\[\[")

    def paste_variables(self) -> None:
        def value(found: re.Match[str]) -> str:
            # A hyphen may be part of a name, or else it is a minus.
            name, rest, variables = found[1] or found[2], found[3] or "", self.variables
            if rest and (text := variables.find(found[0], name + rest)) is not None:
                return text
            written = found[0].removesuffix(rest)
            if (text := variables.find(written, name)) is not None:
                return text + rest
            if re.match(r"-[^\Wd\d]", rest):
                return variables.missing(found[0], name + rest)
            return variables.missing(written, name) + rest

        while self.variables.paste(_VARIABLE, value):
            pass

    def rolls(self, has_command: bool) -> Rolls:
        scanner = self.scanner
        scanner.skip_spaces()
        start = scanner.position
        is_chat = "[[" in scanner.text[start:] and not _FORMULA.match(scanner.text, start)
        if not scanner.sees("[[") and (has_command or not is_chat):
            return super().rolls(has_command)
        rolls = self.inline_rolls()
        if rolls[1:]:
            self.comment = ""
        elif caption := re.match(r"\{(.*)\} *$", scanner.cased[scanner.position :]):
            self.set_comment(caption[1])
        elif scanner.skip_spaces() in ("#", *"+-*/"):
            self.ending()
        return rolls

    def inline(self) -> Node:
        scanner = self.scanner
        opened = scanner.position
        scanner.position += len("[[")
        self.command()
        amount = self.expression()
        if self.operator("#") and (end := _inline_end(scanner.text, scanner.position)) >= 0:
            self.set_comment(scanner.original[scanner.position : end])
            scanner.position = end
        self.close("]]", opened)
        return amount

    def expression(self) -> Node:
        """Game data chooses as JavaScript does, with `a ? b : c`."""
        test, end = self.sum(), self.scanner.position
        if not _CONDITION.match(self.scanner.text, end):
            return test
        test = self._either(test)
        if self.operator("?"):
            chosen = self.inner()
            if not self.operator(":"):
                raise self.scanner.error("a : should follow, as in @level >= 5 ? 2d6 : 1d6")
            return self.exact.choose(test, chosen, self.inner())
        if not self.depth and not re.search(r"&&|\|\|", self.scanner.since(end)):
            self.scanner.position = end
            self.scanner.skip_spaces()
            raise self.scanner.error(_BARE_COMPARISON)
        return test

    def _either(self, first: Node) -> Node:
        """`a || b` and `a && b` give one of their sides, so `@bonus || 1` is a default."""
        amount = self._both(first)
        while self.operator("||"):
            amount = self.exact.once(amount)
            amount = self.exact.choose(amount, amount, self._both(self.sum()))
        return amount

    def _both(self, first: Node) -> Node:
        amount = self._compared(first)
        while self.operator("&&"):
            amount = self.exact.choose(amount, self._compared(self.sum()), Number(0))
        return amount

    def _compared(self, left: Node) -> Node:
        while symbol := self.operator("===", "!==", "==", "!=", "<=", ">=", "<", ">"):
            left = self._comparison(left, symbol[:2], self.sum())
        return left

    def _comparison(self, left: Node, symbol: str, right: Node) -> Node:
        """Most compare only variables, and so are settled here."""
        if (gap := value_of(self.exact.add([left, negated(right)]))) is None:
            return self.exact.compare(left, symbol, right)
        side = "<" if gap < 0 else ">" if gap > 0 else "="
        return Number(int(side != "=" if symbol == "!=" else side in symbol))

    def ending(self) -> None:
        scanner = self.scanner
        if self.operator("#"):
            self.set_comment(scanner.original[scanner.position :])
        elif scanner.skip_spaces() == "=":
            raise scanner.error(_BARE_COMPARISON)
        elif not scanner.at_end():
            self.variable()
            raise self.refusal()

    def primary(self) -> Node:
        scanner = self.scanner
        if scanner.peek() == "!":
            scanner.position += 1
            return self._comparison(self.nested(self.factor), "==", Number(0))
        scanner.take("math.")
        return super().primary()

    def starts_faces(self) -> bool:
        """A system's function may begin like a die, as `dcBonus(…)` does."""
        scanner = self.scanner
        call = scanner.sees("dc", "df") and CALL.match(scanner.text, scanner.position)
        return super().starts_faces() and not (call and not _MODIFIERS.fullmatch(call[1], 2))

    def computed_dice(self, quantity: Node, start: int) -> Node:
        """Part of a die is a whole one, and a negative number of dice subtracts them."""
        exact = self.exact
        if (known := value_of(quantity)) is not None:
            term = self.dice(Number(ceil(abs(known))), start)
            return negated(term) if known < 0 else term
        if not exact.may_be_negative(quantity):
            return self.dice(exact.ceil(quantity), start)
        quantity = exact.once(quantity)
        term = self.dice(exact.ceil(exact.abs(quantity)), start)
        return exact.times(term, exact.sign(quantity))

    def starts_other_faces(self) -> bool:
        return self.scanner.sees("dc") or super().starts_other_faces()

    def listed_faces(self) -> tuple[int, ...] | None:
        return (0, 1) if self.scanner.take("c") else super().listed_faces()

    def modified(self, dice: Dice, sides: int, start: int) -> Node:
        scanner, worths, margin = self.scanner, _Worths(), None
        lowest, top = dice.face_ends[0], sides if sides >= BLANK else dice.face_ends[1]
        while word := scanner.take(*_WORTHS, *_KEEPS, "rr", "r", "xo", "x", "ms", "c"):
            if word in _KEEPS:
                dice = as_written(dice, self.keep(_KEEPS[word], self.number() or 1))
            elif word in ("min", "max"):
                if (limit := self.number(signed=True)) is None:
                    raise scanner.error(f"{word} needs a number, as in {scanner.since(start)}3")
                worths.bound(word, limit)
            elif word in ("even", "odd"):
                worths.count(EVEN if word == "even" else ODD, is_success=True)
            elif word in ("cs", "cf") or (word == "c" and dice.faces == (0, 1)):
                usual = lowest if word == "cf" else top
                point = self._point(usual) or Point("=", usual)
                worths.count(point, is_success=word != "cf")
            elif word in ("df", "sf"):
                worths.deduct(self._point(), lowest, -1 if word == "df" else None)
            elif word == "ms":
                if (margin := self._point()) is None:
                    raise scanner.error(f"ms needs a target, as in {scanner.since(start)}>10")
            elif word == "c":
                scanner.position -= 1
                break
            else:
                dice = worths.applied(dice, is_last=False)
                if step := self._throw(dice, word, top if "x" in word else 1, sides):
                    dice = as_written(dice, step)
        term = self.term(worths.applied(dice, is_last=True), sides, start)
        if margin is None:
            return term
        target = self.node_of(margin.value)
        ahead, behind = (target, term) if "<" in margin.operator else (term, target)
        return self.exact.add([ahead, negated(behind)])

    def _point(self, usual: int | None = None) -> Point | None:
        """`usual` stands in where a comparison has no number."""
        operator = self.scanner.comparison()
        number = self.number(signed=bool(operator))
        return self.scanner.point_with(operator, usual if operator and number is None else number)

    def _throw(self, dice: Dice, word: str, usual: int, sides: int) -> Step | None:
        """A reroll or an explosion. A number before a comparison is the most that it may throw."""
        budget, point = self.number(), self._point(usual)
        if point is None:
            budget, point = None, Point("=", usual if budget is None else budget)
        once = word in ("r", "xo")
        is_bare = isinstance(dice.quantity, Number) and all(isinstance(s, Keep) for s in dice.steps)
        if budget and once and is_bare and dice.quantity.value <= budget < BLANK:  # type: ignore[attr-defined]
            budget = None
        if budget is None and "x" in word:
            return exploding(dice, "!o" if once else "!", (point,), sides)
        if budget is None:
            return Reroll(once=(point,)) if once else Reroll((point,))
        kind = PickedExplode if "x" in word else PickedReroll
        most = budget if budget >= BLANK else min(budget, MOST_BUDGET)
        return kind(Picks((point,)), once, most) if budget > 0 else None

    def enclosed(self) -> Node | None:
        scanner = self.scanner
        if not scanner.sees("{"):
            return super().enclosed()
        group, target = Group.of_totals(self.exact, self.members("{", "}", self.inner)), None
        while word := scanner.take("cs", "cf", "df", "sf", "ms", *_KEEPS):
            if word in _KEEPS:
                group.keep(_KEEPS[word], self.node_of(self.number() or 1))
            elif word[0] != "c":
                raise DiceError(f"{word} is not read after braces, which take keeps, cs and cf")
            elif (target := self._point()) is None:
                raise scanner.error(f"say which totals, as in {{d8,d6}}{word}>4")
        if target is None:
            return group.total()
        return group.count((target.operator, self.node_of(target.value)))


def _inline_end(text: str, start: int) -> int:
    """Where an inline roll's comment ends: at the last `]]` before the next inline roll."""
    following = text.find("[[", start)
    return text.rfind("]]", start, len(text) if following < 0 else following)


class _Worths:
    """Bounds and counts change what a die adds. Every later modifier still sees its face."""

    def __init__(self) -> None:
        # The latest first, since it wins.
        self._arms: list[tuple[Point, int | None]] = []
        self._bound: Bound | None = Bound()
        self._success: Point | None = None
        self._failures: list[Point] = []

    def bound(self, word: str, limit: int) -> None:
        self._arms.insert(0, (Point("<" if word == "min" else ">", limit), limit))
        side, bound = "floor" if word == "min" else "ceiling", self._bound
        self._bound = bound.but(**{side: limit}) if bound and getattr(bound, side) is None else None

    def count(self, point: Point, is_success: bool) -> None:
        self._arms, self._bound = [(point, 1), (ELSE, 0)], None
        self._success, self._failures = (point, []) if is_success else (None, [point])

    def deduct(self, point: Point | None, lowest: int, worth: int | None) -> None:
        self._bound = None
        if point is None and self._success:
            self._arms = [(self._success, 1), (ELSE, worth)]
            return
        if point or not self._failures:
            self._failures.append(point or Point("=", lowest))
        self._arms[:0] = [(failure, worth) for failure in self._failures]

    def applied(self, dice: Dice, is_last: bool) -> Dice:
        """The dice with what has been gathered, in the simplest step that says it."""
        arms, self._arms = self._arms, []
        bound = self._bound
        if not arms:
            return dice
        self._bound, self._success, self._failures = None, None, []
        if is_last and bound and _is_ordered(bound):
            # A bound leaves the ranks as they are, so it may go before a keep.
            keep = [step for step in dice.steps[-1:] if isinstance(step, Keep)]
            dice = dice.but(steps=dice.steps[: len(dice.steps) - len(keep)])
            for step in (bound, *keep):
                dice = as_written(dice, step)
            return dice
        return as_written(dice, _as_count(arms) or Worth(tuple(arms)))


def _is_ordered(bound: Bound) -> bool:
    return bound.floor is None or bound.ceiling is None or bound.floor <= bound.ceiling < BLANK


def _as_count(arms: list[tuple[Point, int | None]]) -> Count | None:
    if len(arms) < 2 or arms[-1][0] != ELSE or arms[-2][1] != 1 or arms[-2][0] in (EVEN, ODD):
        return None
    *deducted, (success, _), (_, rest) = arms
    failures = tuple(point for point, worth in deducted if worth == -1)
    if rest == -1 and not deducted and success.operator in _OPPOSITES:
        return Count((success,), (success.but(operator=_OPPOSITES[success.operator]),))
    if rest != 0 or len(failures) < len(deducted):
        return None
    if failures and any(point.value >= BLANK for point in (success, *failures)):
        return None
    # In a Count, a die that is both a success and a failure would add nothing.
    (start, stop), failing = success.span(), FaceSet(failures)
    overlaps = start in failing or any(start < edge < stop for edge in failing.edges)
    return None if overlaps else Count((success,), failures)
