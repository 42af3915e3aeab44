"""Reading one dice term: its faces and the modifiers that touch it."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice import build, hints
from dicehall.dice.methods import with_keep
from dicehall.dice.points import Point
from dicehall.dice.scanner import DIGITS, Scanner
from dicehall.dice.tree import FATE, ONE, Dice, Explosion, Faces, KeepRule, Node

KEEP_WORDS: dict[str, KeepRule] = {
    "kh": "kh",
    "kl": "kl",
    "k": "kh",
    "dh": "dh",
    "dl": "dl",
    "ph": "dh",
    "pl": "dl",
}
_EXPLOSIONS: dict[str, Explosion] = {"!!": "!!", "!p": "!p", "!": "!", "e": "!"}


def starts_faces(scanner: Scanner, ahead: int = 0) -> bool:
    """Whether the `d6` of a dice term stands here."""
    after = scanner.peek(ahead + 1)
    return scanner.peek(ahead) in ("d", "w") and (after in DIGITS or after in ("%", "f", "{"))


class TermReader:
    """Reads from the `d` on. `bracketed_constant` reads the `(1+2)` of `kh(1+2)`."""

    def __init__(self, scanner: Scanner, bracketed_constant: Callable[[], int]) -> None:
        self._scanner = scanner
        self._bracketed_constant = bracketed_constant

    def read(self, quantity: Node, start: int) -> tuple[Dice, list[str]]:
        """The term, and the hints that it earns."""
        scanner = self._scanner
        scanner.position += 1
        dice = Dice(quantity, self._faces())
        kept_first = False
        while (changed := self._modifier(dice, start)) is not None:
            # Keeping comes after everything but counting, however the term is written.
            kept_first |= bool(dice.keeps) and hints.before_keep(changed) != hints.before_keep(dice)
            dice = changed
        if dice.failures and not dice.successes:
            raise scanner.error("f subtracts failures from a count, as in 6d10cs>=6f1", start)
        return dice, hints.for_term(dice, scanner.since(start), kept_first)

    def _faces(self) -> Faces:
        scanner = self._scanner
        if scanner.take("%"):
            return build.numbered_faces(100)
        if scanner.take("f"):
            return FATE
        if scanner.take("{"):
            return self._listed_faces()
        if scanner.digits() == "00":
            raise scanner.error("a percentile die is written d100 or d%")
        return build.numbered_faces(scanner.number() or 0)

    def _listed_faces(self) -> Faces:
        scanner = self._scanner
        faces = []
        while True:
            scanner.skip_spaces()
            face = scanner.signed_number()
            scanner.skip_spaces()
            if face is None or not scanner.sees(",", "}"):
                raise scanner.error("listed faces are whole numbers in braces, as in d{0,0,1,2}")
            faces.append(face)
            if scanner.take(",", "}") == "}":
                return build.listed_faces(faces)

    def _modifier(self, dice: Dice, start: int) -> Dice | None:
        scanner = self._scanner
        if word := scanner.take(*KEEP_WORDS):
            return with_keep(dice, KEEP_WORDS[word], self.keep_amount())
        if self._sees_drop_one(dice):
            scanner.take("d1")
            return with_keep(dice, "dl", 1)
        if word := scanner.take("ro", "rr", "r"):
            point = self._needed_point(start, "1")
            if word == "ro":
                return dice._replace(reroll_once=(*dice.reroll_once, point))
            return dice._replace(reroll=(*dice.reroll, point))
        if word := scanner.take("min", "max", "mi", "ma"):
            bound = scanner.signed_number()
            if bound is None:
                raise scanner.error(f"{word} needs a number, as in {scanner.since(start)}3")
            is_floor = word.startswith("mi")
            return build.bounded(dice, *((bound, None) if is_floor else (None, bound)))
        if word := scanner.take("!") if scanner.sees("!pl", "!ph") else scanner.take(*_EXPLOSIONS):
            trigger = scanner.point()
            return build.exploding(dice, _EXPLOSIONS[word], (trigger,) if trigger else ())
        if scanner.take("cs"):
            return dice._replace(successes=(*dice.successes, self._needed_point(start, ">=5")))
        if scanner.take("f"):
            return dice._replace(failures=(*dice.failures, self._needed_point(start, "1")))
        return None

    def keep_amount(self) -> int:
        if self._scanner.sees("("):
            return self._bracketed_constant()
        amount = self._scanner.number()
        return 1 if amount is None else amount

    def _sees_drop_one(self, dice: Dice) -> bool:
        is_pool = dice.quantity != ONE or bool(dice.explosion)
        return is_pool and self._scanner.sees("d1") and self._scanner.peek(2) not in DIGITS

    def _needed_point(self, start: int, example: str) -> Point:
        scanner = self._scanner
        point = scanner.point()
        if point is None:
            raise scanner.error(f"say which faces, as in {scanner.since(start)}{example}")
        return point
