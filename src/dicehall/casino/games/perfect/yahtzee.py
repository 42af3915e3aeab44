"""The coach at Yahtzee. It plays for the highest average score, whatever the others have."""

from collections import Counter

from dicehall.casino.games.dice.yahtzee import Keep, YahtzeeRound
from dicehall.casino.games.perfect.advice import Advice, Choice, Unit
from dicehall.casino.games.perfect.solved.yahtzee import adviser, perfect


def prepare(game: object) -> None:
    perfect(0)


def advise(played: YahtzeeRound) -> Advice:
    turn, faces, left = adviser(played.card), played.faces, played.rolls_left
    if not faces:
        return Advice("A new turn", Unit.POINTS, (Choice(Keep(), "Roll", turn.before_rolling),))
    worths, scores = turn.ranked(faces, left), played.card.entries(faces)
    choices = [Choice(box, f"{box.label} for {scores[box]}", worths[box]) for box in scores]
    for action in played.actions():
        if isinstance(action, Keep):
            kept = tuple(sorted(faces[at] for at in action.places))
            choices.append(Choice(action, _keeping(kept), worths[kept], action.places))
    rolls = ("no rolls", "one roll", "two rolls")[left]
    return Advice.ranking(f"{' '.join(map(str, faces))}, {rolls} left", Unit.POINTS, choices)


def _keeping(faces: tuple[int, ...]) -> str:
    """In words, since a bare "Hold 5" would read as the key for the fifth die."""
    if not faces:
        return "Roll all five"
    counts = ("a {}", "two {}s", "three {}s", "four {}s")
    *others, last = (counts[count - 1].format(face) for face, count in Counter(faces).items())
    return f"Keep {', '.join(others)} and {last}" if others else f"Keep {last}"
