from __future__ import annotations

import copy

Square = tuple[int, int]


class Game:
    """Connect Four. The players take turns to drop a disc into a column, where it falls to the
    lowest empty square. Red (X) moves first. Four of one's discs in a row, a column or a diagonal
    win (`connect` sets how many), and a full board without them is a draw.

    A move is (column), from 1 on the left.
    """

    colours = ("#d03b32", "#f2c230")

    def __init__(self, rows: int = 6, columns: int = 7, connect: int = 4) -> None:
        if rows not in range(2, 21) or columns not in range(2, 21):
            raise ValueError("`rows` and `columns` must be from 2 to 20")
        if connect not in range(2, max(rows, columns) + 1):
            raise ValueError("`connect` must be at least 2, and fit on the board")
        self.rows = rows
        self.player = 0
        self.winner: int | None = None
        self.heights = [0] * columns
        self.discs: list[set[Square]] = [set(), set()]  # each player's (row, column)
        self.lines = [  # every way to win
            {(row + up * step, column + right * step) for step in range(connect)}
            for row in range(1, rows + 1)
            for column in range(1, columns + 1)
            for up, right in [(0, 1), (1, 0), (1, 1), (-1, 1)]
            if 1 <= row + up * (connect - 1) <= rows and column + right * (connect - 1) <= columns
        ]
        self.column_labels = [str(column) for column in range(1, columns + 1)]

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[tuple[int]]:
        if self.winner is not None:
            return []
        return [(column,) for column, height in enumerate(self.heights, 1) if height < self.rows]

    def after(self, move: tuple[int]) -> Game:
        (column,) = move
        game = copy.copy(self)
        game.player = 1 - self.player
        game.heights = self.heights.copy()
        game.heights[column - 1] += 1
        game.discs = self.discs.copy()
        own = game.discs[self.player] = self.discs[self.player] | {(game.heights[column - 1], column)}
        if any(map(own.issuperset, self.lines)):
            game.winner = self.player
        return game

    def scores(self) -> tuple[int, int]:
        return int(self.winner == 0), int(self.winner == 1)

    def board(self) -> list[list[str]]:
        cells = {square: "XO"[player] for player in (0, 1) for square in self.discs[player]}
        columns = range(1, len(self.heights) + 1)
        return [[cells.get((row, column), "") for column in columns] for row in range(self.rows, 0, -1)]

    def evaluate(self) -> float:
        """A line counts for the only player who has discs in it, and the more the fuller it is."""
        red, yellow = self.discs
        value = 0
        for line in self.lines:
            if line.isdisjoint(yellow):
                value += len(line & red) ** 3
            elif line.isdisjoint(red):
                value -= len(line & yellow) ** 3
        return value

    def explain(self, move: tuple[int | str, ...]) -> str:
        if len(move) == 1 and move[0] in range(1, len(self.heights) + 1):
            return "the column is full"
        return f"a move is one column, from 1 to {len(self.heights)}"
