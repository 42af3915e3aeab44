"""The resolver's part for calls of what is built in: the functions, and forms such as `best`."""

from __future__ import annotations

from collections.abc import Sequence

from dicehall.dice.core import kinds
from dicehall.dice.core.constructs import (
    Binder,
    Compare,
    Condition,
    Identifier,
    Operation,
    Repeat,
    dotted_name,
)
from dicehall.dice.core.conversions import (
    as_member,
    as_number,
    as_pool,
    settled,
)
from dicehall.dice.core.forms import (
    Choice,
    ChooseNumber,
    ChooseOption,
    ChoosePart,
    Draw,
    Each,
    retried,
)
from dicehall.dice.core.functions import FUNCTIONS, BuiltIn
from dicehall.dice.core.kinds import EACH_DIE, NUMBER, PENDING, POOL, TRUTH, WORD_POOL, WORDS, Kind
from dicehall.dice.core.nodes import Node, Number
from dicehall.dice.core.places import Place, Slot
from dicehall.dice.core.signatures import (
    check_arguments,
    check_test,
    deck_node,
    judged_field,
)
from dicehall.dice.core.tables import ROW_NUMBER, Table, whole_row
from dicehall.dice.errors import DiceError

_IN_TAKES = "in takes a range, as in x in 2..5, or a pool"

Checked = tuple[Node, Kind]


class BuiltInResolver:
    def __init__(self) -> None:
        self._serials: dict[object, int] = {}

    def _visit(self, node: Node, place: Place) -> Checked:
        raise NotImplementedError

    def _serial(self, *key: object) -> int:
        """A number for a slot or a function, which is the same in every pass."""
        return self._serials.setdefault(key, len(self._serials) + 1)

    def _number(self, node: Node, place: Place) -> Node:
        return as_number(*self._visit(node, place))

    def _branches(self, nodes: Sequence[Node], place: Place) -> tuple[list[Node], Kind]:
        pairs = [self._visit(node, place) for node in nodes]
        shared: Kind = PENDING
        for branch, kind in pairs:
            if (both := kinds.common(shared, kind)) is None:
                raise branch.blamed(
                    f"the branches of a choice are of one kind, but this gives "
                    f"{kinds.described(kind)} and an earlier one {kinds.described(shared)}"
                )
            shared = both
        keeps_pools = shared in (POOL, WORD_POOL)
        return [n if keeps_pools else settled(n, kind)[0] for n, kind in pairs], shared

    def _test(self, node: Node, subject: Kind, place: Place) -> Node:
        assert isinstance(node, Condition)
        pairs = [settled(*self._visit(operand, place)) for operand in node.operands]
        checked = node.over(operand for operand, _ in pairs)
        checked.source = place.source
        check_test(checked, subject, [kind for _, kind in pairs])
        return checked

    def _membership(self, value: Node, test: Condition, place: Place) -> Node:
        """`x in q` counts the dice of q that equal x."""
        subject, kind = settled(*self._visit(value, place))
        pool, each = self._pool(test.operands[0], place, _IN_TAKES)
        equal = Condition((subject,), "==").placed_like(pool)
        check_test(equal, each, [kind])
        count = Operation((pool, equal), "count").placed_like(pool)
        return Compare((count, Condition((Number(0),), ">" if test.operator == "in" else "==")))

    def _pool(self, node: Node, place: Place, needs: str) -> Checked:
        """A pool, and the kind of each of its dice."""
        pool, kind = as_pool(*self._visit(node, place), needs)
        return pool, EACH_DIE[kind]

    def _operation(self, function: BuiltIn, operands: tuple[Node, ...], place: Place) -> Checked:
        if function.takes_test and operands and isinstance(operands[0], Compare):
            operands = (*operands[0].operands, *operands[1:])
        match function.name, operands:
            case "count" | "only", (pool, Condition(operator="in" | "not in") as test):
                pools = [
                    as_pool(*self._visit(pool, place), f"{function.name} needs a pool of dice"),
                    as_pool(*self._visit(test.operands[0], place), _IN_TAKES),
                ]
                checked, kind = check_arguments(FUNCTIONS[test.operator], pools)
                passing = Operation(checked, test.operator).placed_like(checked[0])
                is_only = function.name == "only"
                return (passing, kind) if is_only else (Operation((passing,), "count"), NUMBER)
            case "nth", (_, _, _, *_):
                function = FUNCTIONS["nth places"]
        pairs: list[Checked] = []
        for operand in operands:
            if isinstance(operand, Condition):
                each = EACH_DIE.get(pairs[0][1], pairs[0][1])
                pairs.append((self._test(operand, each, place), TRUTH))
            else:
                pairs.append(self._visit(operand, place))
        checked, kind = check_arguments(function, pairs)
        return Operation(checked, function.name), kind

    def _repeat(self, count: Node, roll: Node, place: Place) -> Checked:
        times = self._number(count, place)
        item, kind = as_member(*self._visit(roll, place))
        return Repeat((times, item)), kind

    def _each(self, binder: Binder, place: Place) -> Checked:
        domain, roll = binder.operands
        pool, each = self._pool(domain.children()[0], place, "each needs a pool of dice")
        slot = Slot(self._serial(place.owner, id(binder)), each)
        item, kind = as_member(*self._visit(roll, place.binding(binder.name, slot)))
        return Each((pool, item), binder.name, slot.number), kind

    def _deck(self, die: Node, place: Place) -> Checked:
        term, kind = self._visit(die, place)
        return deck_node(term), WORD_POOL if kind in (WORDS, WORD_POOL) else POOL

    def _draw(self, count: Node, source: Node, place: Place) -> Checked:
        if isinstance(table := (name := dotted_name(source)) and place.find(name), Table):
            rows, _ = self._visit(table.different_rows(count), place)
            slot = Slot(self._serial(place.owner, id(source)), NUMBER)
            row = self._visit(table.row_call(name), place.binding(ROW_NUMBER, slot))
            words = whole_row(*row, self._serial(place.owner, id(source), "row"))
            return Each((rows, words), ROW_NUMBER, slot.number), WORD_POOL
        times = self._number(count, place)
        pool, kind = as_pool(*self._visit(source, place), "draw needs a deck or a pool of dice")
        return Draw((times, pool), kind is WORD_POOL), kind

    def _choose_option(self, options: Sequence[Node], is_best: bool, place: Place) -> Checked:
        checked, kind = self._branches(options, place)
        pairs = [settled(retried(option), kind) for option in checked]
        judged, of_truths = judged_field(kind := pairs[0][1])
        operands = tuple(option for option, _ in pairs)
        return ChooseOption(operands, is_best, judged, "", 0, of_truths, tuple(options)), kind

    def _choose_value(self, binder: Binder, is_best: bool, place: Place) -> Checked:
        """A number from a range, or a part of a pool."""
        over, roll = binder.operands
        form: type[Choice]
        if len(over.children()) == 2:
            form, domain = ChooseNumber, [self._number(end, place) for end in over.children()]
            held: Kind = NUMBER
        else:
            pool, held = as_pool(*self._visit(over.children()[0], place), "from needs a pool")
            form, domain = ChoosePart, [pool]
        slot = Slot(self._serial(place.owner, id(binder)), held)
        option, kind = settled(*self._visit(roll, place.binding(binder.name, slot)))
        operands, (judged, of_truths) = (*domain, retried(option)), judged_field(kind)
        return form(operands, is_best, judged, binder.name, slot.number, of_truths), kind

    def _built_in(self, call: Identifier, usage: str, place: Place) -> Checked:
        function, keyword = FUNCTIONS.get(call.name), call.keywords[0]
        if function and function.takes_test and keyword:
            raise DiceError(f"== compares; write {call.name}({keyword} == ...)")
        if not any(call.keywords):
            if function:
                return self._operation(function, call.operands, place)
            is_best = call.name == "best"
            match call.name, call.operands:
                case "repeat", (count, roll):
                    return self._repeat(count, roll, place)
                case "deck", (die,):
                    return self._deck(die, place)
                case "draw", (count, source):
                    return self._draw(count, source, place)
                case "each", (Binder(operands=(Condition(operator="in"), _)) as binder,):
                    return self._each(binder, place)
                case "best" | "worst", (
                    Binder(operands=(Condition(operator="a..b" | "from"), _)) as binder,
                ):
                    return self._choose_value(binder, is_best, place)
                case "best" | "worst", (_, _, *_):
                    return self._choose_option(call.operands, is_best, place)
        raise DiceError(f"{call.name} is written {usage}")
