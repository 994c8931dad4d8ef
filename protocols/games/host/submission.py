"""A student's Python: loading its `agent`, checking what that gives, and saying where it went wrong."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

HOST_FOLDER = os.path.dirname(__file__)
# The submission's top folder, for relative imports.
PACKAGE = "referee_submission"
MAX_PARTS = 32
MAX_NUMBER = 999_999_999
MAX_WORD_LENGTH = 16
MAX_SHOWN = 120
IS_COROUTINE = 0x80 | 0x200


class Mistake(Exception):
    """The agent breaks its contract, with no error of Python's own."""

    def __init__(self, words: str, agent: Any = None) -> None:
        super().__init__(words)
        self.code = getattr(agent, "__code__", None)


def load_agent(path: str, working_folder: str) -> Any:
    """Imports the file as a module, so its `if __name__ == "__main__"` part is not run."""
    top, parts = os.getcwd(), path.split("/")
    folders = [os.path.join(top, *parts[:depth]) for depth in reversed(range(len(parts)))]
    sys.path[:1], sys.argv = folders, [path]
    prefer_own_modules(folders[0])
    os.chdir(working_folder)
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [top]

    name = os.path.splitext(parts[-1])[0]
    name = "referee_agent" if name in sys.modules else name
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = os.path.join(top, path), ".".join([PACKAGE, *parts[:-1]])
    SourceFileLoader(name, module.__file__).exec_module(module)
    agent = getattr(module, "agent", None)
    if not callable(agent):
        raise Mistake(f"{path} does not define the function `agent(game, seconds)` when it is imported")
    check_signature(agent)
    return agent


def prefer_own_modules(folder: str) -> None:
    """The student's `othello.py` is what `import othello` means, though the game's file has been loaded already."""
    for entry in os.listdir(folder):
        name, ending = os.path.splitext(entry)
        module = sys.modules.get(name) if ending == ".py" else None
        if module and name != "__main__" and getattr(module, "__file__", None):
            del sys.modules[name]


def check_signature(agent: Any) -> None:
    if not isinstance(agent, type(check_signature)):
        return
    code = agent.__code__
    if code.co_flags & IS_COROUTINE:
        raise Mistake("`agent` must be a plain function or a generator, so leave out `async`", agent)
    takes_any_number = code.co_flags & 0x04
    if code.co_argcount - len(agent.__defaults__ or ()) > 2 or (code.co_argcount < 2 and not takes_any_number):
        raise Mistake("`agent` must take two arguments, as in `def agent(game, seconds)`", agent)


def written(move: Any, verb: str, agent: Any) -> str:
    """A move's parts, with spaces between them. A lone number or word is taken as a move of one part."""
    is_sequence = isinstance(move, (tuple, list)) or getattr(move, "ndim", 0) == 1
    parts = [written_part(part) for part in (move[: MAX_PARTS + 1] if is_sequence else [move])]
    if not 1 <= len(parts) <= MAX_PARTS or "" in parts:
        raise Mistake(f"`agent` {verb} {repr(move)[:MAX_SHOWN]}, but it must give one of `game.moves()`", agent)
    return " ".join(parts)


def written_part(part: Any) -> str:
    """Nothing, if it cannot be part of a move."""
    if isinstance(part, str):
        is_word = part.isascii() and part[:1].isalpha() and part.replace("-", "").isalnum() and part.islower()
        return part if is_word and len(part) <= MAX_WORD_LENGTH else ""
    is_whole = hasattr(part, "__index__") or (isinstance(part, float) and part.is_integer())
    return str(int(part)) if is_whole and abs(part) <= MAX_NUMBER else ""


def without_host(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and traceback.tb_frame.f_code.co_filename.startswith((HOST_FOLDER, "<frozen")):
        traceback = traceback.tb_next
    return traceback


def describe(error: BaseException, top: str, game_folder: str) -> tuple[str, bool]:
    """One line that starts with the student's FILE:LINE, and whether the game's own code was running."""
    places, traceback = [], error.__traceback__
    while traceback:
        places.append((traceback.tb_frame.f_code.co_filename, traceback.tb_lineno))
        traceback = traceback.tb_next
    words = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, Mistake):
        words, places = str(error), [(error.code.co_filename, error.code.co_firstlineno)] if error.code else []
    elif isinstance(error, SyntaxError) and error.filename:
        words = f"{type(error).__name__}: {error.msg}"
        places.append((error.filename, error.lineno or 1))
    elif isinstance(error, EOFError):
        words = "it asked for input, but nobody is at the keyboard"
    elif isinstance(error, SystemExit):
        words = "it ended Python, but `agent` must return its move"

    def last_in(folder: str, is_wanted: Any) -> str:
        inside = [(file, line) for file, line in places if file.startswith(folder + os.sep) and is_wanted(file)]
        return f"{inside[-1][0][len(folder) + 1 :]}:{inside[-1][1]}" if inside else ""

    in_game = last_in(game_folder, lambda file: not file.startswith(HOST_FOLDER))
    own = last_in(top, lambda file: not file.startswith((HOST_FOLDER, game_folder)))
    words = " ".join(words.split())[: 3 * MAX_SHOWN] + (f" (in the game's {in_game})" if in_game else "")
    return f"{own}: {words}" if own else words, bool(in_game)
