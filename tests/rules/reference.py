"""A second meaning for conditions, choices, draws and `each`, straight from the manual.

It lists every outcome of a checked tree with its chance, and shares nothing with the odds engine or
the evaluator's part for those forms. It has no loops: a rule must not come back to the same call.
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations

from dicehall.dice import DiceError, Parsed
from dicehall.dice.core import constructs as c
from dicehall.dice.core import forms
from dicehall.dice.core.conversions import TermAsPool
from dicehall.dice.core.limits import USUAL
from dicehall.dice.core.nodes import Dice, Number
from dicehall.dice.core.pools import Pool
from dicehall.dice.roll.metering import RuleLog
from dicehall.dice.roll.rule_evaluator import RuleCompiler
from tests.chance.brute_force import TooManyPathsError, enumerate_odds

FAILED = object()


def certain(value):
    return {value: Fraction(1)}


class Reference:
    def __init__(self, most_steps=20_000):
        self.steps_left, self.compiler, self.terms = most_steps, RuleCompiler(USUAL), {}

    def then(self, odds, follow):
        found = Counter()
        for value, p in odds.items():
            for result, q in (certain(FAILED) if value is FAILED else follow(value)).items():
                self.steps_left -= 1
                found[result] += p * q
        if self.steps_left < 0:
            raise TooManyPathsError
        return found

    def in_turn(self, jobs, follow):
        """Each job is a node and its names. `follow` takes a value of each."""
        lists = certain(())
        for job in jobs:
            lists = self.then(
                lists,
                lambda seen, job=job: self.then(self.odds(*job), lambda v: certain((*seen, v))),
            )
        return self.then(lists, lambda values: follow(*values))

    def odds(self, node, names):
        def given(nodes, follow):
            return self.in_turn([(each, names) for each in nodes], follow)

        def pool_of(jobs):
            return self.in_turn(jobs, lambda *values: certain(Pool.of(values)))

        first, *rest = node.children() or [None]
        match node:
            case c.ValueRef():
                return certain(names[node.slot])
            case c.Deferred():
                return certain(lambda: self.odds(first, names))
            case c.RollRef():
                return names[node.slot]()
            case c.Let():
                return given([first], lambda value: self.odds(rest[0], names | {node.slot: value}))
            case c.If():
                return given([first], lambda test: self.odds(rest[0 if test else 1], names))
            case c.Lookup():
                return given([first], lambda value: self.lookup(value, node.arms(), names))
            case c.Invoke():
                slots = [node.function.slots[place] for place in node.places]
                return given(
                    node.operands,
                    lambda *values: self.odds(
                        node.function.body, names | dict(zip(slots, values, strict=True))
                    ),
                )
            case c.Repeat():
                return given([first], lambda n: pool_of([(rest[0], names)] * counted(n)))
            case forms.Each():
                return given(
                    [first],
                    lambda pool: pool_of([(rest[0], names | {node.slot: v}) for v in pool.values]),
                )
            case forms.Given():
                return given([first], lambda c: self.odds(rest[0], names) if c else certain(FAILED))
            case forms.Retry():
                passed = {v: p for v, p in self.odds(first, names).items() if v is not FAILED}
                if not passed:
                    raise DiceError("it cannot hold")
                return {value: p / sum(passed.values()) for value, p in passed.items()}
            case forms.Draw():
                return given(node.operands, drawn)
            case forms.Choice():
                return given(node.domain, lambda *domain: self.chosen(node, domain, names))
            case TermAsPool():
                return given(first.children(), lambda *numbers: self.term(first, numbers, True))
            case Dice() | c.Computed():
                return given(node.children(), lambda *numbers: self.term(node, numbers, False))
        blanks = [c.ValueRef((), "", place) for place in range(len(node.children()))]
        program = self.compiler.compile(node.over(blanks))
        return given(node.children(), lambda *values: certain(program(RuleLog(), list(values))))

    def lookup(self, value, arms, names):
        if not arms:
            raise DiceError("no arm fits")
        (check, result), *later = arms
        return self.then(
            self.odds(check, names),
            lambda fits: (
                self.odds(result, names) if fits(value) else self.lookup(value, later, names)
            ),
        )

    def chosen(self, node, domain, names):
        if isinstance(node, forms.ChooseOption):
            options = [self.odds(option, names) for option in node.operands]
        else:
            if isinstance(node, forms.ChooseNumber):
                picks = range(domain[0], domain[1] + 1)
            else:
                dice = domain[0].values
                parts = {part for n in range(len(dice) + 1) for part in combinations(dice, n)}
                picks = map(Pool.of, sorted(parts, key=lambda p: (len(p), p), reverse=True))
            options = [self.odds(node.operands[-1], names | {node.slot: pick}) for pick in picks]
        if not options:
            raise DiceError("nothing to choose")

        def judged(value):
            for name in node.judged:
                value = dict(value)[name]
            return value

        pick = max if node.is_best else min
        return pick(options, key=lambda odds: sum(judged(value) * p for value, p in odds.items()))

    def term(self, node, numbers, is_pool):
        dice = node if isinstance(node, Dice) else node.template.fill(numbers[1:])
        dice = dice.but(quantity=Number(counted(numbers[0])))

        def kept(roll):
            shown = [die for die in roll.terms[0].dice if die.kept]
            return Pool.of([die.value if die.word is None else die.word for die in shown])

        if (dice, is_pool) not in self.terms:
            # A word die is no whole roll unless its words are read.
            tree = c.Operation((dice,), "count") if dice.words else dice
            outcome = kept if is_pool else lambda roll: roll.total
            self.terms[dice, is_pool] = enumerate_odds(Parsed(tree), 300, outcome)
        return self.terms[dice, is_pool]


def counted(number):
    if number < 0:
        raise DiceError("fewer than none")
    return int(number)


def drawn(size, pool):
    if counted(size) > len(pool):
        raise DiceError("too few cards")
    if len(pool) > 12:
        raise TooManyPathsError
    hands = Counter(map(Pool.of, combinations(pool.values, size)))
    return {hand: Fraction(ways, hands.total()) for hand, ways in hands.items()}


def reference_odds(parsed):
    """The chance of each `result` of a single roll, with fields as pairs."""
    odds = Reference().odds(parsed.rule.tree, {})
    return {value: p for value, p in odds.items() if p}
