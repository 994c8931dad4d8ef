"""A game for `referee`. Change the rules below, and try them with `referee check --game FILE`."""

from __future__ import annotations

import copy


class Game:
    """Two players, X and O, take turns to mark an empty cell. Whoever first fills a row, a column or a
    diagonal wins. A full board is a draw.

    A move is (row column), counted from 1 at the top left.
    """

    # The report and the handout show the text above, so write it for your students.

    # Optional hints for drawing: which texts are whose discs, and the kind of board.
    pieces = {"X": 0, "O": 1}
    grid = "squares"  # or "checkered", "hex", "lines" or "pits"

    def __init__(self, board: int = 3) -> None:
        """The starting position. The keys under the roster's [rules] arrive as keywords."""
        self.cells = [[""] * board for _ in range(board)]
        self.player = 0
        self.row_labels = self.column_labels = range(1, board + 1)

    def to_move(self) -> int:
        """0 or 1, and 0 at the start. The same player may move again."""
        return self.player

    def moves(self) -> list[tuple[int, int]]:
        """Every legal move, and none once the game is over.

        A move is a tuple of integers or short lower-case words, such as (3, 4), (5,) or ("pass",).
        """
        if self.has_line("X") or self.has_line("O"):
            return []
        return [(r, c) for r, row in enumerate(self.cells, 1) for c, cell in enumerate(row, 1) if not cell]

    def after(self, move: tuple[int, int]) -> Game:
        """A new position, after a legal move. This one must stay as it is."""
        row, column = move
        new = copy.copy(self)
        new.cells = [list(cells) for cells in self.cells]
        new.cells[row - 1][column - 1] = "XO"[self.player]
        new.player = 1 - self.player
        return new

    def scores(self) -> tuple[float, float]:
        """Asked for at the end. The higher score wins, and equal scores are a draw."""
        return int(self.has_line("X")), int(self.has_line("O"))

    def board(self) -> list[list[str]]:
        """Optional: the rows to draw, the top one first. "" is an empty cell."""
        return self.cells

    def evaluate(self) -> float:
        """Optional: how good the position is for player 0. `greedy` and `alphabeta` use it."""
        return sum(("O" not in line) - ("X" not in line) for line in self.lines())

    def lines(self) -> list[list[str]]:
        columns = [[row[index] for row in self.cells] for index in range(len(self.cells))]
        diagonal = [row[index] for index, row in enumerate(self.cells)]
        other_diagonal = [row[-1 - index] for index, row in enumerate(self.cells)]
        return [*self.cells, *columns, diagonal, other_diagonal]

    def has_line(self, piece: str) -> bool:
        return any(line.count(piece) == len(line) for line in self.lines())
