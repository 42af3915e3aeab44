"""From text to a checked roll: the expression, then its stake, then its comment."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal

from dicehall.dice import hints, limits, methods
from dicehall.dice.errors import DiceError
from dicehall.dice.grammar import WHOLE_ROLL_METHODS, Grammar
from dicehall.dice.parsed import Parsed
from dicehall.dice.scanner import Scanner
from dicehall.dice.terms import starts_faces
from dicehall.dice.tree import Node, Stake, summands


@lru_cache(maxsize=1024)
def parse_text(text: str) -> Parsed:
    """Read notation or Python syntax, or raise a DiceError."""
    if len(text) > limits.MAX_LENGTH:
        message = f"too long: the limit is {limits.MAX_LENGTH:,} characters"
        raise DiceError(message, limits.MAX_LENGTH, text)
    try:
        return _Reader(text, advise=True).read()
    except DiceError as error:
        raise DiceError(error.message, error.position or 0, text) from None


def _is_valid(text: str) -> bool:
    try:
        _Reader(text, advise=False).read()
    except DiceError:
        return False
    return True


class _Reader:
    def __init__(self, text: str, advise: bool) -> None:
        self._scanner = Scanner(text)
        self._advise = advise
        self._grammar = Grammar(self._scanner, self._refusal)
        self._stake: Stake | None = None
        self._comment = ""

    def read(self) -> Parsed:
        scanner, grammar = self._scanner, self._grammar
        scanner.skip_spaces()
        scanner.take("/roll", "/r")
        scanner.skip_spaces()
        opened = scanner.position
        wrapped = bool(scanner.take("[["))
        tree = grammar.sum()
        while scanner.sees(*WHOLE_ROLL_METHODS):
            self._whole_roll_method(tree)
        self._read_stake(tree)
        if wrapped and scanner.take("]]"):
            wrapped = False
            self._read_stake(tree)
        if scanner.take("#"):
            end = len(scanner.text.rstrip())
            if wrapped and scanner.text.endswith("]]", scanner.position, end):
                wrapped, end = False, end - 2
            self._comment = methods.words(scanner.original[scanner.position : end], "a comment")
        elif not scanner.at_end():
            raise self._refusal()
        if wrapped:
            raise scanner.error("this [[ has no closing ]]", opened)
        return Parsed(
            tree,
            self._stake,
            self._comment,
            text=scanner.original.strip(),
            hints=tuple(dict.fromkeys(grammar.hints)),
            positions=grammar.positions,
        )

    def _read_stake(self, tree: Node) -> None:
        scanner = self._scanner
        touching = not scanner.skip_spaces()
        if not scanner.sees("vs", "<", ">", "≥", "≤"):
            return
        start = scanner.position
        worded = scanner.take("vs.", "vs")
        scanner.skip_spaces()
        operator = scanner.comparison()
        scanner.skip_spaces()
        target_start = scanner.position
        target = scanner.signed_number()
        if target is None or operator == "=" or starts_faces(scanner):
            raise scanner.error("a stake's target is a number, as in d20+5 vs 15", target_start)
        self._set_stake("under" if operator.startswith("<") else "over", target, start)
        if not worded:
            self._grammar.hints += hints.for_stake(summands(tree)[-1], operator, target, touching)
        scanner.skip_spaces()
        if scanner.sees("+", "-", "*", "/", ",") or starts_faces(scanner, len(scanner.digits())):
            raise scanner.error("the stake comes last, and its target is one number")
        self._read_stake(tree)

    def _set_stake(self, goal: Literal["over", "under"], target: int, position: int) -> None:
        if self._stake is not None:
            raise self._scanner.error("a roll has only one stake", position)
        self._stake = Stake(goal, target)

    def _whole_roll_method(self, tree: Node) -> None:
        start = self._scanner.position
        name = self._grammar.calls.method_name()

        def stake(target: object) -> Node:
            goal: Literal["over", "under"] = "over" if name == "vs" else "under"
            self._set_stake(goal, methods.whole(target, "the target"), start)
            return tree

        def comment(text: object) -> Node:
            self._comment = methods.words(text, "a comment")
            return tree

        self._grammar.calls.call(name, comment if name == "comment" else stake)

    def _refusal(self) -> DiceError:
        if not self._advise:
            return self._scanner.error("not understood")
        from dicehall.dice.advice import refusal

        return refusal(self._scanner, _is_valid)
