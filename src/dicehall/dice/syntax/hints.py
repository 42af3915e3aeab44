"""One-line notes on text that is valid but may not say what was meant."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from dicehall.dice.core.nodes import ONE, Dice, Negate, Node, Number, Product, walk
from dicehall.dice.core.points import FaceSet
from dicehall.dice.core.steps import Count, Explode, Keep, Reroll
from dicehall.dice.core.term_summary import TermSummary, summary_of
from dicehall.dice.syntax.printer import notation

# How a dialect's hint ends where it took part of a roll for words.
STRAY_WORDS = "is only a comment"
DIGIT_DICE = frozenset((44, 66, 88, 666))

_WITHOUT_NUMBERS = str.maketrans("", "", "0123456789 +-")
_POINT = r"(?:[<>]=?|=)?\d+"
_KEEP = r"(?:k[hl]?\d+|[kd][hl]|p[hl])\d*+"
_EVERYDAY = rf"""(?x)(?:
    [ +\-*(),] | \d++(?![d.]) | \[[^\[\]]*\] | max|min|abs|floor|ceil | vs|[<>]=?
    | adv|dis|crit(?!\S)
    # One division, of which no more is made.
    | /(?![^#]*[*/]|\ *r)
    # Dice with modifiers in the usual order. To count a single die is no usual thing.
    | (?!1?d\d+cs(?![<>]=)) \d*+d(?:\d++|%|f) (?:r[or]?{_POINT})* (?:m(?:in?|ax?)\d+)*
      (?:![!p]?(?!=)(?:{_POINT})?)? (?:(?!k[hl]?1?cs){_KEEP})? (?:(?:cs|f){_POINT})* (?![\w!=])
)*+(?:\#.*)?"""


def is_everyday(text: str) -> bool:
    """Whether a roll is our notation as people write it every day, and so needs no second opinion.

    Some such rolls do differ elsewhere, as `4d6k3` and `d%` do in Avrae, but to say so would nag.
    """
    # The pattern takes long to compile, so sums and the commonest terms are told without it.
    is_sum = not text.strip("0123456789d +-")
    is_one_term = text.translate(_WITHOUT_NUMBERS) in ("dkh", "dkl", "d!")
    return is_sum or is_one_term or bool(_everyday()(text.lower()))


@cache
def _everyday() -> Callable[[str], object]:
    return re.compile(_EVERYDAY).fullmatch


def checked(hint: str, works: Callable[[str], object]) -> str:
    """The hint, less any advice whose spelling would be refused."""
    fact, *advice = re.split(r"; (?=(?:for|to|without) [^;]* write )", hint)
    return "; ".join([fact, *(each for each in advice if works(each.partition(" write ")[2]))])


def for_term(dice: Dice, written: str, kept_first: bool) -> list[str]:
    hints: list[str] = []
    if any(step.ends_stage for step in dice.steps):
        return hints
    if kept_first:
        step = "explodes" if dice.step(Explode) else "rerolls and bounds"
        hints.append(f"{written} {step} first and keeps afterwards, the same as {notation(dice)}")
    if any(not isinstance(step, Keep) for step in dice.steps):
        summary = summary_of(dice)
        hints += _idle_modifiers(dice, summary, written) if summary.runs else []
    return hints


def _idle_modifiers(dice: Dice, summary: TermSummary, written: str) -> list[str]:
    def never(faces: FaceSet, die: TermSummary) -> bool:
        return not any(low in faces for low, _, _ in die.runs)

    explode, count = summary.explode, summary.count
    if explode and never(summary.explodes, summary):
        point = explode.points[-1] if explode.points else None
        if point is None or point.operator == "=":
            return [f"{written} never explodes: no die can end on that face"]
        steps = tuple(
            step.but(points=()) if step is explode else step for step in summary.dice.steps
        )
        stake = f"{notation(dice.but(steps=steps))} {point.operator} {point.value}"
        return [f"{written} never explodes; for a stake write {stake}"]
    if reroll := dice.step(Reroll):
        points = reroll.until_clear + reroll.once
        if never(FaceSet(points), summary_of(Dice(ONE, dice.faces, (Count(points),)))):
            return [f"{written} never rerolls: no face matches"]
    changes_values = explode and (explode.merges or explode.penalty)
    if count and not changes_values and never(count.faces[0], summary):
        return [f"{written} never counts a success: no face matches"]
    return []


def for_neighbours(left: Node, gap: str, right: Node, written: str, rest: str) -> list[str]:
    """For two terms that add with no plus sign. `written` is the right one as typed.

    `rest` is all from there on, if the left one begins the roll.
    """
    pool = right.factors[0] if isinstance(right, Product) else right
    bare_die = isinstance(pool, Dice) and written[:1] in "dDwW"
    if isinstance(left, Dice) and isinstance(pool, Dice) and bare_die and "," not in gap:
        drop, first = len(pool.faces), notation(left.but(label=""))
        could_drop = isinstance(left.quantity, Number) and drop < left.quantity.value
        # After a space, a die that people own is more likely meant as one.
        if could_drop and pool.is_numbered and not (gap and drop >= 4):
            advice = f"to drop the lowest {drop} write {first}dl{drop}"
            return [f"{first}{gap}{written} is a sum; {advice}"]
        if not gap:
            advice = f"to roll that many dice, as AnyDice does, write ({first}){written}"
            return [f"{first}{written} adds the two; {advice}"]
    if gap == "," and (joined := _with_thousands(left, written)) and not joined.isdigit():
        return [f"a comma adds, so this is a sum; without the comma write {joined}"]
    if isinstance(left, Negate):
        left, rest = left.operand, ""
    if isinstance(left, Product):
        left, rest = left.factors[-1], ""
    if not isinstance(left, Number) or left.label:
        return []
    number = left.value
    if written[:1].isdigit() and isinstance(pool, Number) and gap in (",", " "):
        return [f"{number}{gap}{written} is a sum; one number is written {number}{written}"]
    if "," in gap:
        return []
    ways = [f"for {number} dice write {number}{rest or written}"] if bare_die else []
    if rest and number > 1 and isinstance(pool, Dice):
        ways.append(f"to roll it {number} times write {number}x {rest}")
    if ways:
        return [f"{number} {written} is a sum; {'; '.join(ways)}"]
    if written.startswith("("):
        return [f"{number} {written} is a sum; to multiply write {number}*{written}"]
    if rest and isinstance(pool, Dice):
        return [f"{number} {written} is a sum; with no space it would be one term"]
    return []


def _with_thousands(left: Node, written: str) -> str:
    """The two terms as one, if the comma between them could stand within a number."""
    digits = len(written) - len(written.lstrip("0123456789"))
    while isinstance(left, Negate | Product):
        left = left.children()[-1]
    first = notation(left) if isinstance(left, Dice | Number) else ""
    if digits != 3 or not 0 < len(first) - len(first.rstrip("0123456789")) <= 3:
        return ""
    return first + written


def for_die(sides: int) -> list[str]:
    """For a d66 and its like, which games throw as a die for each digit."""
    digits = str(sides)
    places = [f"d{digits[0]}{f'*{10**power}' * bool(power)}" for power in range(len(digits))]
    advice = f"for a d{digits[0]} as each digit write {'+'.join(reversed(places))}"
    return [f"d{sides} is one die with {sides} sides; {advice}"]


def for_comment(tree: Node, comment: str) -> list[str]:
    """Some bots repeat a roll with `8#d20`."""
    sides = comment.lower().lstrip("0123456789").partition("d")
    if not isinstance(tree, Number) or sides[0] or sides[2][:1] not in tuple("123456789%f"):
        return []
    times = tree.value
    return [f"what follows # is a comment; to roll it {times} times write {times}x {comment}"]


def for_stake(pool: Node, operator: str, target: int, touching: bool) -> list[str]:
    """Roll20 reads `6d6>4` as a count of the dice that show 4 or more."""
    if not isinstance(pool, Dice) or pool.quantity == ONE or pool.step(Count) or pool.step(Keep):
        return []
    lowest, highest = pool.face_ends
    if not lowest <= target <= highest:
        return []
    foregone = isinstance(pool.quantity, Number) and target < pool.quantity.value * lowest
    if not touching and not foregone:
        return []
    written = notation(pool.but(label=""))
    return [
        f"{written}{operator}{target} is a stake on the total; "
        f"to count dice as Roll20 does write {written}cs{operator[0]}={target}"
    ]


def for_rounding(function: str, argument: Node) -> list[str]:
    products = [part for part in walk(argument) if isinstance(part, Product)]
    operators = {operator for part in products for operator in part.operators}
    if "/" not in operators:
        return []
    if function == "ceil" and "/up" not in operators:
        return [f"{notation(argument)} rounds down here; only ceil(a/b) rounds a division up"]
    if function == "floor" and isinstance(argument, Negate):
        return [f"{notation(argument)} divides before the minus applies; (-a)/b divides after it"]
    return []
