"""Ways to put nodes together, shared by the parser and the library so that both agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dicehall.dice.core.extent import range_of
from dicehall.dice.core.limits import MAX_NODES, TOO_MANY_NODES, USUAL
from dicehall.dice.core.nodes import (
    ONE,
    Dice,
    Negate,
    Node,
    Number,
    Product,
    Sum,
    dice_are_independent,
    is_constant,
    summands,
    walk,
)
from dicehall.dice.core.points import Point
from dicehall.dice.core.steps import USUAL_ORDER, Bound, Explode, Step
from dicehall.dice.errors import DiceError


def integer(value: int) -> Node:
    return Number(value) if value >= 0 else Negate(Number(-value))


def add(terms: Iterable[Node]) -> Node:
    # Whole tuples are joined, since a long sum may be growing a term at a time.
    flat: tuple[Node, ...] = ()
    singles: list[Node] = []
    for term in terms:
        if isinstance(term, Sum):
            flat, singles = flat + tuple(singles) + term.terms, []
        else:
            singles.append(term)
    flat += tuple(singles)
    return flat[0] if len(flat) == 1 else Sum(flat)


def product(left: Node, operator: str, right: Node) -> Product:
    """`left` times, or divided by, one roll of `right`."""
    if isinstance(left, Product):
        return Product((*left.factors, right), (*left.operators, operator))
    return Product((left, right), (operator,))


def constant(node: Node) -> int:
    """The value of a node that has no dice."""
    return node.value if type(node) is Number else range_of(node).low


def numbered_faces(sides: int) -> range:
    if sides < 1:
        raise DiceError("a die needs at least one side")
    if sides > USUAL.sides:
        raise USUAL.refusal("sides")
    return range(1, sides + 1)


def listed_die(faces: Sequence[int | str], weights: Sequence[int] = ()) -> Dice:
    """One die. A face whose weight is 0 is left off it."""
    if any(weight < 0 for weight in weights):
        raise DiceError("a weight cannot be negative")
    if weights:
        faces = [face for face, weight in zip(faces, weights, strict=True) if weight]
        weights = [weight for weight in weights if weight] if max(weights) > 1 else ()
    numbered_faces(len(faces))
    numbers = tuple(face for face in faces if isinstance(face, int))
    if len(numbers) == len(faces):
        return Dice(ONE, numbers, weights=tuple(weights))
    if numbers:
        raise DiceError("the faces of a die are all numbers or all words")
    words = tuple(map(str, faces))
    if max(map(len, words)) > USUAL.words:
        raise USUAL.refusal("words")
    # Equal words are one value, which matters to `u`.
    firsts: dict[str, int] = {}
    indices = tuple(firsts.setdefault(word, index) for index, word in enumerate(words))
    return Dice(ONE, indices, weights=tuple(weights), words=words)


def with_step(dice: Dice, step: Step) -> Dice:
    """Add a step where our own notation applies it, merged with any other of its kind there."""
    if dice.words and not step.accepts_words:
        raise DiceError("word dice have no order, so only u and s apply to them")
    if isinstance(step, Bound) and Bound().merged(step) == Bound():
        return dice
    earlier = dice.steps[: stage_start(dice)] if dice.steps else ()
    if earlier or step.ends_stage:
        _check_stages((*dice.steps, step))
    if step.ends_stage:
        return dice.but(steps=(*dice.steps, step))
    steps = [step]
    for other in dice.steps[len(earlier) :]:
        if isinstance(other, Explode) and isinstance(step, Explode):
            steps[0] = _exploding_on_both(other, step, dice.face_ends[1])
        elif type(other) is type(step):
            steps[0] = other.merged(step)
        else:
            steps.append(other)
    steps.sort(key=lambda each: USUAL_ORDER.index(type(each)))
    return Dice(dice.quantity, dice.faces, (*earlier, *steps), dice.label, dice.weights, dice.words)


def stage_start(dice: Dice) -> int:
    """Where the last stage of its steps begins."""
    return max([place for place, step in enumerate(dice.steps, 1) if step.ends_stage], default=0)


def _check_stages(steps: tuple[Step, ...]) -> None:
    if not all(step.allows_stages for step in steps):
        raise DiceError("!!, !p and u do not go with ~, or with a modifier that has braces")


def _exploding_on_both(first: Explode, second: Explode, top: int) -> Explode:
    if first.but(points=()) != second.but(points=()):
        raise DiceError("a term explodes in only one way")
    usual = (Point("=", top),)
    return first.but(points=(first.points or usual) + (second.points or usual))


def repeat(times: int, node: Node) -> Node:
    """The sum of `times` independent rolls of `node`."""
    if times < 0:
        return Negate(repeat(-times, node))
    terms = summands(node)
    if sum(not is_constant(term) for term in terms) <= 1:
        merged = [_merged(times, term) for term in terms]
        if None not in merged:
            return add(term for term in merged if term is not None)
    if times == 0:
        return Number(0)
    if times > USUAL.dice:
        raise USUAL.refusal("dice")
    if times * sum(1 for _ in walk(node)) > MAX_NODES:
        raise DiceError(TOO_MANY_NODES)
    return Sum(terms * times) if times > 1 else node


def _merged(times: int, node: Node) -> Node | None:
    """`times` rolls of `node` as one node, where that has the same odds."""
    match node:
        case Number():
            return node.but(value=node.value * times)
        case Negate():
            operand = None if isinstance(node.operand, Sum) else _merged(times, node.operand)
            return None if operand is None else Negate(operand)
        case Dice(quantity=Number(value=quantity)) if dice_are_independent(node):
            return node.but(quantity=Number(quantity * times))
    return integer(constant(node) * times) if is_constant(node) else None
