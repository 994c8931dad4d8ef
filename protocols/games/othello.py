from __future__ import annotations

import copy

Square = tuple[int, int]
DIRECTIONS = [(1, -1), (1, 0), (1, 1), (0, -1), (0, 1), (-1, -1), (-1, 0), (-1, 1)]


class Game:
    """Othello. Black (X) moves first. A player places a disc so that it closes one or more straight
    lines of the other's discs between itself and another of their own, and those lines turn over.
    A player who cannot do so must pass. When neither can, the one with more discs wins.

    A move is (row column), from 1 with row 1 at the bottom, or (pass).
    """

    def __init__(self, board: int = 8) -> None:
        if board not in range(4, 21, 2):
            raise ValueError("`board` must be an even number from 4 to 20")
        self.size = board
        self.player = 0
        lines = range(1, board + 1)
        self.cells = {(row, column): "" for row in lines for column in lines}
        low, high = board // 2, board // 2 + 1
        self.cells.update({(low, low): "X", (high, high): "X", (low, high): "O", (high, low): "O"})
        self.row_labels = [str(row) for row in reversed(lines)]
        self.column_labels = [str(column) for column in lines]

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[tuple[int | str, ...]]:
        if squares := self.placements(self.player):
            return list(squares)
        return [("pass",)] if self.placements(1 - self.player) else []

    def after(self, move: tuple[int | str, ...]) -> Game:
        game = copy.copy(self)
        game.player = 1 - self.player
        if move != ("pass",):
            square = int(move[0]), int(move[1])
            game.cells = self.cells.copy()
            for changed in [square, *self.turned_by(square, self.player)]:
                game.cells[changed] = "XO"[self.player]
        return game

    def scores(self) -> tuple[int, int]:
        discs = list(self.cells.values())
        return discs.count("X"), discs.count("O")

    def board(self) -> list[list[str]]:
        lines = range(1, self.size + 1)
        return [[self.cells[row, column] for column in lines] for row in reversed(lines)]

    def evaluate(self) -> float:
        """Corners never turn over, a disc beside an empty one gives it away, and choice is good."""
        value = len(self.placements(0)) - len(self.placements(1))
        worth = {"X": 1, "O": -1, "": 0}
        edges = [(1, 2), (self.size, self.size - 1)]
        for row, next_row in edges:
            for column, next_column in edges:
                corner = self.cells[row, column]
                value += 10 * worth[corner] if corner else -4 * worth[self.cells[next_row, next_column]]
        return value

    def explain(self, move: tuple[int | str, ...]) -> str:
        if move == ("pass",):
            return "a player who can place a disc may not pass"
        if move not in self.cells:
            return "it is not a square of the board"
        return "the square is taken" if self.cells[int(move[0]), int(move[1])] else "it turns no disc over"

    def placements(self, player: int) -> list[Square]:
        """The empty squares that end a line of the other's discs, seen from one of the player's."""
        cell, own, other = self.cells.get, "XO"[player], "OX"[player]
        found = set()
        for (row, column), disc in self.cells.items():
            if disc == own:
                for up, right in DIRECTIONS:
                    square = row + up, column + right
                    if cell(square) == other:
                        while cell(square) == other:
                            square = square[0] + up, square[1] + right
                        if cell(square) == "":
                            found.add(square)
        return sorted(found)

    def turned_by(self, placed: Square, player: int) -> list[Square]:
        turned = []
        for up, right in DIRECTIONS:
            line = []
            square = placed[0] + up, placed[1] + right
            while self.cells.get(square) == "OX"[player]:
                line.append(square)
                square = square[0] + up, square[1] + right
            if self.cells.get(square) == "XO"[player]:
                turned += line
        return turned
