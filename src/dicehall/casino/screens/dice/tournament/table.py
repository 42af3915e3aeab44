"""The Tournament table: the bracket between matches, and Pig during them."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from dicehall.arena.styles import CLASSIC, Style
from dicehall.casino.games.dice.pig import PigRound
from dicehall.casino.games.dice.players import Seat
from dicehall.casino.games.dice.tournament import TIERS, Next, Tier, TournamentRound
from dicehall.casino.games.money import chips_text
from dicehall.casino.games.round import Bet, Round
from dicehall.casino.screens.dice.lights import draw_confetti
from dicehall.casino.screens.dice.pig.scene import PigScene
from dicehall.casino.screens.dice.pig.table import pig_keys, pig_prompt
from dicehall.casino.screens.dice.seating import asking_first
from dicehall.casino.screens.dice.timeline import Timeline
from dicehall.casino.screens.dice.tournament.bracket import (
    CLOTH,
    draw_bracket,
    draw_cup,
    stage_name,
)
from dicehall.casino.screens.kit import sounds
from dicehall.casino.screens.kit.art.felt import draw_felt
from dicehall.casino.screens.kit.grid import Grid, fit, mix
from dicehall.casino.screens.kit.idle import PUNTERS, IdleTable, Punt
from dicehall.casino.screens.kit.motion import progress
from dicehall.casino.screens.kit.page import Key
from dicehall.casino.screens.kit.scene import Cue, Scene
from dicehall.casino.screens.kit.table import Table
from dicehall.tui import palette

_METALS = ("#c9824a", "#c9d3dc", palette.GOLD)
_NAME, _RESULT, _LOOK, _CHEER = 0.2, 0.7, 1.2, 2.5


class BracketProgress(NamedTuple):
    """The bracket, this far filled in."""

    drawn: int
    decided: int
    cheering: bool = False


class TournamentScene(Scene[TournamentRound]):
    def __init__(self, game: Any, *, style: Style = CLASSIC) -> None:
        super().__init__(game, style=style)
        self.pig = PigScene(game, style=style)
        self.pig.cloth = CLOTH

    def duration(self, played: TournamentRound) -> float:
        return self._timeline(played).end

    def verdict(self, played: TournamentRound) -> str:
        name = fit(played.entrants[played.place].name, 18)
        if played.games[-1].winner == 0:
            return f"{name} is the champion"
        if len(played.games) == len(played.stages):
            return f"{name} is the runner-up"
        return f"{name} is out in the {stage_name(played, len(played.games) - 1).lower()}"

    def cues(self, played: TournamentRound) -> Iterable[Cue]:
        for start, beat in self._timeline(played):
            if isinstance(beat, PigRound):
                yield from ((start + at, sound) for at, sound in self.pig.cues(beat))
            else:
                yield start, sounds.note(2 * beat.decided) if beat.decided else sounds.flip

    def draw(self, grid: Grid, played: TournamentRound | None, time: float) -> None:
        if played is None:
            draw_felt(grid, CLOTH)
            for tier, metal, card in zip(TIERS.values(), _METALS, tier_cards(grid), strict=True):
                _draw_tier(card, tier, metal)
            return
        beat, elapsed = self._timeline(played).at(time)
        if isinstance(beat, PigRound):
            self.pig.draw(grid, beat, elapsed)
            return
        draw_bracket(draw_felt(grid, CLOTH), played, beat.drawn, beat.decided)
        if beat.cheering:
            draw_confetti(grid, progress(elapsed, 0, _CHEER))

    def _timeline(self, played: TournamentRound) -> Timeline[BracketProgress | PigRound]:
        timeline, count = Timeline[BracketProgress | PigRound](), len(played.entrants)
        for drawn in range(1, count + 1):
            timeline.add(_NAME if drawn < count else _LOOK, BracketProgress(drawn, 0))
        decided = 0
        for stage in range(max(len(played.games), len(played.stages))):
            for game in played.games[stage : stage + 1]:
                # A match that has only just opened still needs a moment of its own.
                timeline.add(self.pig.duration(game) + 0.01, game)
            for matches in played.stages[stage : stage + 1]:
                for number, _ in enumerate(matches, 1):
                    decided += 1
                    timeline.add(
                        _RESULT if number < len(matches) else _LOOK, BracketProgress(count, decided)
                    )
        if played.finished and played.games[-1].winner == 0:
            timeline.add(_CHEER, BracketProgress(count, decided, cheering=True))
        return timeline


def tier_cards(grid: Grid) -> list[Grid]:
    row = grid.inset(2, 1)
    width = min(row.width // len(TIERS), 60)
    row = row.middle(width * len(TIERS), 36)
    return [row.part(at * width, 0, width, row.height).inset(1, 0) for at in range(len(TIERS))]


def _draw_tier(card: Grid, tier: Tier, metal: str) -> None:
    inside = card.box(metal, mix(CLOTH, palette.NIGHT, 0.2))
    first, second = map(chips_text, tier.prizes(tier.buy_in))
    facts = (
        ("Buy-in", chips_text(tier.buy_in)),
        ("Entrants", str(tier.entrants)),
        ("First to", str(tier.target)),
        ("Bots", tier.skill.value),
        ("Champion", first),
        ("Runner-up", second),
    )
    top = inside.height - len(facts) - 3 - inside.height // 20
    draw_cup(inside.part(0, 0, inside.width, top - inside.height // 16), metal)
    inside.centre(top, tier.label.upper(), metal, bold=True)
    lines = inside.part(0, top + 2, inside.width, len(facts)).middle(18, len(facts))
    for y, (label, value) in enumerate(facts):
        lines.text(0, y, label, palette.MUTED)
        lines.right(lines.width, y, value, bold=True)


class TournamentTable(Table[TournamentRound]):
    again = "Enter"
    names_its_bet = True
    peeking = False

    def bet_keys(self) -> Sequence[Key]:
        return [
            Key(str(at), "Tier" * (at == 1), partial(self._enter, kind), f"1-{len(TIERS)}")
            for at, kind in enumerate(TIERS, 1)
        ]

    def usual_bets(self) -> tuple[Bet, ...]:
        return self.last_bets or self._entry(next(iter(TIERS)))

    def take_up(self, bets: tuple[Bet, ...]) -> None:
        self.last_bets = self._entry(bets[0].kind)

    def change_stake(self) -> None:
        """The buy-in goes with the tier, so this steps to the next one."""
        kinds = list(TIERS)
        self.last_bets = self._entry(kinds[kinds.index(self.usual_bets()[0].kind) + 1 - len(kinds)])

    def riding(self) -> int:
        return self.usual_bets()[0].stake

    def move_keys(self, played: TournamentRound) -> Sequence[Key]:
        if played.game is None:
            return [Key("space enter", "Begin the match", partial(self.act, Next.MATCH))]
        peek = Key("b", "The match" if self.peeking else "Bracket", self._peek)
        return [*pig_keys(played.game, self.act), peek]

    def act(self, action: Any) -> None:
        self.peeking = False
        super().act(action)

    def back_key(self, label: str = "Back") -> Key:
        if self.played is None or self.played.finished:
            return super().back_key(label)
        question = "A Normal bot will play on in your place, and you keep what it wins. Leave?"
        return asking_first(self, label, question)

    def prompt(self) -> str:
        played = self.played
        if played is None:
            return "Choose a tier"
        stage = len(played.stages)
        if played.game is not None:
            return f"{stage_name(played, stage)} · {pig_prompt(played.game)}"
        rival = played.entrants[played.rival(stage)].name
        return f"{stage_name(played, stage)}: you meet {rival}, first to {played.tier.target}"

    def draw_picture(self, grid: Grid) -> None:
        played = self.played
        if played is not None and self.peeking:
            decided = sum(map(len, played.stages))
            draw_bracket(draw_felt(grid, CLOTH), played, len(played.entrants), decided)
            return
        super().draw_picture(grid)
        if played is None:
            for kind, card in zip(TIERS, tier_cards(grid), strict=True):
                card.on_click(partial(self._enter, kind))

    def _enter(self, kind: str) -> None:
        self.place(self._entry(kind))

    def _entry(self, kind: str) -> tuple[Bet, ...]:
        return (Bet(kind, TIERS[kind].buy_in, Seat(self.player.settings.name)),)

    def _peek(self) -> None:
        self.peeking = not self.peeking


class TournamentIdle(IdleTable):
    def play_round(self) -> tuple[Round[Any], list[Punt]]:
        name, kind = self.rng.choice(PUNTERS), self.rng.choice(list(TIERS))
        bet = Bet(kind, TIERS[kind].buy_in, Seat(name))
        played = self.game.start((bet,), self.rng)
        played.leave()
        return played, [Punt(name, bet, played.net)]


SCENE, TABLE, IDLE = TournamentScene, TournamentTable, TournamentIdle
