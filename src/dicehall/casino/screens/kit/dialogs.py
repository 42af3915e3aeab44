"""Boxes that open over a page: a notice, a question, a number and a name."""

from collections.abc import Callable, Sequence
from functools import partial

from dicehall.casino.player.settings import NAME_LIMIT, clean_name
from dicehall.casino.screens.kit.chrome import draw_keys
from dicehall.casino.screens.kit.grid import Grid, fit, wrap
from dicehall.casino.screens.kit.page import Host, Key, Page, find_key
from dicehall.tui import palette
from dicehall.tui.line import TypedLine


class Dialog(Page):
    overlay = True

    def __init__(self, casino: Host, title: str) -> None:
        super().__init__(casino)
        self.title = title

    def panel(self, grid: Grid, width: int, height: int, *, low: bool = False) -> Grid:
        """Draw the box, and return an inside of this size. A low one hides less of a table."""
        box = grid.middle(width + 6, height + 2)
        if low:
            box = grid.part(
                (grid.width - box.width) // 2, grid.height - box.height, box.width, box.height
            )
        return box.box(palette.GOLD, palette.PANEL, self.title).inset(2, 0)

    def finish(self, then: Callable[[], object] | None) -> None:
        self.close()
        if then is not None:
            then()


class Notice(Dialog):
    def __init__(
        self, casino: Host, title: str, text: str, then: Callable[[], object] | None = None
    ) -> None:
        super().__init__(casino, title)
        self.text = text
        self.then = then

    def draw(self, grid: Grid) -> None:
        width = min(64, grid.width - 6)
        lines = [line for paragraph in self.text.split("\n") for line in wrap(paragraph, width)]
        if len(lines) > grid.height - 5:
            lines[grid.height - 6 :] = ["…"]
        grid.dim()
        inside = self.panel(grid, width, len(lines) + 3)
        for y, line in enumerate(lines, 1):
            inside.text(0, y, line)
        draw_keys(inside.part(0, len(lines) + 2, inside.width, 1), self.keys(), self.casino.press)

    def keys(self) -> Sequence[Key]:
        return [Key("enter space escape q", "Go on", partial(self.finish, self.then))]


class Confirm(Notice):
    def __init__(
        self,
        casino: Host,
        title: str,
        text: str,
        yes: Callable[[], object],
        no: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(casino, title, text, yes)
        self.no = no

    def keys(self) -> Sequence[Key]:
        return [
            Key("y", "Yes", partial(self.finish, self.then)),
            Key("n escape q", "No", partial(self.finish, self.no)),
        ]


class Presumed(Confirm):
    """Only N refuses. The end of input agrees, as does any other key, which is then passed on."""

    def keys(self) -> Sequence[Key]:
        return [
            Key("y", "Yes", partial(self.finish, self.then), "Any key"),
            Key("n", "No", self.close),
        ]

    def press(self, key: str) -> None:
        if found := find_key(self.keys(), key):
            found.action()
        else:
            self.finish(self.then)
            self.casino.press(key)


class Picker(Dialog):
    """A whole number from `least` to `most`, handed to `then` on Enter."""

    def __init__(
        self,
        casino: Host,
        title: str,
        value: int,
        least: int,
        most: int,
        then: Callable[[int], object],
        *,
        shown: Callable[[int], str] = "{:,}".format,
        note: Callable[[int], str] | str = "",
        presets: Sequence[tuple[str, str, int]] = (),
        step: int | None = None,
    ) -> None:
        """`presets` are (key, label, value). With no `step`, steps grow with the value."""
        super().__init__(casino, title)
        self.least, self.most, self.then = least, most, then
        self.shown, self.note, self.presets, self.step = shown, note, presets, step
        self._set(value)

    def draw(self, grid: Grid) -> None:
        inside = self.panel(grid, 56, 3, low=True)
        allowed = self.least <= self.value <= self.most
        value = (self.shown(self.value), palette.GOLD if allowed else palette.LOSS)
        inside.spans(None, 0, [("◀   ", palette.MUTED), value, ("   ▶", palette.MUTED)], bold=True)
        half = inside.width // 2
        inside.part(0, 0, half, 1).on_click(partial(self._step, -1))
        inside.part(half, 0, half, 1).on_click(partial(self._step, 1))
        limits = f"{self.shown(self.least)} to {self.shown(self.most)}"
        if allowed:
            inside.centre(1, limits, palette.MUTED)
            note = self.note if isinstance(self.note, str) else self.note(self.value)
            inside.centre(2, fit(note, inside.width))
        else:
            inside.centre(1, f"Must be {limits}", palette.LOSS)

    def keys(self) -> Sequence[Key]:
        return [
            Key("up right + =", "Step", partial(self._step, 1), "↑↓"),
            Key("down left -", "", partial(self._step, -1)),
            *(Key(str(n), "" if n else "Type", partial(self._type, n), "0-9") for n in range(10)),
            Key("backspace", "", self._erase),
            *(Key(key, label, partial(self._set, value)) for key, label, value in self.presets),
            Key("enter", "Confirm", self._confirm),
            Key("escape q", "Cancel", self.close),
        ]

    def paste(self, text: str) -> None:
        digits = text.strip().replace(",", "")
        if digits.isdecimal() and len(digits) <= len(str(self.most)) + 1:
            self.value, self.typing = int(digits), True

    def _set(self, value: int) -> None:
        self.value = min(max(value, self.least), self.most)
        self.typing = False

    def _step(self, direction: int) -> None:
        below = self.value - (direction < 0)
        step = self.step or (1 if below < 10 else 5 * 10 ** (len(str(below)) - 2))
        self._set((below // step + (direction > 0)) * step)

    def _type(self, digit: int) -> None:
        # One digit too many shows as a refusal; dropping it would confirm a different number.
        if not self.typing or self.value <= self.most:
            self.value = self.value * 10 + digit if self.typing else digit
        self.typing = True

    def _erase(self) -> None:
        self.value //= 10
        self.typing = True

    def _confirm(self) -> None:
        if self.least <= self.value <= self.most:
            self.finish(partial(self.then, self.value))
        else:
            self.typing = False


class NameEntry(Dialog):
    """Enter with nothing typed keeps the name that was offered."""

    def __init__(self, casino: Host, title: str, name: str, then: Callable[[str], object]) -> None:
        super().__init__(casino, title)
        self.offered, self.then = name, then
        self.line = TypedLine(NAME_LIMIT)

    def draw(self, grid: Grid) -> None:
        grid.dim()
        inside = self.panel(grid, 2 * NAME_LIMIT + 2, 3)
        typed, cursor = self.line.text, self.line.cursor
        x = inside.text(0, 1, typed[:cursor], bold=True)
        x = inside.text(x, 1, "▏", palette.GOLD)
        inside.text(x, 1, typed[cursor:], bold=True)
        if not typed:
            inside.text(x, 1, self.offered, palette.MUTED)

    def keys(self) -> Sequence[Key]:
        return [
            Key("enter", "Confirm", self._confirm),
            Key("backspace", "Erase", partial(self.line.edit, "backspace")),
            Key("escape", "Cancel", self.close),
        ]

    def press(self, key: str) -> None:
        if len(key) == 1:
            self.paste(key)
        elif not self.line.edit(key):
            super().press(key)

    def paste(self, text: str) -> None:
        self.line.insert_what_fits(text)

    def _confirm(self) -> None:
        self.finish(partial(self.then, clean_name(self.line.text) or self.offered))
