"""A position of the instructor's game, with every value that it gives checked."""

from __future__ import annotations

import math
import numbers
import re
from typing import Any

from .errors import Mistake, Move, place_of, shown

MAX_PARTS = 32
MAX_NUMBER = 999_999_999
MAX_MOVES = 10_000
MAX_LEGAL_MOVES = 100_000
MAX_BOARD_SIDE = 50
MAX_CELL_LENGTH = 12
WORD = re.compile(r"(?!(nil|opening)$)[a-z][a-z0-9-]{0,15}")

# Each move that has passed its check, as JSON. Most come again in the next position.
_encoded: dict[Move, str] = {}


class Position:
    """`Position.latest` is the one whose code ran last, so an error can name the moves that led there."""

    latest: Position | None = None

    def __init__(self, game: Any, parent: Position | None = None, move: Move = ()) -> None:
        self.game = game
        self.history: tuple[Any, ...] = (parent.history, move) if parent else ()
        self.length: int = parent.length + 1 if parent else 0
        self.observe()
        if parent and shape(parent.board) != shape(self.board):
            raise self.mistake("board", "must keep its size; use None for a place that has no cell")
        if self.moves and self.length >= MAX_MOVES:
            raise self.mistake(
                "moves", f"is not empty after {MAX_MOVES} moves, so the game never ends; add a rule that ends it"
            )

    def observe(self) -> None:
        self.moves, self.moves_json = self._moves()
        self.to_move = self._to_move() if self.moves else 0
        self.scores = None if self.moves else self.checked_scores()
        self.board = self._board()

    def after(self, index: int) -> Position:
        move = self.moves[index]
        game = self.call("after", move)
        if not callable(getattr(game, "moves", None)):
            raise self.mistake("after", f"must return the new Game, but gave {shown(game)} for {shown(move)}")
        return Position(game, self, move)

    def played(self) -> list[Move]:
        moves, history = [], self.history
        while history:
            history, move = history
            moves.append(move)
        return moves[::-1]

    def mistake(self, method: str, words: str) -> Mistake:
        Position.latest = self
        return Mistake(f"{place_of(self.game, method)}: {method}() {words}")

    def has(self, method: str) -> bool:
        return getattr(self.game, method, None) is not None

    def call(self, method: str, *arguments: Any) -> Any:
        Position.latest = self
        function = getattr(self.game, method, None)
        if not callable(function):
            found = "is missing" if function is None else f"is {shown(function)}"
            raise self.mistake(method, f"must be a method of {type(self.game).__name__}, but {found}")
        return function(*arguments)

    def _moves(self) -> tuple[list[Move], str]:
        moves = self.call("moves")
        if not isinstance(moves, (list, tuple)):
            raise self.mistake("moves", f"must return a list, but gave {shown(moves)}")
        if len(moves) > MAX_LEGAL_MOVES:
            raise self.mistake("moves", f"gave over {MAX_LEGAL_MOVES} moves; split such a turn into several")
        try:
            encoded = [_encoded[move] for move in moves]
        except (KeyError, TypeError):
            if len(_encoded) > MAX_LEGAL_MOVES:
                _encoded.clear()
            encoded = [self._encode(move) for move in moves]
        return list(moves), f"[{','.join(encoded)}]"

    def _encode(self, move: Any) -> str:
        parts = [encode_part(part) for part in move] if isinstance(move, tuple) else []
        if not 1 <= len(parts) <= MAX_PARTS or "" in parts:
            raise self.mistake(
                "moves",
                f"gave {shown(move)}, but a move is a tuple of 1 to {MAX_PARTS} integers or short lower-case words, "
                'such as (3, 4), (5,) or ("pass",)',
            )
        _encoded[move] = f"[{','.join(parts)}]"
        return _encoded[move]

    def _to_move(self) -> int:
        player = self.call("to_move")
        if not isinstance(player, numbers.Integral) or int(player) not in (0, 1):
            raise self.mistake("to_move", f"must return 0 or 1, but gave {shown(player)}")
        return int(player)

    def checked_scores(self) -> tuple[float, float]:
        scores = self.call("scores")
        if not isinstance(scores, (list, tuple)) or len(scores) != 2 or not all(map(is_finite, scores)):
            raise self.mistake("scores", f"must return two finite numbers, such as (1, 0), but gave {shown(scores)}")
        return float(scores[0]), float(scores[1])

    def _board(self) -> list[list[str | None]]:
        if not self.has("board"):
            return []
        given = self.call("board")
        try:
            rows = [[cell if type(cell) is str else cell_text(cell) for cell in row] for row in as_rows(given)]
        except TypeError:
            raise self.mistake("board", f"must return rows, each a list of texts, but gave {shown(given)}") from None
        if len({len(row) for row in rows}) > 1:
            raise self.mistake("board", "must give rows of one length; use None for a place that has no cell")
        if max(shape(rows)) > MAX_BOARD_SIDE:
            raise self.mistake("board", f"may have at most {MAX_BOARD_SIDE} rows and columns")
        longest = max(filter(None, set().union(*rows)), key=len, default="")
        if len(longest) > MAX_CELL_LENGTH:
            raise self.mistake("board", f"gave {shown(longest)}, but a cell holds {MAX_CELL_LENGTH} characters at most")
        return rows


def encode_part(part: Any) -> str:
    """Nothing, if it cannot be part of a move."""
    if isinstance(part, numbers.Integral) and abs(int(part)) <= MAX_NUMBER:
        return str(int(part))
    return '"' + part + '"' if isinstance(part, str) and WORD.fullmatch(part) else ""


def is_finite(value: Any) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value)


def as_rows(board: Any) -> Any:
    # Text would pass for rows of one character each.
    if isinstance(board, str):
        raise TypeError
    return board


def cell_text(cell: Any) -> str | None:
    if not isinstance(cell, (str, numbers.Integral, type(None))):
        raise TypeError
    return None if cell is None else str(cell)


def shape(board: list[list[str | None]]) -> tuple[int, int]:
    return len(board), len(board[0]) if board else 0
