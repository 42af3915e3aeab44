"""The card tables."""

from dicehall.games.cards.baccarat import Baccarat
from dicehall.games.cards.blackjack import Blackjack
from dicehall.games.cards.hi_lo import HiLo
from dicehall.games.cards.three_card_poker import ThreeCardPoker
from dicehall.games.cards.video_poker import VideoPoker
from dicehall.games.cards.war import War
from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = (
    Blackjack(),
    Baccarat(),
    VideoPoker(),
    ThreeCardPoker(),
    War(),
    HiLo(),
)
