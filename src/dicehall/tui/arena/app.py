"""The arena as a program of its own."""

from dicehall.arena.styles import CLASSIC, Style
from dicehall.sound.speaker import Speaker
from dicehall.tui.app import HallApp
from dicehall.tui.arena.roller import RollerScreen
from dicehall.tui.arena.state import ArenaState
from dicehall.tui.canvas.probe import Graphics


def screen_for(state: ArenaState) -> type[RollerScreen]:
    if state.company is None:
        return RollerScreen
    from dicehall.tui.arena.shared import SharedScreen

    return SharedScreen


class ArenaApp(HallApp[bool]):
    """Its result is whether the player asked for the casino."""

    TITLE = "dicehall"

    def __init__(
        self, state: ArenaState, speaker: Speaker, graphics: Graphics, *, style: Style = CLASSIC
    ) -> None:
        super().__init__()
        self.speaker = speaker
        self._state, self._graphics, self._style = state, graphics, style

    def on_mount(self) -> None:
        self.push_screen(
            screen_for(self._state)(
                self._state,
                speaker=self.speaker,
                style=self._style,
                graphics=self._graphics,
                way_out="Quit",
            )
        )

    def on_roller_screen_left(self, message: RollerScreen.Left) -> None:
        if message.for_casino:
            self.hand_on_keys(message.when)
        self.exit(message.for_casino)

    def before_exit(self) -> None:
        self.speaker.close()
