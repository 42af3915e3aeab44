"""Following dice through a trace: their names and waves, which of them count, and label totals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from dicehall.dice.core.constructs import (
    Computed,
    Deferred,
    Field,
    Fields,
    Given,
    If,
    Invoke,
    Labelled,
    Let,
    Lookup,
    Operation,
    Repeat,
    RollRef,
    Several,
    Staked,
    ValueRef,
    slots_read,
)
from dicehall.dice.core.conversions import (
    NumberAsWords,
    PoolAsWords,
    PoolTotal,
    TermAsPool,
    WordsAsPool,
)
from dicehall.dice.core.forms import Choice, ChoosePart, Deck, Draw, Each, Retry
from dicehall.dice.core.functions import FUNCTIONS, BuiltIn
from dicehall.dice.core.nodes import Call, Dice, Negate, Number, Product, Sum
from dicehall.dice.core.pools import Member, Pool
from dicehall.dice.core.ranges import OPERATIONS
from dicehall.dice.core.stack import on_new_stack
from dicehall.dice.roll.record import Term
from dicehall.dice.roll.strikes import is_strike
from dicehall.dice.roll.trace import Trace

# With more dice than this nothing is dimmed or marked: no screen shows them one by one.
_MOST_FOLLOWED = 2000


class Flow(NamedTuple):
    """What a value rests on: a bit for each die, their latest wave, and its parts by label.

    A pool's own dice are not in `dice`, since they count only once something reads them.
    `inner` has the flow of each field, or the names of a roll that is yet to be made.
    """

    dice: int = 0
    wave: int = -1
    labels: dict[str, int] = {}  # noqa: RUF012
    inner: Any = None


class _Setting(NamedTuple):
    names: dict[int, Flow]
    after: int = -1
    name: str = ""
    label: str = ""


class Provenance:
    def __init__(self, trace: Trace, terms: list[Term]) -> None:
        self.terms = terms
        self._starts = [0, *accumulate(len(term.dice) for term in terms)]
        self._follows = self._starts[-1] <= _MOST_FOLLOWED
        self._members: dict[Member, Flow] = {}
        self._marked = 0
        # Dice that a choice did not keep and nothing has read since, with its option's first wave.
        self._discarded: dict[Member, int] = {}
        # The label totals of each whole roll.
        self.labels: dict[Trace, dict[str, int]] = {}
        flow = self._flow(trace, _Setting({}))
        self.labels[trace] = flow.labels
        if self._follows:
            self._dim_and_mark(flow.dice)

    def _dim_and_mark(self, counted: int) -> None:
        discarded = {self._members[die].dice: wave for die, wave in self._discarded.items()}
        for index, term in enumerate(self.terms):
            bits = [self._bit(index, place) for place in range(len(term.dice))]
            dice = [
                die._replace(counts=False, discarded=discarded[bit])
                if bit in discarded
                else die._replace(
                    counts=bool(counted & bit), marked=die.marked or bool(self._marked & bit)
                )
                for die, bit in zip(term.dice, bits, strict=True)
            ]
            self.terms[index] = term._replace(dice=tuple(dice))

    def _bit(self, term: int, die: int) -> int:
        return 1 << self._starts[term] + die if self._follows else 0

    def _flow(self, trace: Trace, setting: _Setting) -> Flow:
        node, children = trace.node, trace.children
        match node:
            case Number():
                return Flow(labels={node.label: node.value} if node.label else {})
            case ValueRef():
                trace.is_random = setting.names[node.slot].wave >= 0
                return setting.names[node.slot]
            case Deferred():
                return Flow(inner=setting.names)
            case RollRef():
                names = setting.names[node.slot].inner
                return self._body(trace, setting._replace(names=names, name=node.name))
            case Let():
                setting.names[node.slot] = self._flow(children[0], setting._replace(name=node.name))
                return self._flow(children[1], setting)
            case Invoke():
                return self._call(node, trace, setting)
            case If() | Lookup() | Repeat():
                return self._branch(trace, setting)
            case Retry():
                return self._flow(children[0], setting)
            case Given():
                # It had to hold, so nothing waits for it.
                condition, body = [self._flow(child, setting) for child in children]
                return _resting_on(body, condition)
            case Choice():
                return self._choice(node, trace, setting)
            case Each():
                return self._each(node, trace, setting)
            case Fields():
                flows = {
                    name: self._flow(child, setting._replace(name=name))
                    for name, child in zip(node.names, children, strict=True)
                }
                # A strike's labels are its kinds of damage, so one on a bonus to hit is left out.
                counted = [flows["damage"]] if is_strike(node) else [*flows.values()]
                labels = {k: v for flow in reversed(counted) for k, v in flow.labels.items()}
                return _joined(flows.values())._replace(labels=labels, inner=flows)
            case Labelled():
                return self._labelled(node, trace, setting)
        return self._combined(trace, [self._flow(child, setting) for child in children], setting)

    def _combined(self, trace: Trace, flows: list[Flow], setting: _Setting) -> Flow:
        node, whole = trace.node, _joined(flows)
        match node:
            case Dice() | Computed():
                return self._term(trace.last - 1, whole, setting)
            case Several():
                self.labels |= {t: f.labels for t, f in zip(trace.children, flows, strict=True)}
                return whole._replace(labels=_added(flows))
            case Sum():
                return whole._replace(labels=_added(flows))
            case Negate():
                return whole._replace(labels={k: -v for k, v in flows[0].labels.items()})
            case Product():
                return whole._replace(labels=_scaled(node, trace, flows))
            case Call(function="min" | "max"):
                values = [child.value for child in trace.children]
                return flows[values.index(trace.value)]._replace(wave=whole.wave)
            case Call() if trace.children[0].value < 0:
                return whole._replace(labels={k: -v for k, v in flows[0].labels.items()})
            case Staked() | Call():
                return whole._replace(labels=flows[0].labels)
            case Field():
                field = flows[0].inner[node.name]
                return whole._replace(labels=field.labels, inner=field.inner)
            case Operation(function="{}") | WordsAsPool():
                return self._gathered(trace.value, flows, Flow())
            case Deck():
                self._members |= dict.fromkeys(trace.value.members, Flow())
            case Draw():
                # The cards are this term's dice, and rest on any rolled dice that they came from.
                cards = self._term(trace.last - 1, whole, setting)
                return self._drawn(trace, cards)
            case TermAsPool():
                return self._term_pool(trace, flows[0])
            case PoolTotal() | PoolAsWords():
                pool = trace.children[0].value
                return self._using(pool.members, whole, keeps_labels=isinstance(node, PoolTotal))
            case NumberAsWords():
                return whole._replace(labels=flows[0].labels)
            case Operation():
                return self._operation(FUNCTIONS[node.function], trace, whole)
        return whole

    def _term(self, index: int, operands: Flow, setting: _Setting) -> Flow:
        term, wave = self.terms[index], max(setting.after, operands.wave) + 1
        label = term.label or setting.label
        self.terms[index] = term._replace(name=setting.name, wave=wave, label=label)
        kept = sum([self._bit(index, place) for place, die in enumerate(term.dice) if die.kept])
        labels = (
            {term.label: term.subtotal // term.multiplier} if term.label and term.multiplier else {}
        )
        return Flow(operands.dice | kept, wave, labels, operands.dice)

    def _call(self, node: Invoke, trace: Trace, setting: _Setting) -> Flow:
        names = dict(setting.names) if node.function.captures else {}
        for place, name, argument in zip(node.places, node.names, trace.children, strict=False):
            names[node.function.slots[place]] = self._flow(argument, setting._replace(name=name))
        return self._body(trace, setting._replace(names=names, name=node.function.name))

    def _body(self, call: Trace, setting: _Setting) -> Flow:
        if call.is_deep:
            return on_new_stack(self._flow, call.children[-1], setting)
        return self._flow(call.children[-1], setting)

    def _branch(self, trace: Trace, setting: _Setting) -> Flow:
        """What is rolled after a test, or a count of repeats, has to wait for it."""
        deciding = 1 if isinstance(trace.node, Repeat) else len(trace.children) - 1
        choice = _joined([self._flow(child, setting) for child in trace.children[:deciding]])
        later = setting._replace(after=max(setting.after, choice.wave))
        flows = [self._flow(child, later) for child in trace.children[deciding:]]
        if isinstance(trace.node, Repeat):
            return self._gathered(trace.value, flows, choice)
        return _resting_on(flows[0], choice)

    def _choice(self, node: Choice, trace: Trace, setting: _Setting) -> Flow:
        """The option waits for every name that the choice could go by."""
        *domain, option = trace.children
        control = _joined([self._flow(child, setting) for child in domain])
        known = [setting.names[slot] for slot in slots_read(node) if slot in setting.names]
        wave = _joined([control, *known]).wave
        setting.names[node.slot] = Flow(control.dice, wave)
        if isinstance(node, ChoosePart) and any(
            t.dice for t in self.terms[option.first : option.last]
        ):
            # The decision holds the dice of the first run, and a replay has its own.
            rest = domain[0].value.split(trace.note.chosen.candidate.values)[1]
            self._discarded |= dict.fromkeys(rest.members, max(setting.after, wave) + 1)
        flow = self._flow(option, setting._replace(after=max(setting.after, wave)))
        return _resting_on(flow, Flow(control.dice, wave))

    def _each(self, node: Each, trace: Trace, setting: _Setting) -> Flow:
        pool, *items = trace.children
        control, flows = self._flow(pool, setting), []
        later = setting._replace(after=max(setting.after, control.wave))
        for member, item in zip(pool.value.members, items, strict=True):
            setting.names[node.slot] = self._members[member]
            flows.append(self._flow(item, later))
        return self._gathered(trace.value, flows, control)

    def _labelled(self, node: Labelled, trace: Trace, setting: _Setting) -> Flow:
        def covered(flow: Flow, value: object) -> Flow:
            if not isinstance(value, int):
                return flow
            rest = Flow(labels={node.label: value - sum(flow.labels.values())})
            return flow._replace(labels=_added([flow, rest]))

        flow = self._flow(trace.children[0], setting._replace(label=node.label))
        for member in trace.value.members if isinstance(trace.value, Pool) else ():
            self._members[member] = covered(self._members[member], member[0])
        return covered(flow, trace.value)

    def _gathered(self, pool: Pool, flows: list[Flow], control: Flow) -> Flow:
        """A new pool, with the flow of each of its dice in the order in which they were given."""
        for member in pool.members:
            self._members[member] = flows[-member[1]]
        return Flow(control.dice, _joined([control, *flows]).wave)

    def _term_pool(self, trace: Trace, flow: Flow) -> Flow:
        index, label = trace.last - 1, next(iter(flow.labels), "")
        dice = [
            Flow(
                self._bit(index, place),
                flow.wave,
                {label: die.value} if label and die.word is None else {},
            )
            for place, die in enumerate(self.terms[index].dice)
            if die.kept
        ]
        return self._gathered(trace.value, dice, Flow(flow.inner, flow.wave))

    def _drawn(self, trace: Trace, flow: Flow) -> Flow:
        source = trace.children[1].value.split(trace.value.values)[0]
        origins = dict(zip(trace.value.members, source.members, strict=True))
        control = self._term_pool(trace, flow)
        for member, origin in origins.items():
            self._members[member] = _resting_on(self._members[member], self._members[origin])
        return control

    def _operation(self, function: BuiltIn, trace: Trace, whole: Flow) -> Flow:
        values, result = [child.value for child in trace.children], trace.value
        made = [m for m in result.members if m not in self._members] if type(result) is Pool else []
        self._members |= dict.fromkeys(made, Flow(wave=whole.wave))
        if function.singles_out:
            self._marked |= self._using(function.singles_out(result, *values).members, Flow()).dice
        if function.uses:
            used = function.uses(*values).members
        elif type(result) is Pool and not made:
            used = []
        else:
            used = [member for value in values if type(value) is Pool for member in value.members]
        if function.name == "count" and len(values) == 1:
            # How many there were can be known of dice that have been picked up.
            return _joined([whole, *[self._members[member] for member in used]])
        return self._using(used, whole, function.keeps_labels)

    def _using(self, members: list[Member], whole: Flow, keeps_labels: bool = False) -> Flow:
        parts = [self._members[member] for member in members]
        for member in members if self._discarded else ():
            self._discarded.pop(member, None)
        return _joined([whole, *parts])._replace(labels=_added(parts) if keeps_labels else {})


def _resting_on(flow: Flow, control: Flow) -> Flow:
    return flow._replace(dice=control.dice | flow.dice, wave=max(control.wave, flow.wave))


def _joined(flows: Iterable[Flow]) -> Flow:
    dice, wave = 0, -1
    for flow in flows:
        dice, wave = dice | flow.dice, max(wave, flow.wave)
    return Flow(dice, wave)


def _added(flows: list[Flow]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for flow in flows:
        if flow.labels:
            totals.update(flow.labels)
    return dict(totals)


def _scaled(node: Product, trace: Trace, flows: list[Flow]) -> dict[str, int]:
    """Multiplying or halving a labelled roll does the same to each label's part of it."""
    labels, value = flows[0].labels, trace.children[0].value
    for operator, factor, flow in zip(node.operators, trace.children[1:], flows[1:], strict=True):
        operate = OPERATIONS[operator]
        if labels or operator != "*":
            labels = {label: operate(part, factor.value) for label, part in labels.items()}
        else:
            labels = {label: value * part for label, part in flow.labels.items()}
        value = operate(value, factor.value)
    return labels
