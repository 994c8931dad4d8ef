"""A move for a hint in `play`, or for the opponent in `check`, which may be trying to lose."""

from __future__ import annotations

import random
import time
from typing import Any

from .errors import Move
from .opponents import master


class Reversed:
    """The same game, which the lower score wins."""

    def __init__(self, game: Any) -> None:
        self.game, self.moves, self.to_move = game, game.moves, game.to_move
        if getattr(game, "evaluate", None):
            self.evaluate = lambda: -game.evaluate()

    def after(self, move: Move) -> Reversed:
        return Reversed(self.game.after(move))

    def scores(self) -> tuple[float, float]:
        first, second = self.game.scores()
        return second, first


def choose(game: Any, player: int, seconds: float, seed: int) -> Move:
    """The move that is best for `player`, who need not be the one to move."""
    deadline, chance = time.monotonic() + seconds, random.Random(seed)
    game = game if player == game.to_move() else Reversed(game)
    moves: list[Move] = list(game.moves())
    chance.shuffle(moves)
    return master(game, moves, deadline, chance)
