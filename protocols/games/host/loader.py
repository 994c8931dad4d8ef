"""Loads a game file, in the same way for the referee and for every hosted engine."""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

TYPE_CHECKING = False  # Importing `typing` would slow the start of every game.
if TYPE_CHECKING:
    from typing import Any

TAKES_ANY_KEYWORD = 0x08


def load_class(path: str) -> Any:
    """The file's `Game`. The file can import its neighbours, and be imported by its name."""
    path = os.path.abspath(path)
    folder, file = os.path.split(path)
    # Last, so that a file called `random.py` or `chess.py` hides no library.
    sys.path.append(folder)
    name = os.path.splitext(file)[0]
    if name in sys.modules or name in getattr(sys, "stdlib_module_names", ()):
        name = "referee_game_file"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = path
    SourceFileLoader(name, path).exec_module(module)
    if not callable(getattr(module, "Game", None)):
        raise ImportError("it defines no `class Game`; `referee new game FILE` writes one to start from")
    return module.Game


def option_names(game_class: Any) -> list[str] | None:
    """The keywords that `Game` takes, unless it takes any."""
    code = getattr(game_class.__init__, "__code__", None)
    if code is None:
        return [] if game_class.__new__ is object.__new__ else None
    if code.co_flags & TAKES_ANY_KEYWORD:
        return None
    return list(code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount])


def start(game_class: Any, options: dict[str, Any]) -> Any:
    """The starting position. `depth` is advice for the engines, which a game need not take."""
    names = option_names(game_class)
    is_wanted = names is None or "depth" in names
    return game_class(**{key: value for key, value in options.items() if key != "depth" or is_wanted})


def load_game(path: str, options: dict[str, Any]) -> Any:
    return start(load_class(path), options)
