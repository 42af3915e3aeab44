"""From the editor's text to its charts as JSON. All of this runs in a worker process."""

import json
import re
from itertools import groupby
from typing import NamedTuple

from dicehall.anydice.interpreter import mentions, run
from dicehall.chance.answers import answers
from dicehall.chance.odds import Answer
from dicehall.chance.varying import used_names
from dicehall.charts.digest import Digest
from dicehall.charts.digesting import digests_of
from dicehall.dice import DiceError, Parsed, parse_text
from dicehall.dice.core.nodes import Source
from dicehall.dice.syntax.sheets import Scope, TextSheet, ValueSheet
from dicehall.dice.syntax.words import name_fault
from dicehall.web.odds_page.findings import Findings
from dicehall.web.odds_page.messages import MOST_SERIES, Question
from dicehall.web.odds_page.statements import Roll, read_program

_UNKNOWN = re.compile(r"unknown name '(\w+)'")
_UNSET = re.compile(r"([A-Z_]+) has no value; give it one")


def answer(question: Question, scope: Scope, seconds: float) -> bytes:
    found = Findings(question)
    try:
        if question.language == "anydice":
            _run_anydice(question, found, seconds)
        else:
            _Rolls(question, scope, found).work_out(seconds)
    except DiceError as error:
        found.fault(error)
    return json.dumps({"type": "answer", "id": question.id} | found.data()).encode()


class _Case(NamedTuple):
    """A roll at one value of the family's name. It is not `parsed` if it has a fault."""

    roll: Roll
    setting: str
    parsed: Parsed | None


class _Rolls:
    """A line with a fault is left out, and the others are still drawn."""

    def __init__(self, question: Question, scope: Scope, found: Findings) -> None:
        self._found, self._overridden = found, question.overridden
        self._program = read_program(question.text)
        sheet = TextSheet(self._program.definitions)
        dict(sheet.entries())  # A fault in a `def` is shown even if nothing calls it.
        self._sheets = (sheet, *scope.sheets)
        self._has_only_definitions = bool(sheet.entries()) and not self._program.rolls

    def work_out(self, seconds: float) -> None:
        found, cases = self._found, list[_Case]()
        if self._has_only_definitions:
            found.hints.append("a def only names a roll: to draw it, call it on a line of its own")
        for roll in self._program.rolls:
            if len(cases) <= MOST_SERIES:
                cases += self._cases(roll)
        cases = cases[: MOST_SERIES + 1]
        results = self._answers(cases, seconds)
        for (roll, is_family), members in groupby(cases, lambda c: (c.roll, bool(c.setting))):
            # A faulty line keeps its colour, so that the others do not change as it is typed.
            rolls = [each for c in members for each in self._named(c, results.get(c, [])) or [[]]]
            staked = [each[0] for each in rolls if len(each) == 1 and each[0].chance is not None]
            if 1 < len(staked) == len(rolls) == len(found.span) and is_family:
                found.add_trend(name := roll.statement.name, staked)
                curve = staked[0].totals, staked[0].exactly
                # Where only the target varies, the curves are all the same one.
                if all((each.totals, each.exactly) == curve for each in staked):
                    rolls = [[staked[0]._replace(name=name, stake=None, rolled_stake=None)]]
            found.add(rolls, roll)

    def _cases(self, roll: Roll) -> list[_Case]:
        values: dict[str, int] = {}
        first = self._case(roll, values)
        family = self._found.family(values).items()
        return [self._case(roll, each, setting) for setting, each in family] or [first]

    def _case(self, roll: Roll, values: dict[str, int], setting: str = "") -> _Case:
        """Adds the roll's free names to `values`."""
        while True:
            given = ValueSheet(tuple((name, str(v)) for name, v in values.items()), "slider")
            try:
                # Past the parser's cache, which would keep every text that was ever typed.
                parsed = parse_text.__wrapped__(roll.text, Scope((given, *self._sheets)))
            except DiceError as error:
                if self._found.set_free(_free_name(error), values):
                    continue
                self._found.fault(error, roll, setting)
                return _Case(roll, setting, None)
            used = used_names([parsed])
            if any(self._found.set_free(n, values) for n in self._overridden if n in used):
                continue
            self._found.hints += parsed.hints
            return _Case(roll, setting, parsed)

    def _answers(self, cases: list[_Case], seconds: float) -> dict[_Case, Answer]:
        """All share one time limit."""
        left = [case for case in cases if case.parsed]
        try:
            found = answers([case.parsed for case in left if case.parsed], seconds, brief=True)
            return dict(zip(left, found, strict=True))
        except DiceError as error:
            if len(left) == 1:
                self._found.fault(error, left[0].roll, left[0].setting)
                return {}
        # The error does not say which roll can fail.
        half = len(left) // 2
        return self._answers(left[:half], seconds / 2) | self._answers(left[half:], seconds / 2)

    def _named(self, case: _Case, result: Answer) -> list[list[Digest]]:
        statement, rolls = case.roll.statement, []
        # A repeated roll is drawn once.
        result = list({id(odds): (text, odds) for text, odds in result}.values())
        name = statement.comment if len(result) > 1 else statement.name
        is_alone = len(self._program.rolls) == len(result) == 1
        for fields in digests_of(result[: MOST_SERIES + 1], name):
            own = fields[0].name or fields[0].expression
            if case.setting:
                own = case.setting if is_alone else f"{own}, {case.setting}"
            rolls.append([digest._replace(name=own) for digest in fields])
        return rolls


def _free_name(error: DiceError) -> str:
    """A name that nothing defines, unless it is called like a function or is a sheet's."""
    unknown = _UNKNOWN.match(error.message)
    is_called = re.match(r"@?\w+[(.]", error.text[error.position or 0 :])
    return unknown[1] if unknown and not (is_called or name_fault(unknown[1])) else ""


def _run_anydice(question: Question, found: Findings, seconds: float) -> None:
    source, values = Source(question.text), dict[str, int]()
    for name in question.overridden:
        if name.isupper() and mentions(source, name):
            found.set_free(name, values)
    while True:
        try:
            first = run(source, seconds, values.items())
            break
        except DiceError as error:
            unset = _UNSET.match(error.message)
            if not found.set_free(unset[1] if unset else "", values):
                raise
    family = found.family(values)
    for setting, each in (family or {"": values}).items():
        try:
            outputs, hints = run(source, seconds, each.items()) if family else first
        except DiceError as error:
            found.fault(error, setting=setting)
            return
        found.hints += hints
        for name, odds in outputs[: MOST_SERIES + 1]:
            if setting:
                name = setting if len(outputs) == 1 else f"{name}, {setting}"
            found.add(digests_of([(name, odds)]))
