"""What `set` can change."""

from difflib import get_close_matches
from typing import NamedTuple

from dicehall.anydice.errors import ProgramError
from dicehall.anydice.values import Value, summed

_NAMES = ("position order", "maximum function depth", "explode depth")
_ORDERS = ("lowest first", "highest first")


class Settings(NamedTuple):
    highest_first: bool = True
    function_depth: int = 10
    explode_depth: int = 2

    def changed(self, name: str, value: Value | str) -> "Settings":
        if name not in _NAMES:
            close = get_close_matches(name.lower(), _NAMES, 1)
            every = ", ".join(f'"{each}"' for each in _NAMES)
            cure = f'write "{close[0]}"' if close else f"there are {every}"
            raise ProgramError(f"this is not a setting; {cure}")
        if name == "position order":
            if value not in _ORDERS:
                raise ProgramError('the position order is "highest first" or "lowest first"')
            return self._replace(highest_first=value == "highest first")
        depth = value if isinstance(value, str) else summed(value)
        if not isinstance(depth, int) or depth < 1:
            raise ProgramError(f"the {name} is a number from 1 up, without quotes")
        if name == "explode depth":
            return self._replace(explode_depth=depth)
        return self._replace(function_depth=depth)
