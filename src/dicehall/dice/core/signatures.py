"""Which arguments fit a call: of a built-in function, of a definition, or of a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dicehall.dice.core import kinds
from dicehall.dice.core.constructs import Condition, Definition, Identifier
from dicehall.dice.core.kinds import NUMBER, PENDING, POOL, TRUTH, WORD_POOL, WORDS, Kind
from dicehall.dice.core.nodes import Node
from dicehall.dice.errors import DiceError


class Signature(NamedTuple):
    """`takes` has a letter for each argument: a pool of numbers (p), any pool (a), a number (n)
    or a test (t). One before `?` may be left out, and one before `*` repeated.

    `gives` is None where the result is a pool like the first argument.
    """

    takes: str
    gives: Kind | None
    usage: str


SIGNATURES = {
    "count": Signature("at?", NUMBER, "count(p) or count(p >= 5)"),
    "only": Signature("at", None, "only(p > 1)"),
    "highest": Signature("pn?", POOL, "highest(p) or highest(p, 2)"),
    "lowest": Signature("pn?", POOL, "lowest(p) or lowest(p, 2)"),
    "nth": Signature("pn", NUMBER, "nth(p, 2)"),
    "matched": Signature("a", None, "matched(p)"),
    "straight": Signature("p", POOL, "straight(p)"),
    "sets": Signature("an", None, "sets(p, 2)"),
    "without": Signature("aa", None, "without(p, q)"),
    "pool": Signature("a*", None, "pool(2d8, d6)"),
    "mod": Signature("nn", NUMBER, "mod(d20, 6)"),
}
_BRACES = {
    "{}": Signature("n*", POOL, "{2d8, d6}"),
    **dict.fromkeys(("kh", "kl", "dh", "dl"), Signature("pn", POOL, "{d8, d6}kh1")),
    **dict.fromkeys(("cs", "csf"), Signature("pt*", NUMBER, "{d8, d6}cs>=5")),
}


def check_operation(
    function: str, arguments: Sequence[tuple[Node, Kind]]
) -> tuple[tuple[Node, ...], Kind]:
    takes, gives, usage = SIGNATURES.get(function) or _BRACES[function]
    letters, given = takes.rstrip("?*"), len(arguments)
    most = given if takes[-1] == "*" else len(letters)
    letters += letters[-1] * given
    fits = len(takes.rstrip("*")) - 2 * (takes[-1] == "?") <= given <= most
    if not fits or any(
        (letter == "t") != isinstance(node, Condition)
        for letter, (node, _) in zip(letters, arguments, strict=False)
    ):
        raise DiceError(f"{function} is written {usage}")
    operands: list[Node] = []
    shared: Kind = PENDING
    for letter, (node, kind) in zip(letters, arguments, strict=False):
        if letter in "ap":
            if kind is WORDS and letter == "a":
                node, kind = kinds.operation("one", node), WORD_POOL
            if kind not in (POOL, PENDING, WORD_POOL if letter == "a" else POOL):
                advice = "; braces make a pool of totals, as in {a, b}" * (kind in (NUMBER, TRUTH))
                needs = "a pool of dice" if letter == "a" else "a pool of numbered dice"
                raise node.blamed(f"{function} needs {needs}, not {kinds.described(kind)}{advice}")
            if (both := kinds.common(shared, kind)) is None:
                raise node.blamed("word dice and numbered dice cannot share a pool")
            shared = both
        operands.append(kinds.as_number(node, kind) if letter == "n" else node)
    return tuple(operands), gives or shared


def check_test(test: Condition, subject: Kind, operands: list[Kind]) -> None:
    """Whether `test` can be put to a value of the kind `subject`."""
    found = [kind for kind in (subject, *operands) if kind is not PENDING]
    for kind in found:
        if isinstance(kind, tuple):
            kinds.as_number(test, kind)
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
