"""The daily challenge's own page: one day's terms or score, beside the month."""

from calendar import Calendar
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from dicehall.casino.daily import days
from dicehall.casino.daily.review import PERFECT, Score, review
from dicehall.casino.daily.run import BANKROLL, Run, legs_on
from dicehall.casino.games.money import CHIP, chips_text
from dicehall.casino.games.registry import GAMES
from dicehall.casino.screens.daily.mistakes import MistakesPage
from dicehall.casino.screens.daily.tables import Attempt, go_on
from dicehall.casino.screens.kit.art.felt import BLACK
from dicehall.casino.screens.kit.art.lettering import draw_banner
from dicehall.casino.screens.kit.art.sign import draw_sign
from dicehall.casino.screens.kit.grid import Colour, Grid
from dicehall.casino.screens.kit.page import Host, Key, Page
from dicehall.casino.screens.kit.parts import FAINT, cut_left, cut_top, muted
from dicehall.casino.screens.kit.scene import net_span
from dicehall.casino.screens.kit.sheet import Cell, Line, paragraph, table_lines
from dicehall.tui import palette

_STEPS = {"left": -1, "right": 1, "up": -7, "down": 7}
# A day's colour, by the least skill that earns it.
_GRADES = ((PERFECT, palette.GOLD), (90 * CHIP, palette.WIN), (75 * CHIP, palette.BLUE))
_ABOUT = (
    "Everyone gets these cards and dice today, and {} chips that are not the wallet's. Your skill "
    "is 100 less the chips that your mistakes cost, so luck counts for nothing. The coach speaks "
    "only afterwards."
)


def _colour(score: Score) -> Colour:
    return next((ink for least, ink in _GRADES if score.skill >= least), palette.LOSS)


class DailyPage(Page):
    title = "Daily challenge"

    def __init__(self, casino: Host) -> None:
        super().__init__(casino)
        self.days = days.Days(self.player)
        self._day = days.today()
        # The practice that has just ended, and its scores.
        self._practice: tuple[Run, list[Score]] | None = None
        self._copied = False

    def keys(self) -> Sequence[Key]:
        scores = self._scores()
        if self._is_scored():
            begun = self._day in self.days.tried
            keys = [Key("space enter", "Go on" if begun else "Play", self._play)]
        else:
            keys = [Key("p", "Practise", self._practise)]
        if any(score.mistakes for score in scores):
            keys.insert(0, Key("space enter m", "Go through the mistakes", self._open_mistakes))
        if self._line() and self.casino.window is not None:
            keys.append(Key("c", "Copy the line", self._copy))
        for name, step in _STEPS.items():
            go = partial(self._go_to, self._day + timedelta(step))
            keys.append(Key(name, "Day" * (name == "left"), go, "←↑↓→"))
        return [*keys, self.back_key()]

    def leave(self) -> None:
        if line := self.days.line(days.today()):
            self.casino.parting_line = line

    def draw(self, grid: Grid) -> None:
        large = grid.height >= 32 and grid.width >= 110
        if large:
            sign = 12 if grid.height >= 44 else 7
            head, grid = cut_top(grid.middle(132, sign + 28), sign)
            draw_sign(head, self.title)
        body, foot = cut_top(grid, grid.height - 2)
        day, month = cut_left(body, body.width - (47 if large else 32), 1)
        self._draw_day(day.box(paper=palette.PANEL, title=self._heading()).inset(1 + large, large))
        self._draw_month(month.box(paper=palette.PANEL, title=f"{self._day:%B %Y}"))
        if line := self._line():
            foot.centre(0, f" {line} ", BLACK, palette.IVORY, bold=True)
            foot.part(0, 0, foot.width, 1).on_click(partial(self.casino.press, "c"))
            sent = "Sent to your terminal's clipboard" if self._copied else "To paste to friends"
            printed = ". It is also printed when you leave" * (self._day == days.today())
            foot.centre(1, f"{sent}{printed}.", palette.WIN if self._copied else palette.MUTED)

    def _heading(self) -> str:
        name = "Practice" if self._practice else "Today" if self._day == days.today() else ""
        return f"{name}{': ' * bool(name)}{self._day:%A} {self._day.day} {self._day:%B}"

    def _draw_day(self, grid: Grid) -> None:
        scores = self._scores()
        lines = self._score_lines(scores, grid.width) if scores else self._term_lines(grid.width)
        if scores:
            total = Score.total(scores)
            banner, grid = cut_top(grid, grid.height - len(lines))
            banner = cut_top(banner, banner.height - 1)[0].middle(banner.width, 10)
            banner.centre(0, "SKILL, OUT OF 100", palette.MUTED, bold=True)
            draw_banner(cut_top(banner, 1)[1], total.skill_text, _colour(total), 3)
        for y, line in enumerate(lines, max((grid.height - len(lines)) // 2, 0)):
            grid.spans(0, y, line)

    def _term_lines(self, width: int) -> list[Line]:
        lines: list[Line] = []
        for leg in legs_on(self._day):
            lines += [[(f"{GAMES[leg.game].title:13}", palette.GOLD), (leg.terms, palette.IVORY)]]
        if not self._is_scored():
            note = "You did not play that day. You can practise on it, for no score."
        elif self._day in self.days.tried:
            run = self.days.run(self._day)
            note = (
                f"You are at {GAMES[run.leg.game].title}, with {chips_text(run.bankroll())} chips."
            )
        else:
            note = "You have one scored try. You can leave it at any time and come back."
        about = paragraph(_ABOUT.format(chips_text(BANKROLL)), width, palette.MUTED)
        return [*lines, [], *about, *paragraph(note, width)][:-1]

    def _score_lines(self, scores: Sequence[Score], width: int) -> list[Line]:
        def row(title: str, score: Score) -> Sequence[Cell]:
            right = f"{score.decisions - score.mistakes}/{score.decisions}"
            return title, right, net_span(-score.cost), net_span(round(score.luck, -2))

        total, titles = Score.total(scores), (GAMES[leg.game].title for leg in legs_on(self._day))
        rows = [("Table", "Best moves", "Mistakes", "Luck"), *map(row, titles, scores)]
        ending = f"Your {chips_text(BANKROLL)} chips became {chips_text(BANKROLL + total.net)}."
        return [*table_lines([*rows, row("In all", total)], width, spread=True), [muted(ending)]]

    def _draw_month(self, grid: Grid) -> None:
        weeks = Calendar().monthdatescalendar(self._day.year, self._day.month)
        width, pitch = grid.width // 7, min(max((grid.height - 5) // len(weeks), 2), 3)
        page = grid.middle(7 * width, grid.height)
        for x, day in enumerate(weeks[0]):
            page.part(x * width, 0, width, 1).centre(0, f"{day:%a}"[:2], palette.MUTED)
        for y, week in enumerate(weeks):
            for x, day in enumerate(week):
                if day.month == self._day.month:
                    self._draw_date(page.part(x * width, 1 + y * pitch, width, 2), day)
        figures = {
            "Streak": self.days.streak(days.today()),
            "Longest streak": self.days.longest(),
            "Days played": sum(bool(each.scores) for each in self.days.tried.values()),
        }
        for y, (name, count) in enumerate(figures.items(), page.height - len(figures)):
            page.text(1, y, name, palette.MUTED)
            page.right(page.width - 1, y, f"{count:,}", bold=True)

    def _draw_date(self, cell: Grid, day: date) -> None:
        """Its number, over its skill."""
        chosen, score = day == self._day, self.days.score(day)
        if chosen:
            cell.fill(palette.LINE)
        ink = FAINT if day > days.today() else palette.IVORY if chosen else palette.MUTED
        cell.centre(0, f"[{day.day}]" if chosen else f"{day.day:2}", ink, bold=chosen)
        if score is not None:
            skill = f"{score.skill // CHIP}".center(min(cell.width - 1, 4))
            cell.centre(1, skill, BLACK, _colour(score), bold=True)
        elif day in self.days.tried:
            cell.centre(1, "…", palette.GOLD)
        cell.on_click(partial(self._go_to, day))

    def _is_scored(self) -> bool:
        """Whether the day still has its scored try. One that was begun in time can be finished."""
        open_ = self._day == days.today() or self._day in self.days.tried
        return open_ and self.days.score(self._day) is None

    def _scores(self) -> list[Score]:
        if self._practice is not None:
            return self._practice[1]
        return self.days.tried[self._day].scores if self._day in self.days.tried else []

    def _line(self) -> str:
        return "" if self._practice else self.days.line(self._day)

    def _go_to(self, day: date) -> None:
        self._day, self._practice, self._copied = min(day, days.today()), None, False

    def _play(self) -> None:
        run = self.days.run(self._day)
        if run.finished:  # Its scores were lost from the save.
            self.days.keep(run)
        else:
            go_on(self.casino, Attempt(run, self.days.keep, lambda _: None))

    def _practise(self) -> None:
        def done(run: Run) -> None:
            self._practice = run, review(run).scores

        go_on(self.casino, Attempt(Run(self._day, self.player.settings.name), None, done))

    def _open_mistakes(self) -> None:
        run = self._practice[0] if self._practice else self.days.run(self._day)
        if run.finished and (slips := review(run).slips):
            self.casino.open(MistakesPage(self.casino, run, slips))

    def _copy(self) -> None:
        if self.casino.window is not None:
            self.casino.window.copy_to_clipboard(self._line())
            self._copied = True
