"""Saying where a game file went wrong."""

from __future__ import annotations

import os
import reprlib
import traceback
from collections.abc import Iterable
from typing import Any

MAX_MESSAGE_LENGTH = 600
MAX_MOVES_SHOWN = 400
GAME_FOLDER = os.getcwd() + os.sep

Move = tuple[Any, ...]


class Mistake(Exception):
    """The game breaks its contract. The text starts with FILE:LINE."""


def shown(value: Any) -> str:
    return reprlib.repr(value)


def place_of(game: Any, method: str) -> str:
    """FILE:LINE of a method of the game, or of any other if it is missing or inherited from a library."""
    members = [getattr(type(game), method, None), *vars(type(game)).values()]
    codes = (getattr(getattr(member, "fget", member), "__code__", None) for member in members)
    own = (code for code in codes if code and code.co_filename.startswith(GAME_FOLDER))
    code = next(own, None)
    return place(code.co_filename, code.co_firstlineno) if code else place(os.environ["REFEREE_GAME_FILE"], 1)


def place(file: str, line: int | None) -> str:
    return f"{os.path.abspath(file).removeprefix(GAME_FOLDER)}:{line or 1}"


def at_frames(frames: Iterable[traceback.FrameSummary], message: str) -> str:
    """The message at the innermost line of the game's own files, with the lines that called it."""
    own = [frame for frame in frames if os.path.normpath(frame.filename).startswith(GAME_FOLDER)]
    if not own:
        return f"{place(os.environ['REFEREE_GAME_FILE'], 1)}: {message}"
    *callers, last = own[-4:]
    lines = [f"{place(last.filename, last.lineno)}: {message}", f"    {(last.line or '')[:MAX_MESSAGE_LENGTH]}"]
    lines += [f"  called from {place(frame.filename, frame.lineno)}, in {frame.name}" for frame in reversed(callers)]
    return "\n".join(lines)


def describe(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    if isinstance(error, SyntaxError) and error.filename:
        return f"{place(error.filename, error.lineno)}: {type(error).__name__}: {error.msg}{hint(error)}"
    message = traceback.format_exception_only(type(error), error)[-1].strip()[:MAX_MESSAGE_LENGTH]
    return at_frames(traceback.extract_tb(error.__traceback__), message + hint(error))


def hint(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return "; put it beside the game file, or install it for the python3 on the PATH"
    if isinstance(error, OSError):
        return "; a game runs confined, with only the files beside it that its text or [rules] name"
    if "null bytes" in str(error) or "utf-8" in str(error).lower():
        return "; save the file as UTF-8"
    return ""


def written(move: Move) -> str:
    return f"({' '.join(map(str, move))})"


def after_moves(message: str, moves: list[Move]) -> str:
    if not moves:
        return f"{message}\nThat was in the starting position."
    words = [written(move) for move in moves]
    if len(words) > MAX_MOVES_SHOWN:
        words[20:-20] = [f"[{len(words) - 40} more]"]
    return f"{message}\nThe moves that led there: {' '.join(words)}"
