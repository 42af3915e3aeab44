"""The reader: from the whole of what was typed to a tree, a stake, a comment and hints."""

from __future__ import annotations

from collections.abc import Callable

from dicehall.dice.core.constructs import Several, Staked
from dicehall.dice.core.limits import Limits
from dicehall.dice.core.nodes import Negate, Node, Number, Stake, is_constant, is_plain, summands
from dicehall.dice.syntax import build, hints, methods, python_syntax
from dicehall.dice.syntax.arithmetic import placed
from dicehall.dice.syntax.expressions import Ending, ExpressionReader, bound
from dicehall.dice.syntax.operands import WHOLE_ROLL_METHODS
from dicehall.dice.syntax.scanner import Scanner


def read(
    text: str, limits: Limits, is_defined: Callable[[str], bool] | None
) -> tuple[Node, Reader]:
    """The tree, and the reader that knows its stake, comment and hints."""
    reader = Reader(Scanner(text, limits), is_defined)
    tree = reader.read()
    if reader.read_braces_as_call and not is_plain(tree):
        # A rule came to light only after a `{a,b}kh1`, which in a rule is a pool.
        reader = Reader(Scanner(text, limits), is_defined)
        reader.in_rule = True
        tree = reader.read()
    return tree, reader


class Reader(ExpressionReader):
    # The stake of a single roll against one number. Any other is a node of the tree.
    stake: Stake | None = None
    _rolls = 0

    def read(self) -> Node:
        scanner = self.scanner
        if scanner.skip_spaces() == "/":
            scanner.take("/roll", "/r")
            scanner.skip_spaces()
        opened = scanner.position
        wrapped = bool(scanner.take("[["))
        tree = self._several()
        if wrapped and scanner.take("]]"):
            wrapped = False
            self._outer_stake(tree)
        if not scanner.at_end():
            if not scanner.take("#"):
                raise self.refusal()
            end = len(scanner.text.rstrip())
            if wrapped and scanner.text.endswith("]]", scanner.position, end):
                wrapped, end = False, end - 2
            self.comment = methods.words(scanner.original[scanner.position : end], "a comment")
            self.hints += hints.for_comment(tree, self.comment)
        if wrapped:
            raise scanner.error("this [[ has no closing ]]", opened)
        return tree

    def _several(self) -> Node:
        """Any definitions, and then rolls parted by `;`."""
        scanner, bindings = self.scanner, self.bindings()
        rolls: list[Node] = []
        texts: list[str] = []
        while True:
            times = self._times() if "x" in scanner.text else None
            start = scanner.position
            words: list[tuple[str, int]] = []
            roll = self._staked_roll(words, may_be_alone=times is None and not self._rolls)
            continues = self._continues()
            if not continues and not rolls and times is None:
                return self.modified(bound(bindings, roll), words)
            rolls += [self.modified(roll, words)] * (times or 1)
            texts += [self._text_since(start)] * (times or 1)
            self._rolls += times or 1
            if self._rolls > scanner.limits.dice:
                raise scanner.error(f"too many rolls: the limit is {scanner.limits.dice:,}", start)
            if not continues:
                break
            if self.binding_word():
                start = scanner.position
                rolls.append(self.nested(self._several))
                texts.append(scanner.original[start : scanner.position].strip())
                break
        return bound(bindings, Several(tuple(rolls), tuple(texts)))

    def _text_since(self, start: int) -> str:
        """A roll as it was typed, less the `;` that has been read after it."""
        scanner = self.scanner
        end = start + len(scanner.text[start : scanner.position].rstrip().removesuffix(";"))
        return scanner.original[start:end].strip()

    def _continues(self) -> bool:
        """Whether another roll follows. A last `;` is let pass."""
        scanner = self.scanner
        if scanner.skip_spaces() != ";":
            return False
        scanner.position += 1
        return scanner.skip_spaces() not in ("", "#", "]")

    def _times(self) -> int | None:
        """The 6 of `6x 4d6dl1`."""
        scanner = self.scanner
        start, times = scanner.position, scanner.number()
        if times is not None and scanner.skip_spaces() == "x":
            scanner.position += 1
            if scanner.peek() == " " or self.starts_faces(len(scanner.digits())):
                if times not in range(1, (most := scanner.limits.dice) + 1):
                    raise scanner.error(f"a roll repeats from 1 to {most:,} times", start)
                scanner.skip_spaces()
                if not scanner.text[scanner.position :].strip().isdigit():
                    return times
        scanner.position = start
        return None

    def _staked_roll(self, words: list[tuple[str, int]], may_be_alone: bool) -> Node:
        """Any `adv`, `dis` or `crit` before its stake or after it is added to `words`."""
        scanner, functions = self.scanner, self.functions
        bindings = [] if may_be_alone else self.bindings()
        self.may_end, self.ending = True, None
        tree = self.expression()
        words += self.roll_words()
        if words and self.ending is None:
            tree = self.compared(tree)
            words += self.roll_words()
        self.may_end, self.functions = False, functions
        ending: Ending | None = self.ending
        if ending is None and not scanner.sees(*WHOLE_ROLL_METHODS):
            return bound(bindings, tree)
        if ending:
            goal, target = _goal(ending.operator), ending.target
        else:
            self._methods(tree)
            if self.stake is None:
                return bound(bindings, tree)
            goal, target, self.stake = self.stake.goal, build.integer(self.stake.target), None
        end = scanner.position
        is_alone, scanner.position = may_be_alone and not self._continues(), end
        if ending:
            self._advise(ending, is_alone and not self.in_rule and is_plain(tree))
        if not (is_alone and is_constant(target)):
            return bound(bindings, placed(tree.at, Staked((tree, target), goal)))
        self.stake = Stake(goal, build.constant(target))
        return tree

    def _advise(self, ending: Ending, is_notation: bool) -> None:
        """In notation `d20 > 15` includes its target. In a rule, `>` is strict everywhere else."""
        operator, target = ending.operator, ending.target
        bare = target.operand if isinstance(target, Negate) else target
        if operator in ("<", ">") and not (is_notation and isinstance(bare, Number)):
            raise self.scanner.error(
                f"a last {operator} could include its target or not; write a {operator}= b "
                f"for a stake that includes it, or (a {operator} b) for a strict comparison",
                ending.at,
            )
        if not operator.startswith("vs") and is_constant(target):
            last = summands(ending.left)[-1]
            self.hints += hints.for_stake(last, operator, build.constant(target), ending.touching)

    def _outer_stake(self, tree: Node) -> None:
        """A stake after `]]` or after the methods of a whole roll. Its target is one number."""
        scanner, end = self.scanner, self.scanner.position
        while scanner.skip_spaces() and scanner.sees("vs", "<", ">", "≥", "≤"):
            start, operator = scanner.position, self.comparison_operator()
            scanner.skip_spaces()
            if not operator or (target := scanner.signed_number()) is None:
                raise self.refusal()
            self._set_stake(_goal(operator), target, start)
            self._advise(Ending(tree, operator, build.integer(target), start, start == end), True)

    def _set_stake(self, goal: str, target: int, position: int) -> None:
        if self.stake is not None:
            raise self.scanner.error("a roll has only one stake", position)
        self.stake = Stake(goal, target)

    def _methods(self, tree: Node) -> None:
        scanner = self.scanner
        while scanner.sees(*WHOLE_ROLL_METHODS):
            self._method(tree)
        self._outer_stake(tree)

    def _method(self, tree: Node) -> None:
        scanner = self.scanner
        start, name = scanner.position, scanner.word(1)
        scanner.position += 1

        def stake(target: object) -> Node:
            goal = "over" if name == "vs" else "under"
            self._set_stake(goal, methods.whole(target, "the target"), start)
            return tree

        def comment(text: object) -> Node:
            self.comment = methods.words(text, "a comment")
            return tree

        python_syntax.read_call(scanner, self.inner, comment if name == "comment" else stake)


def _goal(operator: str) -> str:
    return "under" if "<" in operator else "over"
