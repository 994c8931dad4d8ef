from __future__ import annotations

import copy

Square = tuple[int, int]
DIRECTIONS = [(0, -1), (0, 1), (1, 0), (1, 1), (-1, -1), (-1, 0)]


class Game:
    """Hex. The players take turns to put a stone on an empty cell. Red (X) moves first, and wins by
    joining the top and bottom edges with a chain of stones. Blue (O) joins the left and right.
    There are no draws.

    With `swap = true`, Blue may answer the first move with (swap). That replaces Red's stone by a
    blue one, mirrored in the long diagonal.

    A move is (row column), from 1 with row 1 at the bottom. Each row lies half a cell to the right
    of the one above, so (r c) touches (r c-1), (r c+1), (r+1 c), (r+1 c+1), (r-1 c-1) and (r-1 c).
    """

    grid = "hex"
    colours = ("#d03b32", "#2f6fd0")

    def __init__(self, board: int = 11, swap: bool = False) -> None:
        if board not in range(2, 20):
            raise ValueError("`board` must be from 2 to 19")
        if swap not in (True, False):
            raise ValueError("`swap` must be true or false")
        self.size = board
        self.swap = swap
        self.turn = 0
        self.winner: int | None = None
        lines = range(1, board + 1)
        self.cells = {(row, column): "" for row in lines for column in lines}
        self.row_labels = [str(row) for row in reversed(lines)]
        self.column_labels = [str(column) for column in lines]

    def to_move(self) -> int:
        return self.turn % 2

    def moves(self) -> list[tuple[int | str, ...]]:
        if self.winner is not None:
            return []
        moves: list[tuple[int | str, ...]] = [square for square, stone in self.cells.items() if not stone]
        return [*moves, ("swap",)] if self.swap and self.turn == 1 else moves

    def after(self, move: tuple[int | str, ...]) -> Game:
        game = copy.copy(self)
        game.turn += 1
        game.cells = self.cells.copy()
        if move == ("swap",):
            row, column = next(square for square, stone in self.cells.items() if stone)
            game.cells[row, column] = ""
            move = self.size + 1 - column, self.size + 1 - row
        square, player = (int(move[0]), int(move[1])), self.to_move()
        game.cells[square] = "XO"[player]
        # Red's chain must cross every row, and Blue's every column.
        if len({stone[player] for stone in game.chain(square)}) == self.size:
            game.winner = player
        return game

    def scores(self) -> tuple[int, int]:
        return int(self.winner == 0), int(self.winner == 1)

    def board(self) -> list[list[str]]:
        lines = range(1, self.size + 1)
        return [[self.cells[row, column] for column in lines] for row in reversed(lines)]

    def evaluate(self) -> float:
        return self.stones_needed(1) - self.stones_needed(0)

    def explain(self, move: tuple[int | str, ...]) -> str:
        if move == ("swap",):
            return "only the second move may be a swap" if self.swap else "this game has no swap"
        return "the cell is taken" if move in self.cells else "it is not a cell of the board"

    def chain(self, start: Square) -> list[Square]:
        """The stones that are joined to this one."""
        chain, seen, own = [start], {start}, self.cells[start]
        for row, column in chain:
            for up, right in DIRECTIONS:
                square = row + up, column + right
                if self.cells.get(square) == own and square not in seen:
                    seen.add(square)
                    chain.append(square)
        return chain

    def stones_needed(self, player: int) -> int:
        """The fewest more stones that would join a player's edges, by a breadth-first search."""
        own = "XO"[player]
        unseen = {square: stone for square, stone in self.cells.items() if stone in ("", own)}
        reached = [square for square in unseen if square[player] == 1]
        needed = 0
        while reached:
            # The player's own stones cost nothing, so they join this round and empty cells the next.
            following = []
            for square in reached:
                if square in unseen:
                    if unseen[square] == own:
                        del unseen[square]
                        if square[player] == self.size:
                            return needed
                        reached += [(square[0] + up, square[1] + right) for up, right in DIRECTIONS]
                    else:
                        following.append(square)
            unseen.update(dict.fromkeys(following, own))
            reached, needed = following, needed + 1
        return len(self.cells)
