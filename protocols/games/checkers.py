from __future__ import annotations

import copy

Square = tuple[int, int]
Move = tuple[int, ...]
PIECES = "xX", "oO"  # each player's man and king
DIAGONALS = [(1, -1), (1, 1), (-1, -1), (-1, 1)]
DIRECTIONS = {"x": DIAGONALS[:2], "o": DIAGONALS[2:], "X": DIAGONALS, "O": DIAGONALS}
MAX_MOVE_LENGTH = 32


class Game:
    """Checkers (English draughts). Black (x) starts at the bottom and moves first. A man steps one
    square diagonally forward, and a king (X or O) forward or back. A piece captures by jumping
    over an enemy into the empty square behind it, in the directions in which it steps.

    A player who can capture must, but may choose which capture, and the piece must jump on while it
    can. A man that reaches the far row becomes a king, which ends the move. A player with no move
    loses. The game is drawn after 80 moves in a row, 40 each, with no capture (`draw_after`).

    A move lists each square on which the piece stands, as row and column from 1 with row 1 at the
    bottom: (3 1 4 2) is a step, and (3 1 5 3 7 5) a double jump.
    """

    grid = "checkered"
    pieces = {"x": 0, "o": 1, "X": (0, "K"), "O": (1, "K")}

    def __init__(self, board: int = 8, draw_after: int = 80) -> None:
        if board not in (6, 8, 10):
            raise ValueError("`board` must be 6, 8 or 10")
        if draw_after not in range(1, 201):
            raise ValueError("`draw_after` must be from 1 to 200")
        self.size = board
        self.draw_after = draw_after
        self.player = 0
        self.moves_since_capture = 0
        lines = range(1, board + 1)
        self.cells = {  # the dark squares
            (row, column): "x" if row < board // 2 else "o" if row > board // 2 + 1 else ""
            for row in lines
            for column in lines
            if (row + column) % 2 == 0
        }
        self.row_labels = [str(row) for row in reversed(lines)]
        self.column_labels = [str(column) for column in lines]

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[Move]:
        if self.moves_since_capture >= self.draw_after:
            return []
        own = [(square, piece) for square, piece in self.cells.items() if piece and piece in PIECES[self.player]]
        jumps = [move for square, piece in own for move in self.jumps(piece, square, [])]
        return jumps or [
            (row, column, row + up, column + right)
            for (row, column), piece in own
            for up, right in DIRECTIONS[piece]
            if self.cells.get((row + up, column + right)) == ""
        ]

    def after(self, move: Move) -> Game:
        game = copy.copy(self)
        game.player = 1 - self.player
        game.moves_since_capture += 1
        cells = game.cells = self.cells.copy()
        piece, cells[move[0], move[1]] = cells[move[0], move[1]], ""
        for hop in range(0, len(move) - 2, 2):
            row, column, to_row, to_column = move[hop : hop + 4]
            if abs(to_row - row) == 2:
                cells[(row + to_row) // 2, (column + to_column) // 2] = ""
                game.moves_since_capture = 0
        far_row = self.size if self.player == 0 else 1
        cells[move[-2], move[-1]] = piece.upper() if move[-2] == far_row else piece
        return game

    def scores(self) -> tuple[int, int]:
        if self.moves_since_capture >= self.draw_after:
            return 0, 0
        return (0, 1) if self.player == 0 else (1, 0)

    def board(self) -> list[list[str]]:
        lines = range(1, self.size + 1)
        return [[self.cells.get((row, column), "") for column in lines] for row in reversed(lines)]

    def evaluate(self) -> float:
        """The share of the material, so that the side ahead likes to trade. Men gain by advancing."""
        worth = [0, 0]
        for (row, _), piece in self.cells.items():
            if piece:
                advance = row if piece == "x" else self.size + 1 - row
                worth[piece in PIECES[1]] += 160 if piece.isupper() else 100 + advance
        return (worth[0] - worth[1]) / sum(worth)

    def explain(self, move: tuple[int | str, ...]) -> str:
        legal = self.moves()
        if len(move) >= 4 and any(whole[: len(move)] == move for whole in legal):
            return "the piece must jump on"
        if abs(legal[0][0] - legal[0][2]) == 2:
            return "a player who can capture must"
        return "it is not a diagonal step by one of the player's pieces to an empty square"

    def jumps(self, piece: str, path: Move, taken: list[Square]) -> list[Move]:
        """Every way to finish a capture that has come along `path`."""
        row, column = path[-2:]
        found = []
        for up, right in DIRECTIONS[piece]:
            over = row + up, column + right
            enemy = self.cells.get(over)
            if enemy and enemy in PIECES[1 - self.player] and over not in taken and len(path) < MAX_MOVE_LENGTH:
                behind = row + 2 * up, column + 2 * right
                if self.cells.get(behind) == "" or behind == path[:2]:
                    found += self.jumps(piece, path + behind, [*taken, over])
        return found or ([path] if taken else [])
