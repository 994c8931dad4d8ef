"""The rules of Konane. Row 1 is at the bottom and column 1 on the left."""

import copy
from collections.abc import Iterator

NAME = "konane"
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]

Move = tuple[int, ...]  # (row, column) removes a piece; (r1, c1, r2, c2) jumps.


class Game:
    """A board, and whose turn it is."""

    def __init__(self, size: int, rules: str) -> None:
        """Start with a full board."""
        lines = range(1, size + 1)
        self.board: dict[Move, str] = {
            (r, c): "X" if (r + c) % 2 else "O" for r in lines for c in lines
        }
        self.turn = "X"
        # The pieces that may be removed now. There are none after the second move.
        half = size // 2
        self.removals: list[Move] = [(half, half + 1), (half + 1, half)]
        if "first_removal=traditional" in rules:
            self.removals += [(1, size), (size, 1)]
        else:
            self.removals += [(1, 1), (size, size)]

    def copy(self) -> "Game":
        """Make a game to try moves on."""
        twin = copy.copy(self)
        twin.board = dict(self.board)
        return twin

    def enemy(self) -> str:
        """Name the player who is not to move."""
        return "O" if self.turn == "X" else "X"

    def legal_moves(self) -> list[Move]:
        """List the removals, or else the jumps."""
        ours = [square for square, piece in self.board.items() if piece == self.turn]
        return list(self.removals or (j for at in ours for j in self.jumps(*at)))

    def jumps(self, row: int, column: int) -> Iterator[Move]:
        """List one piece's jumps. Each place where it could stop is a move."""
        for up, right in DIRECTIONS:
            r, c = row, column
            while (
                self.board.get((r + up, c + right)) == self.enemy()
                and self.board.get((r + 2 * up, c + 2 * right)) == "."
            ):
                r, c = r + 2 * up, c + 2 * right
                yield (row, column, r, c)

    def play(self, move: Move) -> None:
        """Play a legal move."""
        if self.removals:
            self.board[move] = "."
            around = [(move[0] + up, move[1] + right) for up, right in DIRECTIONS]
            self.removals = [s for s in around if s in self.board and self.turn == "X"]
        else:
            r1, c1, r2, c2 = move
            for r in range(min(r1, r2), max(r1, r2) + 1):
                for c in range(min(c1, c2), max(c1, c2) + 1):
                    self.board[r, c] = "."
            self.board[r2, c2] = self.turn
        self.turn = self.enemy()

    def is_won(self) -> bool:
        """Say whether the last move won."""
        return not self.legal_moves()
