"""Which arguments fit a call: of a built-in function, of a definition, or of a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dicehall.dice.core import kinds
from dicehall.dice.core.constructs import Computed, Condition, Definition, Identifier, Invoke
from dicehall.dice.core.conversions import PoolAsWords, as_number, as_pool
from dicehall.dice.core.forms import Deck
from dicehall.dice.core.functions import BuiltIn, Takes
from dicehall.dice.core.kinds import PENDING, TRUTH, WORDS, Kind
from dicehall.dice.core.nodes import ONE, Dice, Node
from dicehall.dice.errors import DiceError


def check_arguments(
    function: BuiltIn, arguments: Sequence[tuple[Node, Kind]]
) -> tuple[tuple[Node, ...], Kind]:
    """The arguments as the function takes them, and the kind that it gives."""
    parameters = function.parameters(len(arguments))
    tests = [isinstance(node, Condition) for node, _ in arguments]
    if parameters is None or tests != [takes is Takes.TEST for takes in parameters]:
        raise DiceError(f"{function.name} is written {function.usage}")
    operands: list[Node] = []
    shared: Kind = PENDING
    for takes, (node, kind) in zip(parameters, arguments, strict=True):
        if not takes.is_pool:
            operands.append(node if takes is Takes.TEST else as_number(node, kind))
            continue
        takes_words = takes is Takes.ANY_POOL
        name, dice = function.name.partition(" ")[0], "dice" if takes_words else "numbered dice"
        node, kind = as_pool(node, kind, f"{name} needs a pool of {dice}", takes_words)
        if (both := kinds.common(shared, kind)) is None:
            raise node.blamed("word dice and numbered dice cannot share a pool")
        shared = both
        operands.append(node)
    return tuple(operands), function.gives or shared


def check_test(test: Condition, subject: Kind, operands: list[Kind]) -> None:
    """Whether `test` can be put to a value of the kind `subject`."""
    found = [kind for kind in (subject, *operands) if kind is not PENDING]
    for kind in found:
        if isinstance(kind, tuple):
            as_number(test, kind)
    worded = {kind is WORDS for kind in found}
    if test.operator == "has" and False in worded:
        raise test.blamed('has looks for a word among words, as in count(p has "hit")')
    if len(worded) > 1:
        raise test.blamed("words cannot be compared with a number")
    if True in worded and test.operator not in ("==", "!=", "has", "else"):
        raise test.blamed("words have no order; compare them with ==, != or has")


def judged_field(kind: Kind) -> tuple[tuple[str, ...], bool]:
    """The names that lead to what a choice judges an option by, and whether that is a truth."""
    if isinstance(kind, tuple):
        names, is_truth = judged_field(kind[0][1])
        return (kind[0][0], *names), is_truth
    if kind is WORDS:
        raise DiceError(
            'words have no mean to choose by; put a number first, as in (score: 1, plan: "run")'
        )
    return (), kind is TRUTH


def deck_node(argument: Node) -> Deck:
    """The deck of a checked term, or of a name that stands for one."""
    term: Node | None = argument
    seen = set()
    while term and not isinstance(term, Dice | Computed) and id(term) not in seen:
        seen.add(id(term))
        term = term.operands[0] if isinstance(term, PoolAsWords) else _named_by(term)
    if isinstance(term, Dice) and not term.steps:
        return Deck(term.children(), term.but(quantity=ONE, label=""))
    if isinstance(term, Computed) and not term.template.example.steps:
        return Deck(term.operands, term.template)
    raise argument.blamed("deck takes a die with no modifier, as in deck(d20) or deck(d{1..13:4})")


def _named_by(node: Node) -> Node | None:
    # A definition that is still being checked has no body yet.
    is_open = isinstance(node, Invoke) and not hasattr(node.function, "body")
    return None if is_open else node.stands_for()


def arguments_by_place(call: Identifier, definition: Definition) -> dict[int, Node]:
    """Each argument under the index of its parameter, in the order written."""
    names = [parameter.name for parameter in definition.parameters]
    usage = f"{definition.name}({', '.join(names)})"
    if len(call.operands) > len(names):
        most = f"at most {len(names)}: {usage}" if names else "none"
        raise DiceError(f"too many arguments for {definition.name}, which takes {most}")
    given: dict[int, Node] = {}
    for place, (keyword, operand) in enumerate(zip(call.keywords, call.operands, strict=True)):
        if keyword and keyword not in names:
            raise DiceError(f"{usage} has no parameter {keyword}{nearest(keyword, names)}")
        if not keyword and any(call.keywords[:place]):
            raise DiceError("an argument without a name cannot follow one with a name")
        index = names.index(keyword) if keyword else place
        if index in given:
            raise DiceError(f"{names[index]} is given twice")
        given[index] = operand
    for index, parameter in enumerate(definition.parameters):
        if index not in given and parameter.default is None:
            raise DiceError(f"{usage} needs its {parameter.name}")
    return given


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message that offers the closest name, if any is close."""
    from difflib import get_close_matches

    names = sorted(set(known))
    close = get_close_matches(name[:60], names, 1) or [
        n for n in names if n.startswith(name) and len(name) > 2
    ]
    return f"; the nearest is {close[0]}" if close else ""
