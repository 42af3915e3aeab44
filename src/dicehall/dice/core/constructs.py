"""The nodes that rules add to plain notation: names, choices, pools, words and fields.

The parser makes the first group. Checking a tree resolves its names into the second.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from dicehall.dice.core.nodes import Dice, Node, Number, walk
from dicehall.dice.core.value import Value, cached
from dicehall.dice.formatting import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

# `write(node)` brackets a loose operand. With `bare=True` it never does, for a place that encloses
# it anyway, and with `alone=True` it brackets arithmetic too.
Write = Callable[..., str]


class Construct(Node):
    operands: tuple[Node, ...]

    def children(self) -> tuple[Node, ...]:
        return self.operands

    def _over(self, children: tuple[Node, ...]) -> Self:
        return self.but(operands=children)


class Labelled(Construct):
    label: str

    def stands_for(self) -> Node:
        return self.operands[0]

    def spell(self, write: Write) -> str:
        return f"({write(self.operands[0], bare=True)})[{self.label}]"


class Template(Value):
    """A term from its `d` on, with blanks for numbers. `pieces` is the text around them."""

    pieces: tuple[str, ...]

    @property
    def example(self) -> Dice:
        """The term with stand-ins, which shows what kind it is."""
        raise NotImplementedError

    def fill(self, numbers: tuple[int, ...]) -> Dice:
        raise NotImplementedError


class Computed(Construct):
    """A term with numbers that are rolled first. The first operand is the number of dice."""

    template: Template

    def rolls_dice(self) -> bool:
        return True

    def spell(self, write: Write) -> str:
        quantity, *numbers = [f"({write(operand, bare=True)})" for operand in self.operands]
        if isinstance(first := self.operands[0], Number) and not first.label:
            quantity = str(first.value)
        return quantity + _woven(self.template.pieces, numbers)


class Words(Construct):
    """`pieces` is the text around the operands."""

    pieces: tuple[str, ...]

    def spell(self, write: Write) -> str:
        inner = [f"{{{write(operand, bare=True)}}}" for operand in self.operands]
        # Two braces together would be a brace itself.
        inner = [f"{{ {text[1:-1]}}}" if text[1] == "{" else text for text in inner]
        return f'"{_woven([quoted(piece)[1:-1] for piece in self.pieces], inner)}"'


class Condition(Construct):
    """The right side of a comparison, which can be put to one value or to each die of a pool.

    `operator` is a comparison, "has", "else", or a range with its ends: "a..b", "a.." or "..b".
    Before the tree is checked, it may be "in" or "from" a pool. "not " turns a range or "in" round.
    """

    operator: str

    def spell(self, write: Write) -> str:
        if ".." in self.operator:
            return f"{'not ' * self.operator.startswith('not')}in {self.key(write)}"
        return f"{self.operator} {write(self.operands[0])}"

    def key(self, write: Write) -> str:
        """As it stands before an arm of a lookup."""
        texts = [write(operand) for operand in self.operands]
        if ".." not in self.operator:
            return texts[0] if texts else "else"
        return f"{texts[0] * ('a' in self.operator)}..{texts[-1] * ('b' in self.operator)}"


class Compare(Construct):
    """A value and a Condition."""

    is_loose = is_comparison = True

    def spell(self, write: Write) -> str:
        return " ".join(map(write, self.operands))


class Logic(Construct):
    """`and`, `or`, or `not` with one operand."""

    operator: str
    is_loose = True

    def spell(self, write: Write) -> str:
        texts = [write(operand, bare=isinstance(operand, Compare)) for operand in self.operands]
        return f"not {texts[0]}" if self.operator == "not" else f" {self.operator} ".join(texts)


class If(Construct):
    is_loose = True

    def spell(self, write: Write) -> str:
        test, yes, no = self.operands
        rest = write(no, bare=isinstance(no, If))
        condition = write(test, bare=isinstance(test, Compare | Logic))
        return f"if {condition} then {write(yes)} else {rest}"


class Lookup(Construct):
    """The subject, and then a Condition and a result for each arm."""

    def arms(self) -> list[tuple[Condition, Node]]:
        pairs = zip(self.operands[1::2], self.operands[2::2], strict=True)
        return [(check, result) for check, result in pairs if isinstance(check, Condition)]

    def candidates(self, value: object) -> list[int]:
        """The places of the arms that `value` may fit, which spares a long table a search."""
        by_value, others = self._index
        return sorted([*others, by_value[value]]) if value in by_value else others

    @cached
    def _index(self) -> tuple[dict[object, int], list[int]]:
        by_value: dict[object, int] = {}
        others = []
        for place, (check, _) in enumerate(self.arms()):
            match check.operator, check.operands:
                case "==", (Number(value=key) | Words(operands=(), pieces=(key,)),):
                    by_value.setdefault(key, place)
                case _:
                    others.append(place)
        return by_value, others

    def spell(self, write: Write) -> str:
        arms = [f"{check.key(write)}: {write(result)}" for check, result in self.arms()]
        return f"lookup({', '.join([write(self.operands[0]), *arms])})"


class Repeat(Construct):
    """A count, and the roll that is made that many times."""

    def spell(self, write: Write) -> str:
        return f"repeat({', '.join(map(write, self.operands))})"


class Operation(Construct):
    """A call of a built-in function, by its name in `functions.FUNCTIONS`."""

    function: str

    def spell(self, write: Write) -> str:
        function, operands = self.function, self.operands
        if function in ("kh", "kl", "dh", "dl"):
            return f"{write(operands[0])}{function}{_modifier_number(operands[1], write)}"
        if function in ("cs", "csf"):
            return write(operands[0]) + "".join(
                f"{'f' if function == 'csf' and check is operands[-1] else 'cs'}"
                f"{check.operator.replace('==', '=')}{_modifier_number(check.operands[0], write)}"
                for check in operands[1:]
                if isinstance(check, Condition)
            )
        texts = [write(operand, bare=isinstance(operand, Compare)) for operand in operands]
        if function in ("in", "not in"):
            return f"only({texts[0]} {function} {texts[1]})"
        if function == "{}":
            return f"{{{', '.join(texts)}}}"
        between = " " if isinstance(operands[-1], Condition) else ", "
        return f"{function.partition(' ')[0]}({between.join(texts)})"


class Fields(Construct):
    names: tuple[str, ...]
    is_loose = True

    def spell(self, write: Write) -> str:
        texts = [write(operand, bare=isinstance(operand, Compare)) for operand in self.operands]
        return ", ".join(map("{}: {}".format, self.names, texts))


class Field(Construct):
    name: str

    def spell(self, write: Write) -> str:
        return f"{write(self.operands[0], alone=True)}.{self.name}"


class Identifier(Construct):
    """A name, or a call. `keywords` has the parameter that each argument names, or ''."""

    name: str
    keywords: tuple[str, ...] = ()
    called: bool = False

    def rolls_dice(self) -> bool:
        return True

    def spell(self, write: Write) -> str:
        arguments = [
            f"{keyword}{'=' * bool(keyword)}{write(operand, bare=isinstance(operand, Compare))}"
            for keyword, operand in zip(self.keywords, self.operands, strict=True)
        ]
        return f"{self.name}({', '.join(arguments)})" if self.called else self.name


class Let(Construct):
    """A value and a body. `slot` tells it from other names that are spelled alike."""

    name: str
    slot: int = 0
    is_loose = True

    def spell(self, write: Write) -> str:
        return f"let {self.name} = {write(self.operands[0])}; {body_text(self.operands[1], write)}"


class Given(Construct):
    """A condition and a body. If the condition is false, the nearest Retry starts again."""

    is_loose = True

    def spell(self, write: Write) -> str:
        condition = write(self.operands[0], bare=self.operands[0].is_comparison)
        # After the word, a sign would subtract from a name.
        condition = f"({condition})" if condition[0] == "-" else condition
        return f"given {condition}; {body_text(self.operands[1], write)}"


class Binder(Construct):
    """An argument such as `k in 1..n: roll`, as it is read: a Condition, and the roll."""

    name: str

    def spell(self, write: Write) -> str:
        domain, roll = self.operands
        return f"{self.name} {write(domain)}: {write(roll, bare=roll.is_comparison)}"


class Parameter(Value):
    name: str
    is_roll: bool = False
    default: Node | None = None


class Definition(Node):
    name: str
    parameters: tuple[Parameter, ...]
    body: Node

    def signature(self, write: Write) -> str:
        texts = [
            f"{'roll ' * p.is_roll}{p.name}{'' if p.default is None else '=' + write(p.default)}"
            for p in self.parameters
        ]
        return f"{self.name}({', '.join(texts)})" if texts else self.name


class Define(Construct):
    definition: Definition
    is_loose = True

    def spell(self, write: Write) -> str:
        head = f"def {self.definition.signature(write)} = {write(self.definition.body)}"
        return f"{head}; {body_text(self.operands[0], write)}"


class Staked(Construct):
    """A roll and its target, where that is more than one number."""

    goal: str
    is_loose = True

    def spell(self, write: Write) -> str:
        roll, target = self.operands
        return f"{write(roll)} {'vs' if self.goal == 'over' else '<='} {write(target)}"


class Several(Construct):
    """Separate rolls, and each one's text. Only the last may hold names for those after it."""

    texts: tuple[str, ...]
    is_loose = True

    def spell(self, write: Write) -> str:
        *earlier, last = self.operands
        bindings = (Let, Define, Given)
        texts = [
            write(r) if isinstance(r, bindings) else body_text(r, write, True) for r in earlier
        ]
        # Without its `1x`, a list of one roll would read back as that roll.
        return "; ".join([*texts, "1x " * (not earlier) + body_text(last, write, True)])


class Scoped(Construct):
    """A roll whose names come from a scope of its own, as when the library joins two."""

    scope: object

    def spell(self, write: Write) -> str:
        return write(self.operands[0], alone=True)


class Function:
    """A definition, checked for the kinds of one call's arguments.

    `captures` are the slots around it that it may read. It compares by identity.
    """

    body: Node
    rolls_dice = False
    # What adv, dis and crit have done to this copy of it.
    changes: tuple[object, ...] = ()

    def __init__(
        self,
        definition: Definition,
        kinds: object,
        slots: tuple[int, ...],
        captures: tuple[int, ...],
    ) -> None:
        self.definition = definition
        self.name = definition.name
        self.kinds = kinds
        self.slots = slots
        self.captures = captures


class ValueRef(Construct):
    name: str
    slot: int

    def spell(self, write: Write) -> str:
        return self.name


class Invoke(Construct):
    """`places` has the parameter that each argument is for, and `names` its name."""

    function: Function
    places: tuple[int, ...]
    names: tuple[str, ...]

    def rolls_dice(self) -> bool:
        return self.function.rolls_dice or super().rolls_dice()

    def stands_for(self) -> Node | None:
        return None if self.operands else self.function.body


class Deferred(Construct):
    """The argument for a `roll` parameter, which rolls only at a RollRef."""

    def rolls_dice(self) -> bool:
        return False


class RollRef(Construct):
    name: str
    slot: int

    def rolls_dice(self) -> bool:
        return True


def dotted_name(node: Node) -> str:
    """`mira.bow` for names with dots between them, which read as fields; else ''."""
    if isinstance(node, Field):
        return (head := dotted_name(node.operands[0])) and f"{head}.{node.name}"
    return node.name if isinstance(node, Identifier) and not node.called else ""


def slots_read(node: Node) -> Iterator[int]:
    """Those whose values it reads, or that what it calls may read."""
    for part in walk(node):
        if isinstance(part, ValueRef):
            yield part.slot
        elif isinstance(part, Invoke):
            yield from part.function.captures


def body_text(node: Node, write: Write, is_whole: bool = False) -> str:
    """At the end of a roll, a bare comparison would be a stake."""
    return write(node, bare=not (node.is_comparison or (node.is_modified and not is_whole)))


def _woven(pieces: Sequence[str], between: Sequence[str]) -> str:
    return "".join(piece + text for piece, text in zip(pieces, [*between, ""], strict=True))


def _modifier_number(node: Node, write: Write) -> str:
    plain = isinstance(node, Number) and not node.label
    return write(node) if plain else f"({write(node, bare=True)})"
