"""The searches behind `analyse`. What they call proven follows from the rules alone, and never from `evaluate`."""

from __future__ import annotations

import math
from contextlib import suppress
from time import monotonic
from typing import Any

from .errors import Move
from .search import MAX_PLIES, WIN, AlphaBeta, OutOfTime, outcome, sign

# A longer win is not counted.
MAX_COUNTED_MOVES = 12


def best(game: Any, moves: list[Move], search: AlphaBeta) -> tuple[Move | None, int | None, float | None]:
    """The best of `moves`, the `outcome` if it is proven, and otherwise any estimate for player 0."""
    mover, result = sign(game), None
    with suppress(OutOfTime):
        for deeper in search.deepen(game, moves):
            result = deeper
    if result is None:
        return None, None, None
    if result.is_exact:
        return result.move, mover * ((result.score >= WIN) - (result.score <= -WIN)), None
    return result.move, None, mover * result.score if getattr(game, "evaluate", None) else None


class QuickestWin:
    """Finds the win that takes the fewest of the winner's moves, who is to move in `game`."""

    def __init__(self, game: Any, deadline: float, max_nodes: int) -> None:
        self.game, self.winner = game, sign(game)
        self.deadline, self.max_nodes, self.nodes = deadline, max_nodes, 0

    def find(self) -> tuple[int | None, list[Move]]:
        """The number of moves, and a line against the longest defence, as far as the search got."""
        within, line, game = None, [], self.game
        with suppress(OutOfTime):
            within = left = self.moves_needed(game, MAX_COUNTED_MOVES)
            while left is not None and (moves := game.moves()):
                if sign(game) == self.winner:
                    left -= 1
                    move = next(move for move in moves if self.wins_within(game.after(move), left))
                else:
                    needed = {move: self.moves_needed(game.after(move), left) or 0 for move in moves}
                    move = max(needed, key=needed.__getitem__)
                    left = needed[move]
                line.append(move)
                game = game.after(move)
        return within, line

    def moves_needed(self, game: Any, at_most: int) -> int | None:
        return next((count for count in range(at_most + 1) if self.wins_within(game, count)), None)

    def wins_within(self, game: Any, count: int, plies: int = 0) -> bool:
        self.nodes += 1
        if self.nodes > self.max_nodes or plies > MAX_PLIES or monotonic() > self.deadline:
            raise OutOfTime
        moves = game.moves()
        if not moves:
            return outcome(game) == self.winner
        if sign(game) == self.winner:
            return count > 0 and any(self.wins_within(game.after(move), count - 1, plies + 1) for move in moves)
        return all(self.wins_within(game.after(move), count, plies + 1) for move in moves)


def evaluation(game: Any) -> float:
    value = AlphaBeta().evaluation(game) if game.moves() else 0.0
    return value if math.isfinite(value) else 0.0
