"""The built-in Konane, as a Python agent sees it. The referee judges by its own rules, not by this file."""

from __future__ import annotations

import copy

Move = tuple[int, ...]
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Game:
    """The board starts full. X removes a piece from the centre or a corner, and O one next to the gap.
    From then on a piece jumps over enemy pieces in one direction, and takes them. Whoever cannot move loses.

    A removal is (row column), from 1 at the bottom left, and a jump is (row column row column).
    """

    def __init__(self, board: int = 8, first_removal: str = "classroom", **_others: object) -> None:
        self.size, lines, half = board, range(1, board + 1), board // 2
        self.cells: dict[Move, str] = {(row, column): "OX"[(row + column) % 2] for row in lines for column in lines}
        self.player = 0
        corners = [(1, board), (board, 1)] if first_removal == "traditional" else [(1, 1), (board, board)]
        # There are none after the second move.
        self.removals: list[Move] = [(half, half + 1), (half + 1, half), *corners]

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[Move]:
        return list(self.removals) or self.jumps(self.player)

    def jumps(self, player: int) -> list[Move]:
        """Each place where a piece could stop is a move."""
        own, enemy, cell = "XO"[player], "OX"[player], self.cells.get
        jumps: list[Move] = []
        for (row, column), piece in self.cells.items():
            for up, right in DIRECTIONS if piece == own else ():
                r, c = row, column
                while cell((r + up, c + right)) == enemy and cell((r + 2 * up, c + 2 * right)) == "":
                    r, c = r + 2 * up, c + 2 * right
                    jumps.append((row, column, r, c))
        return jumps

    def after(self, move: Move) -> Game:
        game = copy.copy(self)
        game.player, game.cells, game.removals = 1 - self.player, dict(self.cells), []
        rows, columns = move[::2], move[1::2]
        for row in range(min(rows), max(rows) + 1):
            for column in range(min(columns), max(columns) + 1):
                game.cells[row, column] = ""
        if not self.removals:
            game.cells[move[2], move[3]] = "XO"[self.player]
        elif self.player == 0:
            around = [(move[0] + up, move[1] + right) for up, right in DIRECTIONS]
            game.removals = [square for square in around if square in self.cells]
        return game

    def scores(self) -> tuple[int, int]:
        return int(self.player == 1), int(self.player == 0)

    def board(self) -> list[list[str]]:
        lines = range(1, self.size + 1)
        return [[self.cells[row, column] for column in lines] for row in reversed(lines)]

    def evaluate(self) -> float:
        """How many more jumps X has than O."""
        return len(self.jumps(0)) - len(self.jumps(1))
