"""What the arena remembers while the program runs, a visit to the casino included."""

import random
from collections import deque
from collections.abc import Sequence
from enum import Enum

from dicehall.arena.throw import motion_rng
from dicehall.dice import Roll, parse_text
from dicehall.dice.seeds import Seed
from dicehall.dice.tree import Node
from dicehall.tui.arena.readout import outcome_colour

_MOST_REMEMBERED = 200
_LONGEST_BREAKDOWN = 1000


class Mode(Enum):
    SHAKE = "shake"
    ROLL = "roll"
    INSTA = "insta"

    @property
    def following(self) -> "Mode":
        modes = list(Mode)
        return modes[(modes.index(self) + 1) % len(modes)]


class Session:
    def __init__(self, seed: Seed | None, text: str = "") -> None:
        self.outcomes = random.Random(seed)
        """Decides the dice, and is used for nothing else."""
        self.motion = motion_rng(seed)
        self.mode = Mode.SHAKE
        self.text = text
        self.throw_on_opening = bool(text.strip())
        self.refusal = ""
        """Why the casino would not open, to be shown once."""
        self._rolls = 0
        self._totals: dict[Node, list[int]] = {}
        self.history: deque[tuple[int, int, str, str]] = deque(maxlen=_MOST_REMEMBERED)
        """Each roll's number, total, colour and breakdown."""
        self._expressions: deque[str] = deque(maxlen=_MOST_REMEMBERED)
        self._recalled: list[str] = []
        self._place = 0

    def record(self, roll: Roll) -> None:
        breakdown = str(roll)
        if len(breakdown) > _LONGEST_BREAKDOWN:
            breakdown = f"{breakdown[: _LONGEST_BREAKDOWN - 80]} … {breakdown[-80:]}"
        self._rolls += 1
        self.history.appendleft((self._rolls, roll.total, outcome_colour(roll), breakdown))
        tree = parse_text(roll.expression).tree
        self._totals[tree] = self._totals.pop(tree, [])
        self._totals[tree].append(roll.total)
        if len(self._totals) > _MOST_REMEMBERED:
            del self._totals[next(iter(self._totals))]

    def totals(self, tree: Node) -> Sequence[int]:
        """What these dice have rolled, oldest first, under any stake or spelling."""
        return self._totals.get(tree, ())

    def remember(self, expression: str) -> None:
        if expression in self._expressions:
            self._expressions.remove(expression)
        self._expressions.append(expression)
        self._recalled = []

    def recall(self, current: str, step: int) -> str:
        """The expression before (-1) or after (1) the one shown. What was being typed is last."""
        if not self._recalled or self._recalled[self._place] != current:
            self._recalled = [*(each for each in self._expressions if each != current), current]
            self._place = len(self._recalled) - 1
        self._place = min(max(self._place + step, 0), len(self._recalled) - 1)
        return self._recalled[self._place]
