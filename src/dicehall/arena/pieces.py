"""The physical dice that show a Roll, and what is written on them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dicehall.arena.colours import Dye, Dyer
from dicehall.arena.solids import SIDES, Solid, solid
from dicehall.arena.wording import fit_on_a_die, is_numeral
from dicehall.dice import Roll
from dicehall.dice.roll.record import RolledDie, Term

MOST_DICE = 60
MOST_SIDES = 1000
MOST_BODIES = 160
MOST_WAVES = 8
"""A long loop would take minutes one throw at a time, so its throws go several to a wave."""

_FATE_MARKS: dict[int | str, str] = {-1: "-", 0: "", 1: "+"}

Place = tuple[int, int]
"""The index of a term in a roll, and of a die in the term."""


class TooManyToThrow(ValueError):
    """The roll is valid, but can only be tallied. The message says why."""


@dataclass(frozen=True)
class Piece:
    """One rigid body."""

    solid: Solid
    labels: tuple[str, ...]
    face: int
    """The index of the label that must end on top."""
    pips: bool = False
    dye: Dye = 0
    place: Place | None = None
    """None for a die that a reroll has left out of the roll."""
    wave: int = 0
    """It is thrown once every piece of an earlier wave has settled."""
    discarded: int = 0
    """The wave before which it is picked up off the felt, or 0 if it stays."""
    after: tuple[int, ...] = ()
    """The pieces whose explosion drops this one in, once they have settled."""
    kept: bool = True
    crit: bool = False
    fumble: bool = False
    """Its best face and its worst, which under a roll-under stake are the lowest and highest."""
    singled_out: bool = False
    counts_as: int | None = None
    """Set when a bound or a penetration makes the die count as other than its face."""
    blank: str = "0"
    """How a face with nothing on it is read."""
    dice: str = ""
    """Its thrower's set, from `styles.DICE`, in place of the viewer's own."""

    @property
    def in_hand(self) -> bool:
        """Whether it is among the first to be thrown, which are all that the cup may show."""
        return not (self.after or self.wave)

    @property
    def reading(self) -> str:
        return self.labels[self.face] or self.blank

    @property
    def worded(self) -> bool:
        return not (self.reading and is_numeral(self.reading))


def pieces_of(roll: Roll, dyer: Dyer | None = None) -> list[Piece]:
    """Every body of the roll, each explosion after its cause."""
    _check_size(roll)
    terms = {number: term for number, term in enumerate(roll.terms) if term.dice}
    waves = sorted({term.wave for term in terms.values()})
    owners = _owners(roll)
    names = _names_for_colour(terms, owners)
    dyes = (dyer or Dyer()).dyes(names, [term.wave for term in terms.values()])
    pieces: list[Piece] = []
    for (number, term), dye in zip(terms.items(), dyes, strict=True):
        under = (roll.rolls[owners[number]] if roll.rolls else roll).goal == "under"
        wave = _shown_wave(term.wave, waves)
        last_bodies: list[tuple[int, ...]] = []
        for index, die in enumerate(term.dice):
            after = () if die.cause is None else last_bodies[die.cause]
            for natural in die.landed:
                role = _role(term, die, natural, under)
                if (replaced_in := _shown_wave(die.discarded, waves)) > wave:
                    role["discarded"] = replaced_in
                bodies = [
                    replace(body, dye=dye, place=(number, index), wave=wave, after=after, **role)
                    for body in _bodies(term, natural)
                ]
                after = tuple(range(len(pieces), len(pieces) + len(bodies)))
                pieces += bodies
            if die.word is None and len(die.landed) == 1 and die.value != die.landed[0]:
                pieces[-1] = replace(pieces[-1], counts_as=die.value)
            last_bodies.append(after)
        if len(pieces) > MOST_BODIES:
            raise TooManyToThrow(f"the tray holds at most {MOST_BODIES} dice, explosions included")
    return pieces


def _shown_wave(wave: int, waves: Sequence[int]) -> int:
    """Its turn in the tray. `waves` are those of the roll that have dice."""
    return bisect_left(waves, wave) * min(len(waves), MOST_WAVES) // len(waves)


def dyes_of_rolls(roll: Roll, pieces: Sequence[Piece]) -> dict[int, Dye]:
    """For each of several rolls that has dice of its own, the colour of its first."""
    owners, shared = _owners(roll), shared_terms(roll)
    dyes = ((piece.place[0], piece.dye) for piece in reversed(pieces) if piece.place)
    return {owners[term]: dye for term, dye in dyes if term not in shared}


def shared_terms(roll: Roll) -> set[int]:
    """The terms that more than one of several rolls use, through a `let`."""
    uses = Counter(_identity(term) for part in roll.rolls for term in part.terms)
    uses.subtract(map(_identity, roll.terms))
    return {number for number, term in enumerate(roll.terms) if uses[_identity(term)] > 0}


def _identity(term: Term) -> object:
    return term.notation, term.name, term.dice


def _owners(roll: Roll) -> dict[int, int]:
    """For each term, which of several rolls it belongs to: the first, if they share it."""
    unclaimed = defaultdict(list)
    for number, term in enumerate(roll.terms):
        unclaimed[_identity(term)].append(number)
    owners = dict.fromkeys(range(len(roll.terms)), 0)
    for owner, part in enumerate(roll.rolls):
        for term in part.terms:
            if alike := unclaimed[_identity(term)]:
                owners[alike.pop(0)] = owner
    return owners


def among(
    earlier: Sequence[Piece],
    pieces: Sequence[Piece],
    picked: Collection[Place],
    stayed: Mapping[Place, Place],
) -> tuple[list[Piece], dict[int, int]]:
    """The pieces of a reroll and, for each that stays put, its index in the `earlier` ones.

    `stayed` has the earlier place of each die that kept its face. Dice that the new result has no
    use for stay too, to be dimmed: taking them away would tell it too soon.
    """
    bodies = defaultdict(list)
    for index, piece in enumerate(earlier):
        if piece.place is not None and piece.place not in picked and not piece.discarded:
            bodies[piece.place].append(index)
    pieces, lying = list(pieces), {}
    for index, piece in enumerate(pieces):
        if piece.place and piece.place in stayed and bodies[stayed[piece.place]]:
            lying[index] = bodies[stayed[piece.place]].pop(0)
            pieces[index] = replace(piece, dye=earlier[lying[index]].dye)
    for old in [index for left in bodies.values() for index in left]:
        lying[len(pieces)] = old
        plain = replace(earlier[old], crit=False, fumble=False, singled_out=False)
        pieces.append(replace(plain, place=None, after=(), kept=False))
    return pieces, lying


def _check_size(roll: Roll) -> None:
    if sum(not die.exploded for term in roll.terms for die in term.dice) > MOST_DICE:
        raise TooManyToThrow(f"at most {MOST_DICE} dice can be thrown")
    if any(term.sides > MOST_SIDES and term.dice for term in roll.terms):
        raise TooManyToThrow(f"only dice of up to {MOST_SIDES:,} sides can be thrown")


def _names_for_colour(terms: Mapping[int, Term], owners: Mapping[int, int]) -> list[str]:
    """A label, or else a name. In `6x stat` each roll's dice must differ from the others'."""
    users: defaultdict[str, dict[int, int]] = defaultdict(dict)
    names = []
    for number, term in terms.items():
        name = (term.label or term.name).casefold()
        turn = users[name].setdefault(owners[number], len(users[name]))
        names.append(f"{name} {turn}" if name and turn and not term.label else name)
    return names


def _role(term: Term, die: RolledDie, natural: int, under: bool) -> dict[str, Any]:
    # A compounding die's flourish belongs to the face that began its chain.
    lively = die.counts and natural == die.landed[0]
    best, worst = die.crit and lively, die.fumble and lively
    if under and term.multiplier >= 0 and die.score is None:
        best, worst = worst, best
    if any(each.marked for each in term.dice):  # The rule has its own idea of a good die.
        best &= die.marked
    # A glow reads as good news, which a counted word need not be. Dimming the rest is enough.
    plain = die.word is not None and all(each.marked or not each.counts for each in term.dice)
    return {
        "kept": die.counts,
        "crit": best,
        "fumble": worst,
        "singled_out": die.marked and not plain,
    }


def _bodies(term: Term, natural: int) -> list[Piece]:
    if term.faces is None and term.sides == 100:
        tens, units = divmod(natural % 100, 10)
        return [
            Piece(solid(10), tuple(f"{digit}0" for digit in range(10)), tens),
            Piece(solid(10), tuple(map(str, range(10))), units),
        ]
    values: Sequence[int | str] = range(1, term.sides + 1) if term.faces is None else term.faces
    worded = isinstance(values[0], str)
    rolled = natural if worded else values.index(natural)
    if worded and not fit_on_a_die(list(map(str, values))):
        values = range(1, len(values) + 1)
    # As on a real table, dice of two or three faces are cubes.
    sides = 6 if len(values) < 4 else next((s for s in SIDES if s >= len(values)), SIDES[-1])
    if len(values) <= sides:
        picks = [face % len(values) for face in range(sides)]
    else:
        picks = [round(face * (len(values) - 1) / (sides - 1)) for face in range(sides)]
        picks[min(range(sides), key=lambda face: abs(picks[face] - rolled))] = rolled
    fate = len(values) == 3 and set(values) == set(_FATE_MARKS)
    labels = tuple(_FATE_MARKS[int(values[pick])] if fate else str(values[pick]) for pick in picks)
    pips = term.faces is None and term.sides == 6
    return [Piece(solid(sides), labels, picks.index(rolled), pips, blank="" if worded else "0")]
