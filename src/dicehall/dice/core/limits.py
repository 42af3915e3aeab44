"""How large a roll may be."""

from __future__ import annotations

from dicehall.dice.core.value import Value
from dicehall.dice.errors import DiceError

# Only `n * X`, `6x` and the library can write out a tree this large.
MAX_NODES = 60_000
TOO_MANY_NODES = f"too long when its repeats are written out: the limit is {MAX_NODES:,} parts"

_REFUSALS = {
    "dice": "too many dice: the limit is {} in a roll",
    "sides": "too many sides: the limit is {}",
    "draws": "too many draws with its rerolls and explosions: the limit is {}",
    "length": "too long: the limit is {} characters",
    "nesting": "nested too deeply: the limit is {} levels",
    "value": "a value here can pass the limit of {}",
    "steps": "this takes too long to work out: the limit is {} steps",
    "depth": "too many calls within calls: the limit is {} deep",
    "words": "the words are too long: the limit is {} characters",
}


class Limits(Value):
    """The most that one roll may ask for. Each can be tightened, and none loosened."""

    dice: int = 10_000
    sides: int = 10_000
    draws: int = 1_000_000
    length: int = 2_000
    nesting: int = 50
    value: int = 10**18
    steps: int = 1_000_000
    depth: int = 10_000
    words: int = 10_000

    def __init__(self, **most: int) -> None:
        for name, value in most.items():
            if name not in _REFUSALS:
                raise DiceError(f"there is no limit called {name}; they are {', '.join(_REFUSALS)}")
            if type(value) is not int or not 0 <= value <= getattr(Limits, name):
                usual = getattr(Limits, name)
                raise DiceError(f"the limit on {name} is a whole number from 0 to {usual:,}")
        vars(self).update(most, _hash=hash(tuple((self._fields() | most).values())))

    def __setattr__(self, name: str, value: object) -> None:
        # Rolls are cached under their limits.
        raise AttributeError(f"Limits cannot be changed; make another, with Limits({name}=...)")

    def __repr__(self) -> str:
        tightened = [f"{k}={v}" for k, v in self._fields().items() if v != getattr(Limits, k)]
        return f"Limits({', '.join(tightened)})"

    def __reduce__(self) -> tuple[object, ...]:
        return Limits, (), vars(self)

    @property
    def levels(self) -> int:
        """How deep a tree may be. One level of brackets holds a sum, a minus, a product, a call."""
        return 4 * (self.nesting + 1) + 1

    def refusal(self, name: str) -> DiceError:
        most = getattr(self, name)
        return DiceError(_REFUSALS[name].format("10^18" if most == 10**18 else f"{most:,}"))


USUAL = Limits()
