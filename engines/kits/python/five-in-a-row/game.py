"""The rules of five-in-a-row. Row 1 is at the bottom and column 1 on the left."""

import copy

NAME = "five-in-a-row"
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]

Move = tuple[int, ...]  # (row, column)


class Game:
    """A board, and whose turn it is."""

    def __init__(self, size: int, rules: str) -> None:
        """Start with an empty board."""
        lines = range(1, size + 1)
        self.board: dict[Move, str] = {(r, c): "." for r in lines for c in lines}
        self.turn = "X"
        self.exact_five = "exact_five=true" in rules
        self.has_five = False

    def copy(self) -> "Game":
        """Make a game to try moves on."""
        twin = copy.copy(self)
        twin.board = dict(self.board)
        return twin

    def legal_moves(self) -> list[Move]:
        """List the empty squares."""
        return [square for square, piece in self.board.items() if piece == "."]

    def play(self, move: Move) -> None:
        """Play a legal move."""
        self.board[move] = self.turn
        for up, right in DIRECTIONS:
            length = 1 + self.run(move, up, right) + self.run(move, -up, -right)
            self.has_five |= length == 5 or (length > 5 and not self.exact_five)
        self.turn = "O" if self.turn == "X" else "X"

    def is_won(self) -> bool:
        """Say whether the last move won."""
        return self.has_five

    def run(self, square: Move, up: int, right: int) -> int:
        """Count the mover's pieces in a line beyond a square."""
        beyond = (square[0] + up, square[1] + right)
        if self.board.get(beyond) != self.turn:
            return 0
        return 1 + self.run(beyond, up, right)
