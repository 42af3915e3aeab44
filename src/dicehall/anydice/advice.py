"""Why a program was not understood, and the likely cure."""

from typing import NamedTuple

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.tokens import Token


class Place(NamedTuple):
    """Where the parser stopped. `opener` is the innermost bracket that is still open."""

    text: str
    tokens: list[Token]
    index: int  # type: ignore[assignment]
    opener: Token | None
    in_function: bool


def refusal(place: Place, wanted: str) -> ProgramError:
    return ProgramError(f"expected: {wanted}", place.tokens[place.index].at)
