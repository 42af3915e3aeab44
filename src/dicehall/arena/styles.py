"""The sets of dice and the felts that a player can choose. The casino decides who has which."""

from typing import NamedTuple

from dicehall.arena.colours import NAMED, Colour, Dye, name_of


class Material(NamedTuple):
    body: Colour
    ink: Colour
    metal: bool = False


class Felt(NamedTuple):
    colour: Colour
    flat: Colour
    """The same among a terminal's 256 colours."""


_RESINS = {name: Material(*pair, name in ("gold", "silver")) for name, pair in NAMED.items()}

# Each set has four shades, which the terms of a roll take in turn. Classic dice have the arena's
# usual colours.
DICE: dict[str, tuple[Material, ...]] = {
    "classic": (),
    "gold": (
        Material((248, 190, 62), (48, 24, 6), metal=True),
        Material((242, 156, 104), (56, 18, 12), metal=True),
        Material((238, 222, 168), (44, 32, 12), metal=True),
        Material((204, 138, 36), (30, 16, 4), metal=True),
    ),
    "jade": (
        Material((128, 224, 172), (6, 44, 30)),
        Material((232, 246, 226), (12, 70, 46)),
        Material((150, 214, 226), (8, 40, 48)),
        Material((204, 232, 110), (26, 44, 8)),
    ),
    "ember": (
        Material((255, 128, 44), (48, 10, 4)),
        Material((255, 226, 170), (120, 24, 8)),
        Material((176, 30, 24), (255, 220, 130)),
        Material((255, 196, 52), (60, 18, 4)),
    ),
    "steel": (
        Material((206, 214, 226), (20, 24, 34), metal=True),
        Material((112, 120, 136), (250, 250, 255), metal=True),
        Material((130, 176, 232), (10, 22, 44), metal=True),
        Material((170, 222, 204), (12, 34, 28), metal=True),
    ),
    "amethyst": (
        Material((190, 140, 250), (34, 10, 60)),
        Material((240, 226, 252), (74, 28, 126)),
        Material((98, 48, 184), (250, 236, 255)),
        Material((246, 150, 220), (58, 10, 50)),
    ),
    "obsidian": (
        Material((26, 24, 32), (255, 206, 92)),
        Material((92, 88, 102), (255, 250, 240)),
        Material((22, 38, 84), (140, 222, 255)),
        Material((74, 18, 30), (255, 190, 170)),
    ),
}

FELTS = {
    "green": Felt((12, 112, 76), (0, 95, 0)),
    "blue": Felt((16, 68, 128), (0, 0, 95)),
    "wine": Felt((96, 18, 44), (95, 0, 0)),
    "slate": Felt((66, 74, 84), (78, 78, 78)),
    "violet": Felt((70, 38, 116), (95, 0, 135)),
}


class Style(NamedTuple):
    """A key of `DICE` and a key of `FELTS`."""

    dice: str = "classic"
    felt: str = "green"


CLASSIC = Style()


def material_of(dye: Dye, dice: str = CLASSIC.dice) -> Material:
    """A colour that was asked for by name is the same in every set."""
    shades = DICE[dice]
    return shades[dye % len(shades)] if shades and isinstance(dye, int) else _RESINS[name_of(dye)]
