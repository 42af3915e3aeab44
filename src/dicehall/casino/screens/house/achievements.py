"""The achievements, and the choice among the dice and felts that they unlock."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from dicehall.arena.styles import DICE, FELTS
from dicehall.casino.player.achievements import ACHIEVEMENTS, Achievement
from dicehall.casino.screens.dice.throwing import draw_toss
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import Grid, Span, mix
from dicehall.casino.screens.kit.listing import Column, Listing
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.parts import cut_left, cut_top, draw_line, muted
from dicehall.casino.screens.kit.toss import Toss
from dicehall.tui import palette

_WIDEST = 130
_LOCKED = mix(palette.NIGHT, palette.MUTED, 0.55)


class AchievementsPage(Page):
    title = "Achievements"

    def __init__(self, casino: Host) -> None:
        super().__init__(casino)
        self._listing = Listing[Achievement](attrgetter("title"), lambda _: None)
        self._listing.show(ACHIEVEMENTS)

    def keys(self) -> Sequence[Key]:
        return [
            *self._listing.keys(),
            Key("d", "Next dice", lambda: self._step("dice", self.player.own_dice())),
            Key("f", "Next felt", lambda: self._step("felt", self.player.own_felts())),
            self.back_key(),
        ]

    def draw(self, grid: Grid) -> None:
        player, rows = self.player, len(ACHIEVEMENTS) + 4
        page = grid.middle(_WIDEST, rows + 13)
        box, locker = cut_top(page, min(rows, page.height - 7))
        title = f"{len(player.achievements.earned())} of {len(ACHIEVEMENTS)} earned"
        inside = box.box(title=title)
        listed, foot = cut_top(inside, inside.height - (box.width < 110))
        self._listing.draw(listed, self._columns(roomy=not foot.height), "")
        if foot.height and (chosen := self._listing.selected):
            foot.fill(palette.PANEL)
            draw_line(foot, 0, [(chosen.task, palette.GOLD)])
        names, tray = cut_left(locker, locker.width // 2)
        dice, felts = cut_left(names, names.width * 3 // 5)
        self._draw_choice(dice.box(title="Dice"), DICE, player.own_dice(), player.style.dice)
        self._draw_choice(felts.box(title="Felt"), FELTS, player.own_felts(), player.style.felt)
        dice.on_click(lambda: self.press("d"))
        felts.on_click(lambda: self.press("f"))
        draw_toss(tray, Toss.lying((6, 5, 3)), 0, style=player.style)

    def _columns(self, *, roomy: bool) -> Sequence[Column[Achievement]]:
        record, column = self.player.achievements, Column[Achievement]

        def name(each: Achievement) -> Span:
            return (
                (f"★ {each.title}", palette.GOLD)
                if record.has(each)
                else (f"  {each.title}", palette.IVORY)
            )

        def progress(each: Achievement) -> Span:
            if record.has(each):
                return "earned", palette.WIN
            return muted(f"{record.best(each)}/{each.goal}" * (each.goal > 1))

        def reward(each: Achievement) -> Span:
            return each.reward, palette.WIN if record.has(each) else palette.BLUE

        return (
            column("", 17, name),
            column("For", 60 if roomy else 28, lambda each: muted(each.task), grows=32),
            column("Best", 7, progress, right=True),
            column("Unlocks", 13, reward),
        )

    def _draw_choice(self, grid: Grid, every: Iterable[str], own: list[str], chosen: str) -> None:
        for at, name in enumerate(every):
            column, y = divmod(at, max(grid.height, 1))
            mark = "▶" if name == chosen else "✓" if name in own else " "
            ink = palette.GOLD if name == chosen else palette.IVORY if name in own else _LOCKED
            grid.text(11 * column, y, f"{mark} {name}", ink, bold=name == chosen)

    def _step(self, part: str, own: list[str]) -> None:
        now = getattr(self.player.style, part)
        self.player.configure(**{part: own[(own.index(now) + 1) % len(own) if now in own else 0]})
        self.casino.play(sounds.tick)
