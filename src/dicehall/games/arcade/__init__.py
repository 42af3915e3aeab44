"""The arcade."""

from dicehall.games.arcade.bingo import Bingo
from dicehall.games.arcade.crash import Crash
from dicehall.games.arcade.horses import Horses
from dicehall.games.arcade.keno import Keno
from dicehall.games.arcade.mines import Mines
from dicehall.games.arcade.plinko import Plinko
from dicehall.games.arcade.scratch import Scratch
from dicehall.games.arcade.slots import Slots
from dicehall.games.game import Attraction

TABLES: tuple[Attraction, ...] = (
    Slots(),
    Keno(),
    Bingo(),
    Plinko(),
    Mines(),
    Crash(),
    Scratch(),
    Horses(),
)
