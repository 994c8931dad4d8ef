"""Loads a game file, in the same way for the referee and for every hosted engine."""

import importlib.util
import sys
from pathlib import Path
from typing import Any


def load_game(path: str, options: dict[str, Any]) -> Any:
    """The starting position. The file can import its neighbours, and be imported by its name."""
    file = Path(path)
    # Last, so that a file called `random.py` or `chess.py` hides no library.
    sys.path.append(str(file.parent))
    is_taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
    name = "referee_game_file" if is_taken else file.stem
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file.name} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    spec.loader.exec_module(module)
    if not isinstance(getattr(module, "Game", None), type):
        raise ImportError("it defines no `class Game`")
    return module.Game(**options)
