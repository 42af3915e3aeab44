"""What the player has in hand: the cup, or dice that are being picked from the tray."""

from dicehall.sitting.seat import Seat
from dicehall.tui.arena.picking import Picking
from dicehall.tui.arena.screen import ArenaScreen
from dicehall.tui.arena.shaker import Shake


class ThrowControls:
    def __init__(self, screen: ArenaScreen, seat: Seat) -> None:
        self.picking: Picking | None = None
        self._screen, self._seat = screen, seat
        self._shake: Shake | None = None

    @property
    def shaking(self) -> bool:
        return self._shake is not None

    def shake(self, line: str) -> bool:
        """False if there are no dice to shake. The real roll is made only as they leave the cup."""
        if pieces := self._seat.preview(line):
            self._screen.clear_tray()
            self._shake = Shake(self._screen, pieces)
        return bool(pieces)

    def pour(self) -> float | None:
        """Returns the power, if the cup was being shaken."""
        shake, self._shake = self._shake, None
        return shake.end() if shake else None

    def put_cup_down(self) -> None:
        if self.pour() is not None:
            self._screen.view.clear()
            self._screen.readout.show_notes([])

    def start_picking(self) -> bool:
        """False if no dice of the latest roll are in the tray."""
        self.put_cup_down()
        self._screen.land()
        self.picking = self._new_picking()
        if self.picking:
            self.picking.show()
        return self.picking is not None

    def click(self, x: int, y: int) -> None:
        """At this cell of the tray's view."""
        picking = self.picking or self._new_picking()
        if picking and picking.click(x, y):
            self.picking = picking
            if not picking.picked:
                self.stop_picking()

    def stop_picking(self) -> None:
        if self.picking is not None:
            self.picking.end()
            self.picking = None

    def _new_picking(self) -> Picking | None:
        last = self._seat.last
        if last and last is self._screen.showing and last.thrown and self._screen.settled:
            return Picking(self._screen, last.roll, last.thrown)
        return None
