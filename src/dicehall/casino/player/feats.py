"""What a finished round counts for among the achievements."""

from collections.abc import Iterator, Sequence
from typing import Any

from dicehall.casino.games.cards.blackjack import BlackjackRound
from dicehall.casino.games.cards.hi_lo import HiLoRound
from dicehall.casino.games.cards.rankings import FiveCard
from dicehall.casino.games.cards.video_poker import VideoPokerRound
from dicehall.casino.games.dice.luck_bet import LuckBetRound
from dicehall.casino.games.dice.pig import PigRound
from dicehall.casino.games.dice.players import Seat, Skill
from dicehall.casino.games.dice.tournament import TournamentRound
from dicehall.casino.games.dice.yahtzee import YahtzeeRound
from dicehall.casino.games.round import Result, Round
from dicehall.casino.player.achievements import Feat

_FULL_GAME_OF_PIG = 100


def feats_of_luck(played: Round[Any]) -> Iterator[Feat]:
    if played.staked:
        yield "multiple", played.returned // played.staked
    match played:
        case YahtzeeRound(cards=[card, *_]):
            yield "yahtzees", card.earns_extras + card.extra_yahtzees
        case LuckBetRound():
            yield "sweep", any(each.swept for each in played.settlements)
        case BlackjackRound():
            won = (len(hand.cards) for hand in played.hands if hand.returned > hand.stake)
            yield "blackjack-cards", max(won, default=0)
        case VideoPokerRound():
            yield "royal", played.line is FiveCard.ROYAL_FLUSH
        case HiLoRound() if played.returned:
            yield "hi-lo-calls", len(played.calls)


def feats_of_skill(played: Round[Any]) -> Iterator[Feat]:
    """Only for a round that the player saw out with no help."""
    won = played.result is Result.WIN
    match played:
        case PigRound(setup=setup):
            yield "pig-hard", won and _has_hard(setup.seats) and setup.target >= _FULL_GAME_OF_PIG
        case YahtzeeRound():
            yield "yahtzee-hard", won and _has_hard(played.seats)
            yield "yahtzee-score", played.score or 0
        case TournamentRound() if played.tier.skill is Skill.HARD:
            yield "masters", played.stages[-1][0].winner == played.place


def _has_hard(seats: Sequence[Seat]) -> bool:
    return any(seat.skill is Skill.HARD for seat in seats)
