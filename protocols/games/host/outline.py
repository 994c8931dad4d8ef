"""What the referee keeps about a game, so that its reports need no Python."""

from __future__ import annotations

import ast
import inspect
import json
import random
import re
from typing import Any

from .errors import Mistake, place_of, shown
from .position import MAX_CELL_LENGTH, Position, shape

GRIDS = ("squares", "checkered", "hex", "lines", "pits")
MAX_RULES_LENGTH = 20_000
MAX_NAME_LENGTH = 200
OPENING_LENGTH = 4


def names_in(path: str) -> dict[str, list[str]]:
    """The modules that a file may import, and its texts that may name files."""
    with open(path, "rb") as file:
        try:
            nodes = list(ast.walk(ast.parse(file.read())))
        except (SyntaxError, ValueError):
            # Loading it will say why, unless nothing imports it.
            nodes = []
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return {
        "modules": sorted({module.split(".")[0] for module in modules}),
        "texts": sorted({text for text in texts if len(text) < MAX_NAME_LENGTH and text.isprintable()}),
    }


def rules_text(start: Position) -> list[str]:
    """The docstring, one paragraph an item."""
    text = start.game.__doc__
    paragraphs = re.split(r"\n\s*\n|\n(?=\s*[-*] )", inspect.cleandoc(text if isinstance(text, str) else ""))
    joined = "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
    return [paragraph for paragraph in joined[:MAX_RULES_LENGTH].split("\n") if paragraph]


def drawing(start: Position) -> dict[str, Any]:
    """The optional hints. An attribute of another kind is the game's own, and no hint."""

    def hint(name: str, kind: Any, default: Any, is_right: Any, wanted: str) -> Any:
        value = getattr(start.game, name, None)
        if not isinstance(value, kind):
            return default
        if not is_right(value):
            raise Mistake(f"{place_of(start.game, 'board')}: `{name}` must be {wanted}, but is {shown(value)}")
        return value

    def labels(name: str, count: int) -> list[str]:
        def is_right(texts: Any) -> bool:
            return len(texts) == count and all(len(str(text)) <= MAX_CELL_LENGTH for text in texts)

        return [str(text) for text in hint(name, (list, tuple, range, str), [], is_right, f"{count} short texts")]

    rows, columns = shape(start.board)
    grid = getattr(start.game, "grid", None)
    grid = grid if isinstance(grid, str) and grid in GRIDS else "squares"
    usual_pieces = {"X": 0, "O": 1} if rows and grid != "pits" else {}
    return {
        "grid": grid,
        "pieces": pieces(getattr(start.game, "pieces", None)) or pieces(usual_pieces),
        "row_labels": labels("row_labels", rows),
        "column_labels": labels("column_labels", columns),
        "colours": list(hint("colours", (list, tuple), [], are_colours, 'two colours, such as ("#c00", "#fc0")')),
    }


def pieces(given: Any) -> list[dict[str, Any]]:
    """Nothing, unless it maps texts to owners."""
    found = []
    for text, piece in given.items() if isinstance(given, dict) else ():
        owner, label = piece if isinstance(piece, tuple) and len(piece) == 2 else (piece, "")
        if not (isinstance(text, str) and isinstance(owner, int) and owner in (0, 1) and isinstance(label, str)):
            return []
        found.append({"text": text, "owner": ("first", "second")[owner], "label": label[:MAX_CELL_LENGTH]})
    return found


def are_colours(colours: Any) -> bool:
    return len(colours) in (0, 2) and all(re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", str(colour)) for colour in colours)


def opening(start: Position, seed: int) -> list[Any]:
    """A few random moves that leave player 0 to move, or nothing."""
    chance, position = random.Random(seed), start
    moves: list[Any] = []
    while position.moves and position.length < 3 * OPENING_LENGTH:
        if position.length >= OPENING_LENGTH and position.length % 2 == 0 and position.to_move == 0:
            return moves
        index = int(chance.random() * len(position.moves))
        moves.append(json.loads(position.moves_json)[index])
        position = position.after(index)
    return []
