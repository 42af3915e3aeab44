"""Random rolls of every kind. Some are refused, and those are not recorded."""

from tests.rules.generated import Writer

GAMES = (
    *("dnd_attack({b}, {t}, {r}, {b})", "dnd_attack({b}, {t}, {r}, advantage={b}, crit=19)"),
    *("dnd_save({b}, {t}, {r})", "death_saves()", "death_saves({n}, failures={n})"),
    *("pf2e({b}, {t})", "pbta({b})", "blades({n})", "ironsworn({b})", "daggerheart({b}, {t})"),
    *("vampire({n}, {n}, {n})", "shadowrun({t})", "cthulhu({t}*4, {b})", "savage(8, {b})"),
    *("cyberpunk({b})", "year_zero({n}, {n}, {n}, push={n})", "genesys({n}, {n}, {n}, boost={n})"),
    *("genesys(challenge={n}, setback={n})", "ore({n}+2)", "risk({n}, {n})"),
    *("warhammer({n}, 3, 4, 5, {r})", "dnd_save({b}, {t}, {r}).damage", "ore({n}).width vs 2"),
)
FROM_THE_SHEET = (
    *("d20+str", "d20 + @dex + prof vs {t}", "axe + {r}", "check(dex, {r})", "check(stat={b})"),
    *("twice({r})", "swing({t})", "swing({t}).damage + sneak", "weather", "encounter", "pbta({b})"),
    *("burst({n})", "highest(pair) + {r}", "(level)d6kh(prof)", "bonus + {r} + BONUS"),
    *("let str = {r}; str + to_hit", "{r} + abilities.str.mod", "6d6cs>=(dex)", "blades(dex)"),
)
RULES = (
    *("let x = {p}; x + x", "def x = {p}; x - x", "let p = {p}; count(p >= {n}) # a note"),
    *("{p} vs {p}", "{p} >= {r}", "{p} <= {r}", "({p} > {t})", "{p} == {t}", "{p} in {n}..{t}"),
    *("{n}x {p}", "{p}; {p} vs {t}", "{{{p}, {p}, {r}}}kh2", "{{{p}, {r}}}cs>={n}f1"),
    *("let a = {r}; {{a, {p}}}kh1", "pool({p}, {p})dl1", "highest(repeat(3, {p}), 2)"),
    *("a: {p}, b: {r} > {n}", '"{{{p}}} and {{{r}}}, ""{{{{so}}}}"""', "mod({p}, {t})"),
    *("if {r} > {n} then {p} else {p}", "not {r} == {n} or {p} < {t}", "LET X = {p}; x*{b}"),
    *("({r})d({t})", "4d6kh({n})r({n})", "straight({p}) + matched({p})", "sets({p}, 2)"),
    *('{n}d{{"", "hit":{t}, "hit hit"}} has "hit"', 'd{{"a":{t}, "b {{{r}}}", "c":{n}}}'),
    'let p = {n}d{{"", "hit":2, "hit hit"}}; hits: count(p has "hit"), blank: count(p == "") > 0',
)
SHEET_VARIABLES = {
    "roll20": ("@{str}", "@{selected|dex}", "?{Bonus|2}", "?{Cover|None,0|Half,2}", "@{axe}"),
    "foundry": ("@abilities.str.mod", "@prof", "@bonus", "@axe"),
}


class Texts:
    def __init__(self, rng):
        self.rng = rng

    def case(self):
        """The arguments of `answers`, but for the seed."""
        kind = self.pick(*["plain", "rule"] * 3, "game", "sheet", *["dialect"] * 5)
        if kind == "plain":
            return {"text": self.plain()}
        if kind == "rule":
            return {"text": self.pick(Writer(self.rng).roll(), self.filled(RULES))}
        if kind == "game":
            return {"text": self.maybe(0.1, "2x ") + self.filled(GAMES)}
        if kind == "sheet":
            return {"text": self.filled(FROM_THE_SHEET), "sheet": True}
        dialect = self.pick("roll20", "foundry", "avrae")
        text = getattr(self, dialect)()
        return {"text": text, "dialect": dialect, "sheet": "@" in text or "?" in text}

    def pick(self, *options):
        return self.rng.choice(options)

    def maybe(self, chance, text):
        return text if self.rng.random() < chance else ""

    def some(self, *options):
        return "".join(self.rng.sample(options, self.pick(0, 0, 1, 1, 1, 2, 2, 3)))

    def point(self, sides, signs=("", "=", "<", ">", "<=", ">=")):
        return f"{self.pick(*signs)}{self.rng.randint(1, sides)}"

    def filled(self, patterns):
        """A pattern with a bonus, a target, a small number, a small roll or any term in place."""
        between = self.rng.randint
        makers = {
            "b": lambda: between(-2, 4),
            "t": lambda: between(4, 18),
            "n": lambda: between(0, 4),
            "r": lambda: self.pick("d4", "d8", "2d6", "d6+1", "2d4kh1", "d{1:3,4}", "d6[fire]"),
            "p": self.term,
        }

        class Fresh(dict):
            def __missing__(self, key):
                return makers[key]()

        return self.pick(*patterns).format_map(Fresh())

    def term(self):
        pick, maybe, rng = self.pick, self.maybe, self.rng
        sides = pick(2, 3, 4, 6, 6, 6, 8, 10, 20)

        def point():
            return self.point(sides)

        if rng.random() < 0.1:
            return pick(
                f"{rng.randint(1, 4)}*D6",
                f"({rng.randint(2, 5)}*D8).{pick('kh', 'kl', 'dh', 'dl')}({maybe(0.6, '1')})",
                f"WildDie({sides}, n={rng.randint(0, 3)}{maybe(0.5, ', whole_pool=False')})",
                f"(3*WildDie(4)).{pick('kh(2)', 'reroll(1)', 'count(3, 4)')}",
                "UniformValue(-2, 3)",
                "D6.times(D4).explode()",
                "2*(D6+1)",
                "Die([0, 0, 1], n=3, keep=2, adj=-1).label('x')",
                "Die({1: 3, 2: 1})",
            )
        picks = "{" + pick(point(), "h1", "l2", "even", f"odd,{point()}") + "}"
        modifiers = [
            maybe(0.12, pick("r", "rr") + point()),
            maybe(0.12, "ro" + point()),
            maybe(0.1, pick("min", "mi", "max", "ma") + str(rng.randint(1, sides))),
            maybe(0.05, "u"),
            maybe(0.22, pick("!", "!", "!!", "!p", "!o", "e") + maybe(0.4, point())),
            maybe(0.35, pick("kh", "kl", "k", "dh", "dl", "pl", "d") + pick("", "1", "2", "(1+2)")),
            maybe(0.06, pick("kh2", "dl1")),
            maybe(0.1, pick("only", "except", "ro", "!", "!o") + picks + maybe(0.1, "upto2")),
            maybe(0.04, pick("~!", "~r1", "as{1:-1, <4:-face, even:1, else:0}")),
            maybe(0.15, "cs" + point() + maybe(0.4, "f" + point())),
            maybe(0.08, pick("s", "sd", f"crit{point()}", f"fumble{point()}", "match2")),
        ]
        if rng.random() < 0.15:
            rng.shuffle(modifiers)
        count = pick("", "1", "2", "2", "3", "3", "4", "4", "0", "(d3)", "(1+1)")
        listed = pick("F", "%", "{-1,0,2,2}", "{0..9}", "{1:3,2}", "{1:2,2,4:5}", "{-1..1,6:40}")
        faces = str(sides) if rng.random() < 0.75 else listed
        label = maybe(0.1, pick("[fire]", " [a b]"))
        return f"{count}{pick('d', 'd', 'd', 'D', 'w')}{faces}{''.join(modifiers)}{label}"

    def expression(self, term, forms, depth):
        if depth == 0 or self.rng.random() < 0.3:
            number = f"{self.rng.randint(0, 9)}{self.maybe(0.1, '[n]')}"
            return term() if self.rng.random() < 0.75 else number
        a, b = (self.expression(term, forms, depth - 1) for _ in range(2))
        shared = ("A+B", "A+B", "A + B", "A-B", "A*B", "A/2", "A/B", "(A)*(B)", "(A)-(B)", "-A")
        form = self.pick(*shared, *forms)
        return "".join({"A": a, "B": b}.get(char, char) for char in form)

    def whole(self, term, *forms):
        return self.expression(term, forms, self.pick(0, 1, 1, 2))

    def plain(self):
        text = self.whole(
            self.term,
            *("A − B", "A,B", "A B", "AB", "min(A,B)", "max(A,B)", "abs(A)", "ceil(A/2)"),
            *("floor(A/2)", "{A,B}kh1", "{A,B}kl1", "{A,B}k", "(A+B)[both]"),
        )
        stake = self.point(15, (" vs ", ">", " < ", ">=", " <= ", " vs <= "))
        text += self.maybe(0.25, stake) + self.maybe(0.1, " # a note; x")
        return self.pick(*[text] * 18, f"/r {text}", f"[[{text}]]")

    def dice(self, *others):
        return self.pick("", "1", "2", "3", "4", "4") + "d" + self.pick(*"44668", "20", *others)

    def roll20(self):
        pick, maybe = self.pick, self.maybe

        def point():
            return self.point(4, ("", "=", "<", ">"))

        def term():
            modifiers = self.some(
                pick("r", "ro") + point(),
                pick("!", "!!", "!p") + maybe(0.4, point()),
                pick("k", "kh", "kl", "d", "dl", "dh") + pick("1", "2"),
                self.point(4, "<>=") + maybe(0.4, "f" + point()),
                pick("cs", "cf") + point(),
                pick("s", "sd", "m", "mt", "mt3"),
            )
            dice = pick(*[self.dice("F", "%")] * 8, "(1+1)d(2*3)", "[[d3]]d4")
            term = dice + modifiers + maybe(0.1, "[fire]")
            return pick(*[term] * 10, "1.5", pick(*SHEET_VARIABLES["roll20"]))

        text = self.whole(
            term,
            *("A%3", "(A)**2", "floor(A/3)", "ceil(A/3)", "round(A/4)", "abs(A)", "[[A]]+B"),
            *("{A,B}kh1", "{A,B,3}dl1", "{A,B}>3", "{A,B}>4f<2", "{A}k1", "{A+2}>4", "{A+B}kh2"),
        )
        return pick(
            *[text] * 8,
            *(f"/r {text} to hit", f"/gr {text} &{{tracker}}", f"[[{text}]]"),
            f"hits [[{text}]] for [[{term()}]]",
        )

    def foundry(self):
        pick, maybe = self.pick, self.maybe

        def term():
            modifiers = self.some(
                pick("r", "rr", "r1") + self.point(4),
                pick("x", "xo", "x2") + maybe(0.5, self.point(4)),
                pick("k", "kh", "kl", "d", "dl", "dh") + pick("", "1", "2"),
                pick("min2", "max3"),
                pick("cs", "cf", "df", "sf", "ms") + self.point(4),
                pick("even", "odd"),
            )
            dice = pick(*[self.dice("F", "%", "c")] * 8, "(d3)d(2*3)")
            term = dice + modifiers + maybe(0.1, "[fire]")
            return pick(*[term] * 10, "0.5", pick(*SHEET_VARIABLES["foundry"]))

        text = self.whole(
            term,
            *("A%3", "floor(A/3)", "ceil(A/3)", "round(A/4)", "abs(A)", "trunc(A/3)", "sign(A)"),
            *("min(A,B)", "max(A,B,2)", "clamp(A,2,5)", "pow(A,2)", "sqrt(9)+A", "{A,B}kh"),
            *("{A,B,3}dl", "{A,B}cs>3"),
        )
        return pick(*[text] * 8, f"/r {text} # to hit", f"/gmr {text}", f"[[{text}]]{{Axe}}")

    def avrae(self):
        pick = self.pick

        def selector():
            return self.point(3, ("", "<", ">", "h", "l"))

        def term():
            words = ("k", "k", "p", "rr", "ro", "ra", "e")
            modifiers = self.some(*(word + selector() for word in words), "mi2", "ma3")
            term = self.dice("%") + modifiers + self.maybe(0.1, " [fire]")
            return pick(*[term] * 12, "1.5")

        text = self.whole(
            term,
            *("A//2", "A%3", "A > B", "A==B", "A<=B", "A != B", "+A", "(A,)", "()+A"),
            *(f"(A,B)k{selector()}", f"(A, B, 2)p{selector()}"),
        )
        return pick(*[text] * 8, f"!r {text}", f"{text} to hit")
