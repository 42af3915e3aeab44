"""The dice of one term while its steps work on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence


class Thrown:
    """One die. `face` came up, `bounded` is that within its bounds, and `value` is what counts."""

    # The index of the die whose explosion added this one, and how many explosions lie behind it.
    cause: int | None = None
    depth = 0
    kept = True
    exploded = False
    # Carried over from an earlier roll while other dice are thrown again. No step rerolls it.
    held = False
    penalty = 0
    rerolled: tuple[int, ...] = ()
    # The later dice of a compounded chain, which count as part of this one.
    links: tuple[Thrown, ...] = ()
    # Under a count: 1 for a success, -1 for a failure, or 0.
    score: int | None = None
    # Equal to `score` when that is an amount from `as{...}`, rather than a success or a failure.
    worth: int | None = None
    # None means the default: the top face is a crit, and the bottom one a fumble.
    crit: bool | None = None
    fumble: bool | None = None
    marked = False

    def __init__(self, face: int) -> None:
        self.face = self.bounded = self.value = face


class WorkingPool:
    """`on_draw` has the steps that act on each die as it is drawn, an explosion's dice included."""

    capped = False
    # How the dice are shown: 1 lowest first, -1 highest first, 0 as they were drawn.
    order = 0

    def __init__(
        self,
        draw: Callable[[], int],
        top: int,
        on_draw: Sequence[Callable[[Thrown, WorkingPool], None]] = (),
    ) -> None:
        self.draw = draw
        self.top = top
        self.on_draw = on_draw
        self.dice: list[Thrown] = []
        self.seen: set[int] = set()

    def add(self, cause: int | None = None) -> Thrown:
        die = Thrown(self.draw())
        self.lay(die, cause)
        for settle in self.on_draw:
            settle(die, self)
        return die

    def lay(self, die: Thrown, cause: int | None) -> Thrown:
        if cause is not None:
            die.cause, die.depth = cause, self.dice[cause].depth + 1
        self.dice.append(die)
        return die

    def kept(self) -> list[Thrown]:
        return [die for die in self.dice if die.kept]

    def subtotal(self) -> int:
        return sum([die.value if die.score is None else die.score for die in self.dice if die.kept])
