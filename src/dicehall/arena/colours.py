"""Which colour each term's dice have."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from zlib import crc32

Colour = tuple[int, int, int]

# The body and the ink.
NAMED: dict[str, tuple[Colour, Colour]] = {
    "red": ((206, 28, 48), (255, 246, 224)),
    "white": ((244, 234, 210), (38, 28, 30)),
    "blue": ((36, 98, 216), (255, 250, 236)),
    "orange": ((248, 150, 32), (52, 26, 8)),
    "purple": ((136, 62, 204), (255, 244, 226)),
    "cyan": ((70, 204, 214), (8, 36, 48)),
    "pink": ((244, 122, 168), (60, 12, 36)),
    "lime": ((186, 222, 66), (26, 40, 8)),
    "green": ((58, 184, 74), (6, 34, 12)),
    "yellow": ((250, 220, 52), (48, 36, 6)),
    "black": ((26, 26, 32), (250, 246, 236)),
    "grey": ((168, 172, 180), (22, 22, 28)),
    "brown": ((136, 84, 44), (255, 244, 224)),
    "gold": ((248, 190, 62), (48, 24, 6)),
    "silver": ((206, 212, 222), (26, 28, 36)),
}
IN_TURN = tuple(NAMED)[:8]
"""The colours that are handed out. The others would be lost on the felt, or taken for dimmed."""
_OTHER_NAMES = {
    "gray": "grey",
    "ivory": "white",
    "violet": "purple",
    "crimson": "red",
    "teal": "cyan",
    "amber": "orange",
    "magenta": "pink",
}

Dye = int | str
"""A colour that was asked for by name, or else a place in `IN_TURN` or in a set of `styles`."""


def named_in(label: str) -> str | None:
    words = (_OTHER_NAMES.get(word, word) for word in re.findall(r"[^\W_]+", label.casefold()))
    return next((word for word in words if word in NAMED), None)


def name_of(dye: Dye) -> str:
    return dye if isinstance(dye, str) else IN_TURN[dye % len(IN_TURN)]


class Dyer:
    """Gives a name the same colour for as long as it lives, and other names others if it can."""

    def __init__(self) -> None:
        self._given: dict[str, int] = {}

    def dyes(self, names: Sequence[str], waves: Sequence[int]) -> list[Dye]:
        """For the terms of a throw, some with no name. No wave's colours depend on a later one."""
        dyes: dict[int, Dye] = {}
        by_wave = sorted(range(len(names)), key=waves.__getitem__)
        for _, terms in groupby(by_wave, waves.__getitem__):
            wave = list(terms)
            for term in wave:
                if (dye := named_in(names[term]) or self._given.get(names[term])) is not None:
                    dyes[term] = dye
            for term in wave:
                if term not in dyes:
                    dyes[term] = self._choose(names[term], Counter(map(name_of, dyes.values())))
        return [dyes[term] for term in range(len(names))]

    def _choose(self, name: str, in_tray: Counter[str]) -> int:
        places = range(len(IN_TURN))
        if not name:
            return min(places, key=lambda place: in_tray[IN_TURN[place]])
        if name not in self._given:
            # Starting from its hash, a name mostly has the same colour on other evenings too.
            taken, start = Counter(self._given.values()), crc32(name.encode(errors="replace"))
            self._given[name] = min(
                places, key=lambda at: (in_tray[IN_TURN[at]], taken[at], (at - start) % len(places))
            )
        return self._given[name]
