"""What the names mean at a place in a tree, while it is resolved."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from dicehall.dice.core.constructs import (
    Definition,
)
from dicehall.dice.core.kinds import Kind
from dicehall.dice.core.nodes import Source


class Namespace(Protocol):
    """Where the names come from that a roll does not define itself."""

    def find(self, name: str) -> tuple[Definition, Source | None, Namespace] | None:
        """A definition, its file, and the scope for the names in it."""

    def names(self) -> Iterable[str]: ...

    def hints(self, name: str) -> dict[str, str]:
        """Notes on a name, by topic. A roll gets the first on each topic."""


class Slot(NamedTuple):
    number: int
    kind: Kind
    is_roll: bool = False


class Place(NamedTuple):
    """Where a node stands. `owner` tells apart the checks of one definition's body."""

    scope: Namespace
    source: Source | None = None
    local: dict[str, Slot | LocalDefinition] = {}  # noqa: RUF012
    slots: tuple[int, ...] = ()
    owner: int = 0

    def binding(self, name: str, slot: Slot) -> Place:
        return self._replace(local=self.local | {name: slot}, slots=(*self.slots, slot.number))

    def find(self, name: str) -> Slot | Definition | None:
        if (found := self.local.get(name)) is not None:
            return found if isinstance(found, Slot) else found.definition
        return outer[0] if (outer := self.scope.find(name)) else None


class LocalDefinition:
    """A `def` within a roll, whose place includes itself."""

    def __init__(self, definition: Definition, place: Place) -> None:
        self.definition = definition
        self.place = place._replace(local=place.local | {definition.name: self})
