"""Which arguments fit a call: of a built-in function, of a definition, or of a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from dicehall.dice.core import kinds
from dicehall.dice.core.constructs import Condition, Definition, Identifier
from dicehall.dice.core.conversions import WordsAsPool, as_number
from dicehall.dice.core.functions import BuiltIn, Takes
from dicehall.dice.core.kinds import NUMBER, PENDING, POOL, TRUTH, WORD_POOL, WORDS, Kind
from dicehall.dice.core.nodes import Node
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
        if kind is WORDS and takes_words:
            node, kind = WordsAsPool.of(node), WORD_POOL
        if kind not in (POOL, PENDING, WORD_POOL if takes_words else POOL):
            advice = "; braces make a pool of totals, as in {a, b}" * (kind in (NUMBER, TRUTH))
            needs = "a pool of dice" if takes_words else "a pool of numbered dice"
            raise node.blamed(f"{function.name} needs {needs}, not {kinds.described(kind)}{advice}")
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
