"""One-line notes on text that is valid but may not say what was meant."""

from __future__ import annotations

from dicehall.dice.points import FaceSet
from dicehall.dice.printer import notation
from dicehall.dice.rules import DieRules, rules_of
from dicehall.dice.tree import ONE, Dice, Negate, Node, Number, Product


def before_keep(dice: Dice) -> Dice:
    """A term without the steps that follow its explosions."""
    return dice._replace(keeps=(), successes=(), failures=())


def for_term(dice: Dice, written: str, kept_first: bool) -> list[str]:
    hints = []
    if kept_first:
        step = "explodes" if dice.explosion else "rerolls and bounds"
        hints.append(f"{written} {step} first and keeps afterwards, the same as {notation(dice)}")
    if dice.explosion or dice.reroll or dice.reroll_once or dice.successes:
        rules = rules_of(dice)
        hints += _idle_modifiers(dice, rules, written) if rules.runs else []
    return hints


def _idle_modifiers(dice: Dice, rules: DieRules, written: str) -> list[str]:
    def never(faces: FaceSet, die: DieRules) -> bool:
        return not any(run.low in faces for run in die.runs)

    if dice.explosion and never(rules.explodes, rules):
        point = dice.explode_on[-1] if dice.explode_on else None
        if point is None or point.operator == "=":
            return [f"{written} never explodes: no die can end on that face"]
        bare = notation(dice._replace(explode_on=()))
        return [f"{written} never explodes; for a stake write {bare} {point[0]} {point[1]}"]
    rerolls = dice.reroll + dice.reroll_once
    if rerolls and never(FaceSet(rerolls), rules_of(Dice(ONE, dice.faces, successes=rerolls))):
        return [f"{written} never rerolls: no face matches"]
    if dice.successes and dice.explosion not in ("!!", "!p") and never(rules.successes, rules):
        return [f"{written} never counts a success: no face matches"]
    return []


def for_neighbours(left: Node, gap: str, right: Node, written: str, is_first: bool) -> list[str]:
    """For two terms that add with no plus sign. `written` is the right one as typed."""
    pool = right.first if isinstance(right, Product) else right
    bare_die = isinstance(pool, Dice) and written[:1] in "dDwW"
    if not gap and isinstance(left, Dice) and isinstance(pool, Dice) and bare_die:
        drop = len(pool.faces)
        if isinstance(left.quantity, Number) and pool.is_numbered and drop < left.quantity.value:
            first = notation(left)
            return [f"{first}{written} is a sum; to drop the lowest {drop} write {first}dl{drop}"]
    if isinstance(left, Negate):
        left, is_first = left.operand, False
    if isinstance(left, Product):
        left, is_first = left.steps[-1][1], False
    if not isinstance(left, Number) or left.label:
        return []
    number = left.value
    if isinstance(pool, Number) and gap in (",", " "):
        return [f"{number}{gap}{written} is a sum; one number is written {number}{written}"]
    if "," in gap:
        return []
    if bare_die:
        return [f"{number} {written} is a sum; for {number} dice write {number}{written}"]
    if written.startswith("("):
        return [f"{number} {written} is a sum; to multiply write {number}*{written}"]
    if is_first and isinstance(pool, Dice):
        return [f"{number} {written} is a sum; to roll it {number} times use -n {number}"]
    return []


def for_stake(pool: Node, operator: str, target: int, touching: bool) -> list[str]:
    """Other rollers read `6d6>4` as a count of successes."""
    if not isinstance(pool, Dice) or pool.quantity == ONE or pool.successes or pool.keeps:
        return []
    if not pool.lowest_face <= target <= pool.highest_face:
        return []
    foregone = isinstance(pool.quantity, Number) and target < pool.quantity.value * pool.lowest_face
    if not touching and not foregone:
        return []
    written = notation(pool._replace(label=""))
    return [
        f"{written}{operator}{target} is a stake on the total; "
        f"to count dice write {written}cs{operator}{target}"
    ]
