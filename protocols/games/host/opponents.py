"""The built-in engines, for any game file. Each is an agent, and its seed fixes its choice among equal moves."""

from __future__ import annotations

from random import Random
from time import monotonic

from .search import MAX_PLIES, AlphaBeta, MonteCarlo, OutOfTime, narrow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Move = tuple[Any, ...]

# Of `master`'s time, in a game with no `evaluate`.
SHARE_FOR_PROOFS = 0.2


def opponent(name: str, seed: int) -> Callable[[Any, float], Move]:
    """`name` has its number written out, as in `alphabeta:2`."""
    chance, (kind, _, number) = Random(seed), name.partition(":")

    def agent(game: Any, seconds: float) -> Move:
        deadline = monotonic() + seconds
        moves: list[Move] = list(game.moves())
        chance.shuffle(moves)
        if kind == "random" or len(moves) == 1:
            return moves[0]
        if kind == "greedy":
            return alphabeta(game, moves, deadline, 1)
        if kind == "alphabeta":
            return alphabeta(game, moves, deadline, 2 * int(number))
        if kind == "mcts":
            return monte_carlo(game, moves, deadline, chance, int(number))
        return master(game, moves, deadline, chance)

    return agent


def alphabeta(game: Any, moves: list[Move], deadline: float, plies: int) -> Move:
    best = moves[0]
    try:
        for result in AlphaBeta(deadline).deepen(game, moves, plies):
            best = result.move
    except OutOfTime:
        pass
    return best


def monte_carlo(game: Any, moves: list[Move], deadline: float, chance: Random, playouts: float) -> Move:
    search, longest = MonteCarlo(game, moves, chance), 0.0
    # A playout is not interrupted, so there must be time for it.
    while len(moves) > 1 and search.root.visits < playouts and not search.is_solved():
        began = monotonic()
        if began + longest > deadline:
            break
        search.play_out()
        longest = max(longest, monotonic() - began)
    return search.best()


def master(game: Any, moves: list[Move], deadline: float, chance: Random) -> Move:
    """Alpha-beta if the game has `evaluate`. Otherwise Monte Carlo, among the moves that are not proven to lose."""
    if getattr(game, "evaluate", None):
        return alphabeta(game, moves, deadline, MAX_PLIES)
    now = monotonic()
    try:
        for fewer in narrow(game, moves, AlphaBeta(now + SHARE_FOR_PROOFS * (deadline - now))):
            moves = fewer
    except OutOfTime:
        pass
    return monte_carlo(game, moves, deadline, chance, float("inf"))
