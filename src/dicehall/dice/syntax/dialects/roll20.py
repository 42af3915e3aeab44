"""Roll20's notation."""

from __future__ import annotations

import re

from dicehall.dice.core.constructs import Condition, Identifier, Operation
from dicehall.dice.core.nodes import ONE, Dice, Node, Number, summands
from dicehall.dice.core.points import Point
from dicehall.dice.core.steps import Count, Mark, Reroll, Sort, Step
from dicehall.dice.errors import DiceError
from dicehall.dice.syntax import build
from dicehall.dice.syntax.dialects.base import BLANK, DialectReader, Rolls, exploding
from dicehall.dice.syntax.dialects.exact import negated, value_of
from dicehall.dice.syntax.dialects.groups import Group
from dicehall.dice.syntax.scanner import DIGITS

_KEEPS = {"kh": "kh", "kl": "kl", "k": "kh", "dh": "dh", "dl": "dl", "d": "dl"}
_COMPARISONS = ("<", ">", "=", "≥", "≤")
# How a roll starts, as against a message or a template that only holds inline rolls.
_ROLL = re.compile(
    r"""(?x) (?: [ +-] | \[[^\[\]]*\] )*
    (?: [\d(.] | t\[ | \[\[ | d[\d%(\[] | df\b | \w+\( | \{ (?!\{\ *(?!d\d)[a-z])
    | [\U000f0000-\U000fffff] (?!\ +[a-z]) )"""
)
# A query within a query spells its closing brace as an HTML entity.
_QUERY = r"(?i)\?\{((?:[^{}]|\{(?=[^}]*&(?:amp;)*(?:#125|#x7d|rbrace|rcub);))*)\}"
_TABLE = re.compile(r"([0-9]*)t\[([^\[\]]*)\]")
_LABEL = re.compile(r"\[[^\[\]]*\]")
# Words, other than a function's name, with no dice before them.
_CHAT = re.compile(
    r"""(?x) (?: (?!d[\d%(] | (?<![a-z])df) [^\U000f0000-\U000fffff] )*?
    (?<![\w}]) (?!df) [^\W\d]{2,} \b (?!\ *\()"""
)
_LAST_WORDS = re.compile(r" +[a-z][a-z ]*(?=\]\])")
_INLINE_ROLL = re.compile(r"(?<!\$)\[\[(?<!\$\[\[\[)")


class Reader(DialectReader):
    name = "Roll20"
    commands = re.compile(r"/(?:r(?:oll)?|gr|gmroll|sr|secretroll|ssr|supersecretroll)\b")
    functions = dict.fromkeys(("floor", "ceil", "round", "abs"), 1)
    sigils = frozenset("{")
    inline_roll = _INLINE_ROLL

    # The terms whose dice a group of one roll would look into.
    _thrown: tuple[Node, ...] = ()

    def paste_variables(self) -> None:
        variables, answers = self.variables, dict[str, str]()

        def attribute(found: re.Match[str]) -> str:
            # The character's name may lead, and `max` may follow.
            parts = found[1].split("|")
            own = "|".join(parts[-2:]) if parts[1:] and parts[-1].lower() == "max" else parts[-1]
            text = variables.find(found[0], found[1], own)
            return variables.missing(found[0], own) if text is None else text

        def query(found: re.Match[str]) -> str:
            from html import unescape

            prompt, *options = found[1].split("|")
            pairs = [option.partition(",") for option in options] if options[1:] else []
            choices = {label.strip().lower(): v if comma else label for label, comma, v in pairs}
            if prompt not in answers:
                text = variables.find(found[0], prompt, prompt.rstrip("?: "))
                if text is None and not options:
                    return variables.missing(found[0], prompt)
                default = next(iter(choices.values() or options), "")
                text = default if text is None else choices.get(text.strip().lower(), text)
                answers[prompt] = unescape(text)
            return answers[prompt]

        def ability(found: re.Match[str]) -> str:
            return variables.mark(
                found[0], DiceError("an ability lives in Roll20, so it is not read")
            )

        while (
            variables.paste(r"@\{([^{}]*)\}", attribute)
            or variables.paste(_QUERY, query)
            or variables.paste(r"&\{[^{}]*\}", lambda found: " ")
            or variables.paste(r"%\{[^{},]*\|[^{}]*\}", ability)
        ):
            pass

    def rolls(self, has_command: bool) -> Rolls:
        """A roll, and any inline rolls in the words that follow it or that stand alone."""
        scanner = self.scanner
        if scanner.skip_spaces() == "#":
            raise scanner.error("a macro lives in Roll20, so it is not read")
        start, inline = scanner.position, _INLINE_ROLL.search(scanner.text, scanner.position)
        if not inline:
            return super().rolls(has_command)
        is_chat = not has_command and _CHAT.match(
            _LABEL.sub("", scanner.text[start : inline.start()])
        )
        if is_chat or not _ROLL.match(scanner.text, start):
            return self.inline_rolls()
        first = self.total(self.expression()), scanner.since(start)
        if not _INLINE_ROLL.search(scanner.text, scanner.position):
            self.ending()
        return [first, *self.inline_rolls()]

    def expression(self) -> Node:
        """A comparison after a sum is put to each die, as if the sum stood in braces."""
        earlier, self._thrown = self._thrown, ()
        amount, scanner = self.sum(), self.scanner
        end = scanner.position
        if scanner.skip_spaces() and scanner.sees(*_COMPARISONS):
            amount = self._of_one_roll(amount, [], self._targets(spaced=True))
            self._thrown = ()
        else:
            scanner.position = end
        self._thrown = earlier + self._thrown
        return amount

    def operand(self) -> Node:
        while self.has_labels and self.label() is not None:
            pass
        self.scanner.skip_spaces()
        amount = super().operand()
        if "**" not in self.scanner.text or not self.operator("**"):
            return amount
        negative = self.operator("-", "+") == "-"
        exponent = self.nested(self.operand)
        return self.exact.power(amount, negated(exponent) if negative else exponent)

    def label(self) -> str | None:
        ahead = self.scanner.text[self.scanner.position :].lstrip(" ")
        return super().label() if ahead[:1] == "[" != ahead[1:2] else None

    def relabelled(self, term: Node, text: str) -> Node:
        labelled = super().relabelled(term, text)
        self._thrown = tuple(labelled if each is term else each for each in self._thrown)
        return labelled

    def primary(self) -> Node:
        scanner = self.scanner
        table = _TABLE.match(scanner.text, scanner.position) if self.has_labels else None
        if not table:
            return super().primary()
        name = scanner.original[table.start(2) : table.end(2)]
        if not isinstance(rows := self.variables.value(name), Node):
            raise scanner.error(f"the rollable table {name[:30]} is not loaded; --sheet loads one")
        times = scanner.number()
        scanner.position = table.end()
        if times is None or times == 1:
            return rows
        return Identifier((Number(times), rows), "repeat", ("", ""), True)

    def enclosed(self) -> Node | None:
        if self.scanner.sees("[["):
            return self.inline()
        return self._group() if self.scanner.sees("{") else super().enclosed()

    def computed_number(self) -> Node | None:
        thrown = self._thrown
        amount = self.enclosed() if self.scanner.sees("(", "[[") else None
        self._thrown = thrown
        return amount

    def inline(self) -> Node:
        thrown, amount = self._thrown, self.members("[[", "]]", self.inner, is_list=False)[0]
        self._thrown = thrown
        return amount

    def close(self, closer: str, opened: int) -> None:
        """Words may follow an inline roll within its brackets."""
        scanner = self.scanner
        if closer == "]]" and (words := _LAST_WORDS.match(scanner.text, scanner.position)):
            scanner.position = words.end()
        super().close(closer, opened)

    def count_of(self, amount: Node) -> Node:
        return self.exact.round(amount)

    def starts_other_faces(self) -> bool:
        return self.scanner.sees("d[[") or super().starts_other_faces()

    def dice(self, quantity: Node, start: int) -> Node:
        if type(quantity) is not Number:
            counted = list(map(id, summands(quantity)))
            self._thrown = tuple(term for term in self._thrown if id(term) not in counted)
        return super().dice(quantity, start)

    def modified(self, dice: Dice, sides: int, start: int) -> Node:
        sets: Mark | None = None
        while True:
            counts_sets = self.scanner.sees("mt")
            if not (step := self._modifier(dice, sides)):
                break
            if counts_sets and isinstance(step, Mark):
                sets = step
            else:
                dice = build.with_step(dice, step)
        if (count := dice.step(Count)) and (sets or not count.successes):
            raise DiceError("f and mt do not go with this; a count is written 6d10>6f1, or 6d10mt")
        term = self.term(dice, sides, start)
        if sets is None:
            self._thrown += () if count else (term,)
            return term
        pool = Operation((term, self.node_of(sets.matching)), "sets")
        checks = [
            Condition(
                (self.node_of(point.value),), "==" if point.operator == "=" else point.operator
            )
            for point in sets.matched
        ]
        return Operation((pool, *checks), "count")

    def _modifier(self, dice: Dice, sides: int) -> Step | None:
        scanner = self.scanner
        if scanner.peek() in ("", *" +-*/,)}]"):
            return None
        if turn := self._keep():
            return self.keep(*turn)
        if word := scanner.take("ro", "r"):
            points = (self._point() or Point("=", dice.face_ends[0]),)
            return Reroll(once=points) if word == "ro" else Reroll(points)
        if word := scanner.take("!!", "!p", "!"):
            point = self._point()
            return exploding(dice, word, (point,) if point else (), sides)
        if word := scanner.take("cs", "cf"):
            point = self._point()
            if word == "cf":
                return Mark(fumbles=(point or Point("=", dice.face_ends[0]),))
            return Mark((point or Point("=", sides if sides >= BLANK else dice.face_ends[1]),))
        if scanner.take("mt", "m"):
            size, point = self.number(), self._point()
            return Mark(matching=max(1, size or 2), matched=(point,) if point else ())
        if word := scanner.take("sa", "sd", "s"):
            return Sort(word == "sd")
        if scanner.sees(*_COMPARISONS):
            return Count((self._needed_point(),))
        return Count(failures=(self._needed_point(),)) if self._takes_failure() else None

    def _keep(self) -> tuple[str, int] | None:
        scanner = self.scanner
        start, word = scanner.position, scanner.take(*_KEEPS)
        amount = self.number() if word else None
        if not word or (word == "d" and amount is None):
            scanner.position = start
            return None
        return _KEEPS[word], 1 if amount is None else amount

    def _takes_failure(self) -> bool:
        following = self.scanner.peek(1)
        starts_point = following in DIGITS or following in (*_COMPARISONS, "[", "(")
        return (starts_point or following in self.variables.marks) and bool(self.scanner.take("f"))

    def _point(self, spaced: bool = False) -> Point | None:
        """`<` and `>` include their number."""
        scanner = self.scanner
        operator = scanner.comparison()
        if spaced:
            scanner.skip_spaces()
        point = scanner.point_with(operator, self.number(signed=bool(operator)))
        return point and point.but(operator=f"{point.operator.rstrip('=')}=")

    def _needed_point(self, spaced: bool = False) -> Point:
        if (point := self._point(spaced or self.scanner.sees(*_COMPARISONS))) is None:
            raise self.scanner.error("a number should stand here")
        return point

    def _targets(self, spaced: bool = False) -> list[Point]:
        """What is a success, if anything is, and then what is a failure."""
        if not self.scanner.sees(*_COMPARISONS):
            return []
        return [
            self._needed_point(spaced),
            *([self._needed_point()] if self._takes_failure() else []),
        ]

    def _group(self) -> Node:
        earlier, self._thrown = self._thrown, ()
        members, turns, targets = (
            self.members("{", "}", self.inner),
            list[tuple[str, int]](),
            list[Point](),
        )
        while True:
            if turn := self._keep():
                turns.append(turn)
            elif not targets and self.scanner.sees(*_COMPARISONS):
                targets = self._targets()
            elif not self.scanner.take("sa", "sd", "s"):
                break
        if members[1:]:
            amount = self._finished(Group.of_totals(self.exact, members), turns, targets)
        else:
            amount = self._of_one_roll(members[0], turns, targets)
        self._thrown = earlier
        return amount

    def _of_one_roll(
        self, amount: Node, turns: list[tuple[str, int]], targets: list[Point]
    ) -> Node:
        """Keeps and counts look at each die. For a count, the rest of the sum is added to each."""
        if not (turns or targets):
            return amount
        thrown, terms = (
            list(map(id, self._thrown)),
            summands(amount),
        )
        pools = [term for term in terms if id(term) in thrown]
        if not pools or len(pools) < len(thrown):
            if thrown[1:] or any(term.children()[0] != ONE for term in self._thrown):
                raise DiceError("braces around one roll are read only where its dice are added")
            return self._finished(Group.of_totals(self.exact, [amount]), turns, targets)
        if targets and pools[1:]:
            raise DiceError("Roll20 counts the dice of only one term; a comma counts whole rolls")
        others = [term for term in terms if id(term) not in thrown]
        bonus, dice = build.add(others or [Number(0)]), pools[0]
        shift = value_of(bonus) if targets else 0
        numbers = [number for _, number in turns] + [point.value for point in targets]
        if pools[1:] or not isinstance(dice, Dice) or shift is None or max(numbers) >= BLANK:
            group = Group(self.exact, Operation(tuple(pools), "pool"))
            kept = self._finished(group, turns, targets, bonus if others else None)
        else:
            points = [(point.but(value=point.value - int(shift)),) for point in targets]
            for step in [self.keep(*turn) for turn in turns] + [Count(*points)] * bool(points):
                dice = build.with_step(dice, step)
            kept = dice.placed_like(pools[0])
        return kept if targets else self.exact.add([kept, *others])

    def _finished(
        self,
        group: Group,
        turns: list[tuple[str, int]],
        targets: list[Point],
        bonus: Node | None = None,
    ) -> Node:
        for rule, number in turns:
            group.keep(rule, self.node_of(number))
        if not targets:
            return group.total()
        less = [negated(self.exact.shared(bonus) if targets[1:] else bonus)] if bonus else []
        return group.count(
            *[(p.operator, self.exact.add([self.node_of(p.value), *less])) for p in targets]
        )
