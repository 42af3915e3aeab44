"""A sitting of Ultra Casino Dice on screen, live or replayed."""

from collections.abc import Iterator, Sequence

from dicehall.casino.games.dice.ultra import Ultra, UltraRound
from dicehall.casino.screens.dice.ultra import scene
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.grid import Grid, Span, fit
from dicehall.casino.screens.kit.page import FRAME, Host, Key, Page, find_key
from dicehall.casino.screens.kit.rules import RulesPage
from dicehall.tui import palette

# With animations off there would be nothing to watch.
_FASTEST = 3.0


class Show(Page):
    """Shows rounds one after another, and then the standings."""

    title = Ultra.title

    def __init__(self, casino: Host, rounds: Iterator[UltraRound]) -> None:
        super().__init__(casino)
        self.begin(rounds)

    def begin(self, rounds: Iterator[UltraRound]) -> None:
        self._coming = rounds
        self.rounds: list[UltraRound] = []
        self.over = self.paused = False
        self._next()
        if not self.casino.animated:
            self.finish()

    def finish(self) -> None:
        while not self.over:
            self._next()
        self.time, self.paused = scene.FINALE_SECONDS, False

    def hurry(self) -> None:
        """On to the result of this round, or else to the next one."""
        self.paused = False
        if self.over:
            self.finish()
        elif self.time < scene.STOP:
            self.time = scene.STOP
        else:
            self._next()

    def closing_keys(self) -> list[Key]:
        return []

    def closing_words(self) -> Span:
        return f"The sitting is over, after {len(self.rounds)} rounds", palette.IVORY

    def keys(self) -> Sequence[Key]:
        rules = Key("? /", "Rules", lambda: self.casino.open(RulesPage(self.casino, Ultra())))
        if self.over:
            return [*self.closing_keys(), rules, self.back_key("Leave")]
        return [
            Key("space", "Hurry", self.hurry, "Any key"),
            Key("p", "Go on" if self.paused else "Pause", self._pause),
            Key("e", "Skip to the end", self.finish),
            rules,
            self.back_key("Leave"),
        ]

    def press(self, key: str) -> None:
        found = find_key(self.keys(), key)
        (found.action if found else self.hurry)()

    def pace(self) -> float | None:
        resting = self.paused or (self.over and self.time >= scene.FINALE_SECONDS)
        return None if resting else FRAME

    def tick(self, seconds: float) -> None:
        if self.paused:
            return
        before = self.time
        self.time += seconds * min(self.casino.speed, _FASTEST)
        if self.over:
            self.time = min(self.time, scene.FINALE_SECONDS)
            return
        played = self.rounds[-1]
        for sound in dict.fromkeys(s for at, s in scene.cues(played) if before <= at < self.time):
            self.casino.play(sound)
        if self.time >= scene.duration(played):
            self._next()
            if self.over:
                self.casino.play(sounds.big_win)

    def draw(self, grid: Grid) -> None:
        picture = grid.part(0, 0, grid.width, grid.height - 1)
        if self.over:
            scene.draw_finale(picture, self.rounds, self.time)
            words = [self.closing_words()]
        else:
            style = self.player.style
            scene.draw_round(picture, self.rounds[-1], self.time, style=style)
            words = scene.status(self.rounds[-1], self.time)
        words = [(fit(text, grid.width), ink) for text, ink in words]
        grid.spans(None, grid.height - 1, words, bold=True)

    def _next(self) -> None:
        played = next(self._coming, None)
        self.time, self.over = 0.0, played is None
        if played is not None:
            self.rounds.append(played)

    def _pause(self) -> None:
        self.paused = not self.paused
