"""Random rules that are right in their kinds, on dice small enough to enumerate."""

import os
import random
from itertools import count

EXAMPLES = int(os.environ.get("DICEHALL_EXAMPLES", "120"))
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def rules(seed, examples=EXAMPLES):
    return [Writer(random.Random(f"{seed} {index}")).roll() for index in range(examples)]


class Writer:
    def __init__(self, rng):
        self.rng, self.serials = rng, count()
        # What can be written here for each kind: a name, or a function that writes a call.
        self.names = {"number": [], "pool": [], "words": [], "fields": []}

    def pick(self, *options):
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def roll(self):
        return self.pick(
            *[lambda: self.bound(lambda: self.of("number", 3))] * 4,
            lambda: self.bound(lambda: self.bound(lambda: self.of("number", 2))),
            lambda: self.bound(lambda: self.of("words", 2)),
            lambda: self.bound(lambda: self.of("fields", 2)),
            lambda: self.bound(lambda: f"{self.of('number', 1)} vs {self.of('number', 1)}"),
            lambda: self.bound(lambda: f"{self.of('number', 1)}; {self.of('words', 1)}"),
        )

    def bound(self, body, depth=1):
        name, kind = (
            f"n{next(self.serials)}",
            self.pick("number", "pool", "pool", "words", "fields"),
        )
        form = self.pick("let", "let", "let", "def", "call", "roll", "recursion")
        use = name
        if form in ("let", "def"):
            head = f"{form} {name} = {self.of(kind, depth)}"
        elif form == "recursion":
            kind, use = "number", lambda: f"{name}({self.rng.randint(0, 2)})"
            step = f"{self.of('number', 0)} + {name}(k - 1)"
            head = f"def {name}(k) = if k <= 0 or {self.truth(0)} then k else {step}"
        else:
            taken = self.pick("number", "pool")
            self.names[taken].append(f"{name}a")
            inner = self.of(kind, depth + 1)
            self.names[taken].pop()
            default, given = (self.of(taken, 0) for _ in range(2))
            head = f"def {name}({'roll ' * (form == 'roll')}{name}a={default}) = {inner}"
            arguments = ["", given, given]
            use = lambda: f"{name}({self.pick(*arguments)})"  # noqa: E731
        self.names[kind].append(use)
        text = f"{head}; {body()}"
        self.names[kind].pop()
        return text

    def of(self, kind, depth):
        if self.names[kind] and self.rng.random() < (0.3 if depth else 0.8):
            return self.pick(*self.names[kind])
        if depth and self.rng.random() < 0.3:
            a, b = (lambda: self.of(kind, depth - 1),) * 2
            return self.pick(
                lambda: f"(if {self.truth(depth - 1)} then {a()} else {b()})",
                lambda: f"lookup({self.of('number', depth - 1)}, ..1: {a()}, {self.key()}: {b()})",
                lambda: f"({self.bound(a, depth - 1)})",
            )
        return getattr(self, kind)(depth)

    def key(self):
        return self.pick("else", "else", "else", "2..", "2..4", "d2..")

    def small(self):
        return self.pick("1", "2", "2", "d2", lambda: self.of("number", 0))

    def test(self):
        return self.pick(
            lambda: f"{self.pick(*COMPARISONS)} {self.small()}",
            lambda: f"in {self.pick('2..', '..2', '2..3', '1..d2')}",
        )

    def truth(self, depth):
        def comparison():
            return f"{self.of('number', depth)} {self.test()}"

        return self.pick(
            comparison,
            comparison,
            lambda: f"{comparison()} {self.pick('and', 'or')} {comparison()}",
            lambda: f"not {comparison()}",
            lambda: f'{self.of("words", 0)} {self.pick("==", "!=", "has")} "a"',
        )

    def number(self, depth):
        def pool():
            return self.of("pool", max(0, depth - 1))

        def inner():
            return self.of("number", depth - 1)

        readings = (
            pool,
            lambda: f"count({pool()})",
            lambda: f"count({pool()} {self.test()})",
            lambda: f"nth({pool()}, {self.small()})",
        )
        if not depth:
            return self.pick("0", "1", "3", "d2", "d3", *readings[: 4 * bool(self.names["pool"])])
        return self.pick(
            *readings * 2,
            *[lambda: f"({inner()} {self.pick('+', '+', '-')} {inner()})"] * 4,
            lambda: f"({inner()})*({inner()})",
            lambda: f"({inner()})/({self.small()})",
            lambda: f"{self.pick('min', 'max', 'mod')}({inner()}, {inner()})",
            lambda: f"({self.truth(depth - 1)})",
            lambda: f"({inner()})[label]",
            lambda: f"{self.of('fields', depth - 1)}.x",
            lambda: f"2d3cs>=({self.small()})",
            lambda: f"{{{inner()}, d3}}cs>={self.pick('2', '2f1')}",
            lambda: f'count(pool(2d{{"a", "a a", "b"}}, {self.of("words", 0)}) has "a")',
        )

    def pool(self, depth):
        if not depth:
            return self.pick(
                *("2d3", "3d2", "3d3", "d4", "0d3", "3d3kh2", "3d3dl1dh1", "2d3r1", "2d3min2"),
                *("2d2!", "d3!!", "2d3!o", "2d2!pkl2", "2d3!odl1", "d2!o>0", "2d4u", "3d4ukh2"),
                *("2d{-1,0,2}", "2d{1:2,3}s", "2d{1:2,2,4}u", "(d2)d2", "2d(d2+1)", "3d2kh(d2)"),
                "2*WildDie(2)" if not self.names["pool"] else "2d{0..2}",
            )

        def inner():
            return self.of("pool", depth - 1)

        return self.pick(
            lambda: self.pool(0),
            lambda: f"only({inner()} {self.test()})",
            lambda: f"{self.pick('highest', 'lowest', 'sets')}({inner()}, {self.small()})",
            lambda: f"{self.pick('matched', 'straight', 'highest', 'lowest')}({inner()})",
            lambda: f"{self.pick('pool', 'without')}({inner()}, {inner()})",
            lambda: (
                f"pool({{{self.small()}, {self.of('number', depth - 1)}}}{self.pick('', 'dl1')})"
            ),
            lambda: f"repeat({self.small()}, {self.of('number', depth - 1)})",
            lambda: f"({self.small()})d2",
        )

    def words(self, depth):
        return self.pick(
            '"a"',
            '"b c"',
            'd{"a":2, "b"}',
            lambda: f'"n {{{self.of("number", max(0, depth - 1))}}}"',
            'd{"a", "{d2} b"}',
        )

    def fields(self, depth):
        depth = max(0, depth - 1)
        return f"(x: {self.of('number', depth)}, y: {self.of('words', depth)})"


def rules_with_forms(seed, examples=EXAMPLES):
    return [FormWriter(random.Random(f"{seed} {index}")).roll() for index in range(examples)]


class FormWriter(Writer):
    """Adds conditions, choices, decks and the later pool functions, in one roll with no stake.

    It is apart from Writer, whose texts the released answers were recorded for.
    """

    def roll(self):
        kind = self.pick("number", "number", "number", "number", "words", "fields")
        return self.pick(
            lambda: self.bound(lambda: self.of(kind, 2)),
            lambda: self.bound(lambda: self.given(kind, 2)),
            lambda: self.bound(lambda: self.bound(lambda: self.number(1))),
            lambda: self.dealt(lambda: self.number(1)),
        )

    def with_name(self, kind, write):
        self.names[kind].append(name := f"n{next(self.serials)}")
        text = write(name)
        self.names[kind].pop()
        return text

    def given(self, kind, depth):
        def write(name):
            return (
                f"let {name} = {pool}; given {self.truth(0)} or {name} > 3; {self.of(kind, depth)}"
            )

        pool = self.pick("2d3", "d4", self.deal)
        return self.pick(
            lambda: self.with_name("pool", write),
            lambda: f"given {self.truth(0)} or d2 == 1; {self.of(kind, depth)}",
        )

    def deal(self):
        return f"draw({self.pick('1', '2', '2', '3', 'd2')}, {self.deck()})"

    def deck(self):
        return self.pick("deck(d4)", "deck(2d3)", "deck(d{1:3, 2, 4:2})", "deck(d{0, 2..3:(d2)})")

    def dealt(self, body):
        def first(a):
            rest = self.with_name("pool", lambda b: second(a, b))
            size = self.pick("0", "1", "2", "2", "d2")
            return f"let cards = {self.deck()}; let {a} = draw({size}, cards); {rest}"

        def second(a, b):
            third = f"draw(1, without(cards, pool({a}, {b})))"
            return (
                f"let {b} = draw({self.pick('1', '2')}, without(cards, {a})); "
                f"{body()} + 10 * {self.pick(f'count({a} in {b})', f'beats({b}, {a})', third)}"
            )

        return self.with_name("pool", first)

    def choice(self, kind, depth):
        word, pool = self.pick("best", "best", "worst"), self.of("pool", 0)

        def option():
            return self.of(kind, depth)

        def again(name):
            throw = f"pool({name}, (max(0, 2 - count({name})))d3)"
            reading = self.pick(f"count(matched({throw}))", f"({throw} in 4..5)", throw)
            return reading if kind == "number" else f'(x: {reading}, y: "{{{name}}}")'

        return self.pick(
            lambda: f"{word}({option()}, {option()})",
            lambda: f"{word}({option()}, {option()}, {option()})",
            lambda: self.with_name("number", lambda k: f"{word}({k} in 0..d2: {option()})"),
            lambda: self.with_name("pool", lambda k: f"{word}({k} from {pool}: {option()})"),
            lambda: self.with_name("pool", lambda k: f"{word}({k} from {pool}: {again(k)})"),
        )

    def of(self, kind, depth):
        if depth and self.rng.random() < 0.08:
            return f"({self.given(kind, depth - 1)})"
        if depth and kind in ("number", "fields") and self.rng.random() < 0.2:
            return self.choice(kind, depth - 1)
        return super().of(kind, depth)

    def test(self):
        return self.pick(
            super().test,
            super().test,
            lambda: f"not in {self.pick('2..', '2..3', '1..d2')}",
            lambda: f"{self.pick('in', 'not in')} {self.of('pool', 0)}",
        )

    def pool(self, depth):
        if not depth:
            return self.pick(*[lambda: super(FormWriter, self).pool(0)] * 2, "2d3", self.deal)

        def inner():
            return self.of("pool", depth - 1)

        def each(pool):
            return self.with_name(
                "number", lambda x: f"each({x} in {pool}: {self.of('number', self.pick(0, 1))})"
            )

        return self.pick(
            *[lambda: super(FormWriter, self).pool(depth)] * 3,
            *[lambda: each(inner())] * 2,
            lambda: f"beats({inner()}, {inner()})",
            lambda: f"sizes({inner()})",
            lambda: f"nth({inner()}, {self.small()}, {self.pick('3', '1', '0, 2')})",
            lambda: f"draw(1, pool({inner()}, d2))",
            lambda: f'sizes(each(c in draw(2, deck(d{{"a":2, "b"}})): "{{c}} {{{self.small()}}}"))',
        )

    def number(self, depth):
        if depth == 1 and self.rng.random() < 0.4:
            pool = self.pool(1)
            return self.pick(pool, f"count({pool} {self.test()})", f"nth({pool}, 2)")
        return super().number(depth)
