"""A Roll, and making one. Its dice are put in order only when someone asks for them."""

from __future__ import annotations

import random
from functools import cache

from dicehall.dice.core.nodes import Stake
from dicehall.dice.core.value import Value, cached
from dicehall.dice.core.working_pool import WorkingPool
from dicehall.dice.errors import DiceError
from dicehall.dice.formatting import result_text
from dicehall.dice.roll.parsed import Parsed
from dicehall.dice.roll.term_roller import Log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Literal

    from dicehall.dice.roll.record import Account, Term
    from dicehall.dice.roll.rule_program import Outcome


class Heading(Value):
    """Replaces the Parsed in a Roll that has none: one of several, or one read from JSON."""

    text: str
    comment: str = ""
    hints: tuple[str, ...] = ()


class Roll:
    """The record of one roll, as plain data that compares by value. `str()` gives its breakdown.

    `result` is a number, a truth, words, or a dict of fields. For several rolls it is a tuple of
    those, and `rolls` has a Roll for each.
    """

    rolls: tuple[Roll, ...] = ()
    _account: Account | None = None
    # The account is worked out on demand, from the expression and the log of its dice.
    _parsed: Parsed
    _log: Log
    # A rule's accounts are worked out together, into a list that its Rolls share.
    _accounts: list[Account]
    _place = 0

    def __init__(self, heading: Parsed | Heading, result: Any, stake: Stake | None) -> None:
        self._heading = heading
        self.result = result
        self._stake = stake

    # Plain notation fills this in at once, which saves a call on the commonest path.
    @cached
    def total(self) -> int:
        """The result as a number. Raises DiceError where there is none."""
        result = self.result
        if isinstance(result, int):
            return +result
        if isinstance(result, dict):
            raise DiceError(f"this roll has fields ({', '.join(result)}) and no total; see .result")
        what = "several rolls; see .rolls" if self.rolls else "words; see .result"
        raise DiceError(f"there is no total, since this gives {what}")

    @property
    def expression(self) -> str:
        return self._heading.text

    @property
    def comment(self) -> str:
        return self._heading.comment

    @property
    def hints(self) -> tuple[str, ...]:
        """Notes on text that is valid but may not say what was meant."""
        return self._heading.hints

    @property
    def terms(self) -> tuple[Term, ...]:
        """Every dice term, in the order rolled."""
        return self._whole_account().terms

    @property
    def modifier(self) -> int:
        """What a plain sum adds to its terms; 0 for any other expression."""
        return self._whole_account().modifier

    @property
    def by_label(self) -> dict[str, int]:
        """The part of the result that each label covers."""
        return dict(self._whole_account().by_label)

    @property
    def natural(self) -> int | None:
        """The kept face of the first d20, or None. Of `max(d20, d20)`, it is the one that won."""
        dice = [
            die
            for term in self.terms
            if (term.sides, term.faces) == (20, None)
            for die in term.dice
            if die.kept
        ]
        return max(dice, key=lambda die: die.counts).landed[0] if dice else None

    @property
    def target(self) -> int | None:
        return self._stake.target if self._stake else None

    @property
    def goal(self) -> Literal["over", "under"] | None:
        return None if self._stake is None else "over" if self._stake.goal == "over" else "under"

    @property
    def margin(self) -> int | None:
        """How far the stake was made by; negative on a miss."""
        return self._stake.margin(self.total) if self._stake else None

    @property
    def success(self) -> bool | None:
        margin = self.margin
        return None if margin is None else margin >= 0

    @property
    def verdict(self) -> str:
        """The stake's outcome in words; empty without a stake."""
        margin = self.margin
        if margin is None:
            return ""
        if margin == 0:
            return "success on the number"
        return f"success by {margin}" if margin > 0 else f"failure by {-margin}"

    @property
    def capped(self) -> bool:
        """Whether an explosion reached its cap."""
        if self._account or self._place:
            return any(term.capped for term in self.terms)
        return any(isinstance(dice, WorkingPool) and dice.capped for _, _, dice in self._log)

    def markdown(self, limit: int = 2000) -> str:
        """The breakdown for a chat message, in at most `limit` characters."""
        if not isinstance(limit, int) or limit < 1:
            raise DiceError("limit is a number of characters, from 1 up")
        from dicehall.dice.roll.markdown import Told, markdown

        rolls = [
            Told(r.expression, r.result, r._stake, r.verdict, r._whole_account, own_phrases(r))
            for r in self.rolls or [self]
        ]
        return markdown(rolls, self._heading.comment, limit)

    def to_json(self) -> str:
        """The line that `dicehall --json` prints."""
        from dicehall.dice.roll import roll_json

        return roll_json.dumps(self._data())

    @classmethod
    def from_json(cls, text: str | bytes) -> Roll:
        """The Roll that `to_json` wrote."""
        from dicehall.dice.roll import roll_json

        def rebuilt(saved: roll_json.Saved) -> Roll:
            roll = cls(Heading(*saved.heading), saved.result, saved.stake)
            roll._account, roll.rolls = saved.account, tuple(map(rebuilt, saved.rolls))
            return roll

        return rebuilt(roll_json.loads(text))

    def __int__(self) -> int:
        return self.total

    def __str__(self) -> str:
        if self.rolls:
            line = "\n".join(map(str, self.rolls))
        else:
            verdict = self.verdict if self._stake else ""
            line = _breakdown()(self._outlined(), self.result, self._stake, verdict)
        return f"{line} # {self.comment}" if self._heading.comment else line

    def __repr__(self) -> str:
        return f"<Roll {self}>"

    def __eq__(self, other: object) -> bool:
        return self._data() == other._data() if isinstance(other, Roll) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.expression, self.terms))

    def __reduce__(self) -> tuple[object, ...]:
        return Roll.from_json, (self.to_json(),)

    def _data(self) -> Any:
        from dicehall.dice.roll.roll_json import Saved

        heading, rolls = (
            (self.expression, self.comment, self.hints),
            [r._data() for r in self.rolls],
        )
        return Saved(heading, self.result, self._stake, self._whole_account(), rolls)

    def _outlined(self) -> Account:
        """Enough of the account for a breakdown, which plain notation has without a trace."""
        if self._account or self._parsed.rule:
            return self._whole_account()
        return self._parsed.outline.account(self._log, self.result)

    def _whole_account(self) -> Account:
        if self._account is None:
            parsed = self._parsed
            if parsed.rule:
                from dicehall.dice.roll.accounts import rule_accounts

                self._accounts[:] = self._accounts or rule_accounts(parsed, self._log)
                self._account = self._accounts[self._place]
            elif parsed.outline.needs_trace:
                from dicehall.dice.roll.accounts import completed

                self._account = completed(parsed, self._log, self._outlined())
            else:
                self._account = self._outlined()
        return self._account


@cache
def _breakdown() -> Callable[[Account, object, Stake | None, str], str]:
    """`-p` must not load it, and an import statement in `__str__` would slow that by a tenth."""
    from dicehall.dice.roll.breakdown import breakdown

    return breakdown


_blank = object.__new__


def evaluate(parsed: Parsed, rng: random.Random | None = None) -> Roll:
    """Roll once, drawing from `rng` or else from the `random` module.

    Only a rule can raise DiceError here: plain notation is checked beforehand.
    """
    try:
        bits = random.getrandbits if rng is None else rng.getrandbits
    except AttributeError:
        raise DiceError(
            f"rng takes a random.Random, as in rng=random.Random(42), not {type(rng).__name__}"
        ) from None
    if parsed.rule:
        try:
            return rolled(parsed, *parsed.rule.roll(bits))
        except DiceError as error:
            raise error.within(parsed.typed) from None
    log: Log = []
    roll = _blank(Roll)
    roll.result = roll.total = parsed.program(log, bits)
    roll._heading = roll._parsed = parsed
    roll._log, roll._stake = log, parsed.stake
    return roll


def rolled(parsed: Parsed, outcomes: list[Outcome], log: Log) -> Roll:
    """Makes a Roll from its results and the log of its dice."""
    accounts: list[Account] = []

    def one(heading: Parsed | Heading, result: Any, stake: Stake | None, place: int) -> Roll:
        roll = Roll(heading, result, stake)
        roll._parsed, roll._log, roll._accounts, roll._place = parsed, log, accounts, place
        return roll

    if not (parsed.rule and parsed.rule.texts):
        return one(parsed, outcomes[0][0], outcomes[0][1] or parsed.stake, 0)
    whole = one(parsed, tuple(result for result, _ in outcomes), None, 0)
    whole.rolls = tuple(
        one(Heading(text), *outcome, place)
        for place, (text, outcome) in enumerate(zip(parsed.rule.texts, outcomes, strict=True), 1)
    )
    return whole


def result_lines(roll: Roll) -> str:
    """The result alone, with a line for each of several rolls."""
    if roll.rolls:
        return "\n".join(map(result_lines, roll.rolls))
    return ", ".join(own_phrases(roll)) or result_text(roll.result)


def own_phrases(roll: Roll) -> tuple[str, ...]:
    """How a `dnd_strike` reads. Any other result has none, and is spared its account."""
    is_likely = isinstance(roll.result, dict) and "to_hit" in roll.result
    return roll._whole_account().phrases if is_likely else ()


def steps_taken(roll: Roll) -> int:
    """A measure of the work that a fresh roll took, which is the same on any machine."""
    from dicehall.dice.roll.metering import RuleLog

    extent, log = roll._parsed.extent, roll._log
    if isinstance(log, RuleLog):
        return 10 + int(log.steps + log.draws * 2)
    return 10 + int(extent.draws * 2) + extent.nodes
