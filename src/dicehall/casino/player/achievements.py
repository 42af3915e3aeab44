"""What there is to aim for. Each achievement is a goal for one measure, whose best is kept."""

from typing import NamedTuple

from dicehall.casino.games.registry import GAMES
from dicehall.casino.save import SaveFile

# A measure, and how far it has just got.
Feat = tuple[str, int]


class Achievement(NamedTuple):
    title: str
    task: str
    # Saves hold the name, so it never changes.
    measure: str
    goal: int = 1
    # What it unlocks: a key of the arena's `DICE`, or of its `FELTS`.
    dice: str = ""
    felt: str = ""

    @property
    def reward(self) -> str:
        return f"{self.dice} dice" if self.dice else f"{self.felt} felt" if self.felt else ""


_A = Achievement
ACHIEVEMENTS = (
    _A("Regular", "Finish a daily challenge", "daily", felt="blue"),
    _A("Sharp", "Score 95 for skill in a daily challenge", "daily-skill", 95, dice="amethyst"),
    _A("Flawless", "Finish a daily challenge with no mistake", "daily-skill", 100, dice="obsidian"),
    _A("Full week", "Finish the daily challenge 7 days running", "streak", 7, felt="violet"),
    _A("Fixture", "Finish the daily challenge 30 days running", "streak", 30),
    _A("Whole hog", "Beat Hard at Pig to 100 or more, with no coach", "pig-hard", dice="jade"),
    _A("Outrolled", "Beat Hard at Yahtzee, with no coach", "yahtzee-hard"),
    _A("Three hundred", "Score 300 at Yahtzee, with no coach", "yahtzee-score", 300),
    _A("Master", "Win the Masters in the Tournament, with no coach", "masters", dice="steel"),
    _A(
        "Faultless shoe",
        "50 best moves running at Blackjack, graded, with no coach",
        "best/blackjack",
        50,
        felt="slate",
    ),
    _A(
        "Card sense",
        "25 best holds running at Video Poker, graded, with no coach",
        "best/video-poker",
        25,
    ),
    _A("Tidy card", "20 best moves running at Yahtzee, graded, with no coach", "best/yahtzee", 20),
    _A("Hot shooter", "Hold the dice for 20 rolls at Craps", "craps-rolls", 20, dice="ember"),
    _A("On fire", "Make 4 points in one hand of Craps", "craps-points", 4),
    _A("Twice in a game", "Score two Yahtzees on one card", "yahtzees", 2),
    _A("Clean sweep", "Sweep the Luck Bet jackpot", "sweep"),
    _A("Five cards", "Win a hand of Blackjack with 5 cards", "blackjack-cards", 5),
    _A("Royal flush", "Finish a hand of Video Poker with one", "royal"),
    _A("Nerves of steel", "Cash out at Hi-Lo after 8 calls", "hi-lo-calls", 8),
    _A("Long shot", "Get 100 times your stake back from one round", "multiple", 100),
    _A("Grand tour", f"Play {len(GAMES)} different games", "games", len(GAMES), felt="wine"),
)
_MEASURES = {each.measure for each in ACHIEVEMENTS}


class Achievements:
    """A reset of the wallet leaves them as they are."""

    def __init__(self, save: SaveFile) -> None:
        self._save = save
        query = "SELECT measure, best FROM achievements WHERE typeof(best) = 'integer'"
        self._bests: dict[str, int] = dict(save.run(query))
        # Earned, and not yet announced.
        self.news: list[Achievement] = []

    def best(self, achievement: Achievement) -> int:
        return self._bests.get(achievement.measure, 0)

    def has(self, achievement: Achievement) -> bool:
        return self.best(achievement) >= achievement.goal

    def earned(self) -> list[Achievement]:
        return list(filter(self.has, ACHIEVEMENTS))

    def reach(self, *feats: Feat) -> None:
        for measure, count in feats:
            if measure in _MEASURES and count > self._bests.get(measure, 0):
                before = self.earned()
                row = (measure, int(count))
                self._save.run("INSERT OR REPLACE INTO achievements VALUES (?, ?)", row)
                self._bests[measure] = int(count)
                self.news += [each for each in self.earned() if each not in before]
