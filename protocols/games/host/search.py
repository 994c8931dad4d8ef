"""Game-tree search for any game file. It needs nothing but the `Game`, and imports no other part of the host.

A ply is one move. A player may move twice in a row, so whose turn it is is always asked, never
counted. Scores are player 0's unless they are said to be the mover's.
"""

from __future__ import annotations

import math
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from random import Random
    from typing import Any

    Move = tuple[Any, ...]

# A won game scores this, and one more for each ply to spare. Evaluations are held to a tenth of it.
WIN = 1e15
MAX_EVALUATION = WIN / 10
# Well within Python's limit on recursion.
MAX_PLIES = 200
MAX_PLAYOUT_LENGTH = 1000
MAX_TREE_NODES = 200_000
EXPLORATION = 1.0


class OutOfTime(Exception):
    """A search was cut short, and its result means nothing."""


class Result:
    """A search's best move, and its score for the mover. A score of `WIN` or more, either way, is proven."""

    def __init__(self, move: Move, score: float, plies: int, is_exact: bool) -> None:
        self.move, self.score, self.plies = move, score, plies
        # The score is that of best play to the end of the game.
        self.is_exact = is_exact


def sign(game: Any) -> int:
    return 1 if game.to_move() == 0 else -1


def outcome(game: Any) -> int:
    """1 if player 0 has won, -1 if player 1 has, and 0 for a draw."""
    first, second = game.scores()
    return 1 if first > second else -1 if first < second else 0


class AlphaBeta:
    """Minimax with alpha-beta pruning. Without `evaluate`, it goes by wins and losses alone."""

    def __init__(self, deadline: float = math.inf, max_nodes: float = math.inf, evaluates: bool = True) -> None:
        self.deadline, self.max_nodes, self.evaluates = deadline, max_nodes, evaluates
        self.nodes = 0
        # Some line has been left before the game's end.
        self.has_guessed = False
        # How often each player's moves have refuted a line.
        self.history: dict[int, dict[Move, int]] = {1: {}, -1: {}}

    def deepen(self, game: Any, moves: list[Move], max_plies: int = MAX_PLIES) -> Iterator[Result]:
        """Searches one ply deeper each round, and yields each round's result. Of equal moves the first is kept."""
        moves, mover = list(moves), sign(game)
        for plies in range(1, min(max_plies, MAX_PLIES) + 1):
            self.has_guessed, best, alpha = False, 0, -math.inf
            for index, move in enumerate(moves):
                score = self.score_for(mover, game.after(move), plies - 1, alpha, math.inf)
                if score > alpha:
                    best, alpha = index, score
            moves.insert(0, moves.pop(best))
            is_exact = abs(alpha) >= WIN or not self.has_guessed
            yield Result(moves[0], alpha, plies, is_exact)
            if is_exact:
                return

    def score_for(self, player: int, game: Any, plies: int, alpha: float, beta: float) -> float:
        """The minimax score for `player`, 1 or -1, if it lies between the bounds. Otherwise it is beyond one."""
        self.nodes += 1
        if self.nodes > self.max_nodes or monotonic() > self.deadline:
            raise OutOfTime
        moves = game.moves()
        if not moves:
            return player * outcome(game) * (WIN + plies)
        if plies == 0:
            self.has_guessed = True
            return player * self.evaluation(game)
        mover = sign(game)
        if mover == player:
            return self.best_score(mover, game, moves, plies, alpha, beta)
        return -self.best_score(mover, game, moves, plies, -beta, -alpha)

    def best_score(self, mover: int, game: Any, moves: list[Move], plies: int, alpha: float, beta: float) -> float:
        # The sooner a good move is tried, the more is pruned.
        history, best = self.history[mover], -math.inf
        for move in sorted(moves, key=lambda move: -history.get(move, 0)):
            best = max(best, self.score_for(mover, game.after(move), plies - 1, max(alpha, best), beta))
            if best >= beta:
                history[move] = history.get(move, 0) + plies * plies
                break
        return best

    def evaluation(self, game: Any) -> float:
        evaluate = getattr(game, "evaluate", None) if self.evaluates else None
        return max(-MAX_EVALUATION, min(float(evaluate()), MAX_EVALUATION)) if evaluate else 0.0


def narrow(game: Any, moves: list[Move], search: AlphaBeta) -> Iterator[list[Move]]:
    """Yields ever fewer moves, leaving out those that are proven to lose, or all but one that wins."""
    mover = sign(game)
    for plies in range(MAX_PLIES):
        search.has_guessed, kept = False, []
        for move in moves:
            score = search.score_for(mover, game.after(move), plies, -1, 1)
            if score >= WIN:
                yield [move]
                return
            if score > -WIN:
                kept.append(move)
        # If all lose, these hold out longest.
        moves = kept or moves
        yield moves
        if len(kept) <= 1 or not search.has_guessed:
            return


class Node:
    __slots__ = ("move", "mover", "visits", "wins", "children", "untried", "proven")

    def __init__(self, move: Move, mover: int) -> None:
        self.move, self.mover = move, mover
        self.visits = 0
        # For the player who made `move`. A draw is half a win.
        self.wins = 0.0
        self.children: list[Node] = []
        self.untried: list[Move] | None = None
        # The `outcome` with best play, once it is known.
        self.proven: int | None = None

    def merit(self) -> tuple[int, int, float]:
        return (self.proven or 0) * self.mover, self.visits, self.wins


class MonteCarlo:
    """Monte Carlo tree search (UCT) with random playouts, which also proves wins and losses."""

    def __init__(self, game: Any, moves: list[Move], chance: Random) -> None:
        self.game, self.chance = game, chance
        self.root = Node((), 0)
        self.root.untried = moves[::-1]
        self.size = 1

    def best(self) -> Move:
        untried = self.root.untried
        best = max(self.root.children, key=Node.merit, default=None)
        if untried and (best is None or best.merit()[0] < 0):
            return untried[-1]
        assert best
        return best.move

    def is_solved(self) -> bool:
        return self.root.proven is not None

    def play_out(self) -> None:
        game, path = self.game, [self.root]
        while path[-1].proven is None and (child := self.descend(path[-1], game)):
            game = game.after(child.move)
            path.append(child)
            if not child.visits:
                child.proven = None if game.moves() else outcome(game)
                break
        leaf = path[-1]
        result = self.random_result(game) if leaf.proven is None else leaf.proven
        for node in reversed(path):
            node.visits += 1
            node.wins += (1 + result * node.mover) / 2
            if leaf.proven is not None and node.children:
                prove(node)

    def descend(self, node: Node, game: Any) -> Node | None:
        """A new child if there is one to make, or else the most promising."""
        if node.untried is None:
            node.untried = list(game.moves())
            self.chance.shuffle(node.untried)
        if node.untried:
            if self.size >= MAX_TREE_NODES:
                return None
            self.size += 1
            node.children.append(Node(node.untried.pop(), sign(game)))
            return node.children[-1]
        spread = EXPLORATION * math.sqrt(math.log(node.visits))
        open_children = [child for child in node.children if child.proven != -child.mover]
        return max(open_children, key=lambda child: child.wins / child.visits + spread / math.sqrt(child.visits))

    def random_result(self, game: Any) -> int:
        for _ in range(MAX_PLAYOUT_LENGTH):
            moves = game.moves()
            if not moves:
                return outcome(game)
            game = game.after(moves[int(self.chance.random() * len(moves))])
        return 0


def prove(node: Node) -> None:
    """One winning move decides a position. Otherwise every move must be known."""
    mover = node.children[0].mover
    known = [child.proven * mover for child in node.children if child.proven is not None]
    if 1 in known or (not node.untried and len(known) == len(node.children)):
        node.proven = max(known) * mover
