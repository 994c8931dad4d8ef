"""The built-in five-in-a-row, as a Python agent sees it. The referee judges by its own rules, not by this file."""

from __future__ import annotations

import copy

Square = tuple[int, int]
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


class Game:
    """The players take turns to put a piece on an empty square, X first. Five in a row, a column or a
    diagonal win. So do six or more, unless `exact_five` is set. A full board is a draw.

    A move is (row column), from 1 at the bottom left.
    """

    def __init__(self, board: int = 8, exact_five: bool = False, **_others: object) -> None:
        self.size, self.exact_five = board, exact_five
        self.pieces_at: dict[Square, str] = {}
        self.player = 0
        self.winner: int | None = None

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[Square]:
        lines = range(1, self.size + 1) if self.winner is None else range(0)
        return [(row, column) for row in lines for column in lines if (row, column) not in self.pieces_at]

    def after(self, move: Square) -> Game:
        row, column = move
        if (row, column) in self.pieces_at or not (1 <= row <= self.size and 1 <= column <= self.size):
            raise ValueError(f"{move} is not an empty square")
        game = self.without_a_move()
        game.pieces_at = {**self.pieces_at, (row, column): "XO"[self.player]}
        for up, right in DIRECTIONS:
            length = 1 + game.run(row, column, up, right) + game.run(row, column, -up, -right)
            if length == 5 or (length > 5 and not self.exact_five):
                game.winner = self.player
        return game

    def without_a_move(self) -> Game:
        """The same board with the other player to move, as after an illegal move that is not called."""
        game = copy.copy(self)
        game.player = 1 - self.player
        return game

    def run(self, row: int, column: int, up: int, right: int) -> int:
        """How many pieces like the one on a square follow it in one direction."""
        piece, count = self.pieces_at[row, column], 0
        while self.pieces_at.get((row + up * (count + 1), column + right * (count + 1))) == piece:
            count += 1
        return count

    def scores(self) -> tuple[int, int]:
        return int(self.winner == 0), int(self.winner == 1)

    def board(self) -> list[list[str]]:
        lines = range(1, self.size + 1)
        return [[self.pieces_at.get((row, column), "") for column in lines] for row in reversed(lines)]

    def evaluate(self) -> float:
        """Each piece counts for more the longer its lines are."""
        return sum(
            (1 if piece == "X" else -1) * self.run(*square, up, right) ** 2
            for square, piece in self.pieces_at.items()
            for up, right in DIRECTIONS
        )
