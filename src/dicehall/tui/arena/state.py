"""What the arena keeps while the program runs, a visit to the casino included."""

from collections import deque
from collections.abc import Callable, Sequence
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dicehall.dice import Parsed, Roll
from dicehall.dice.core.limits import USUAL
from dicehall.dice.seeds import Seed
from dicehall.dice.syntax.sheets import GAMES_ONLY, Scope
from dicehall.sitting.memory import Memory
from dicehall.sitting.numbers import identity
from dicehall.sitting.outcomes import Outcome
from dicehall.sitting.rulebook import OWN_DIALECT, Rulebook
from dicehall.sitting.seat import Seat
from dicehall.sitting.sitting import Sitting
from dicehall.storage.database import peek
from dicehall.storage.roll_log import log_path
from dicehall.tui.line import TypedLine

if TYPE_CHECKING:
    from dicehall.web.company import Company

_MOST_TALLIED = 200


class Mode(Enum):
    SHAKE = "shake"
    ROLL = "roll"
    INSTA = "insta"


class ArenaState:
    def __init__(
        self,
        seed: Seed | None,
        text: str = "",
        *,
        scope: Scope = GAMES_ONLY,
        dialect: str = OWN_DIALECT,
        logged: bool = True,
        campaign: str = "",
        company: "Company | None" = None,
        listener: Callable[[Outcome], None] | None = None,
        notices: deque[tuple[str, str]] | None = None,
    ) -> None:
        """Without `company` the player sits alone, and `listener` hears of each roll."""
        self.memory = Memory(campaign, logged=logged)
        self.company = company
        if company is None:
            sitting = Sitting(seed, self.memory)
            sitting.listeners += filter(None, [listener])
        self.seat: Seat = company.seat if company else sitting.join(Rulebook(scope, dialect))
        self.notices = deque() if notices is None else notices
        """Titles and texts that other threads want shown."""
        self.greeting = _greeting(campaign, self.seat.rulebook.paths)
        # A new campaign starts in the mode, and with the sound, that was last used outside one.
        usual = peek(log_path(), "SELECT name, value FROM settings") if campaign else []
        settings = dict(usual) | self.memory.settings()
        self.mode = next((m for m in Mode if m.value == settings.get("mode")), Mode.SHAKE)
        self.left_muted = settings.get("sound") == "off"
        # Longer than a roll may be, so that the parser is the one to say so.
        self.line = TypedLine(10 * USUAL.length, self.memory.lines())
        self.line.insert_what_fits(text)
        self.throw_on_opening = bool(text.strip())
        self.refusal = ""
        """Why the casino would not open, to be shown once."""
        self._results: dict[object, list[Any]] = {}

    def next_mode(self) -> None:
        modes = list(Mode)
        self.mode = modes[(modes.index(self.mode) + 1) % len(modes)]
        self.memory.set("mode", self.mode.value)

    def remember_mute(self, muted: bool) -> None:
        self.memory.set("sound", "off" if muted else "on")

    def tally(self, parsed: Parsed, roll: Roll) -> None:
        key = identity(parsed)
        self._results[key] = self._results.pop(key, [])
        self._results[key].append(roll.result)
        if len(self._results) > _MOST_TALLIED:
            del self._results[next(iter(self._results))]

    def results(self, parsed: Parsed) -> Sequence[Any]:
        """What these dice have rolled, oldest first, under any stake or spelling."""
        return self._results.get(identity(parsed), ())


def _greeting(campaign: str, paths: Sequence[str]) -> str:
    """It shows a mistyped campaign for what it is: one with no sheets."""
    sheets = ", ".join(Path(path).stem for path in reversed(paths)) or "no sheets"
    return f"Campaign {campaign.strip()}, with {sheets}."[:150] if campaign.strip() else ""
