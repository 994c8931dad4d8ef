"""A starter engine. It plays at random: put your search in agent.

Print anything that you like: it goes to your log. `referee check` tests this folder.
"""

import os
import random
from typing import Any

random.seed(os.environ.get("REFEREE_SEED"))


def agent(game: Any, seconds: float) -> Any:
    """YOUR SEARCH GOES HERE. Return one of game.moves() within `seconds`.

    game.to_move()    0 or 1: you, now. A player may move twice in a row.
    game.moves()      The legal moves. There are none once the game is over.
    game.after(move)  A new position. This one stays as it is.
    game.scores()     At the end, both players' scores. The higher wins.

    Or `yield` better and better moves, and leave the clock to the referee: it plays
    the last one that comes in time.
    """
    return random.choice(game.moves())
