"""A game file for OpenSpiel's two-player games without chance or hidden information."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

Move = tuple[Any, ...]
Cells = list[list[Any]]


class Game:
    """A game from OpenSpiel. `state` is OpenSpiel's own, and `move_of` turns its actions into moves."""

    def __init__(self, name: str, **options: Any) -> None:
        spiel_game = load(name, options)
        self.name = name
        self.state = spiel_game.new_initial_state()
        # Our player 0 moves first, but White is OpenSpiel's player 1.
        self.first: int = max(self.state.current_player(), 0)
        # For each player, the moves met so far. All positions share them.
        self.known_moves: tuple[dict[int, Move], ...] = {}, {}
        self.known_actions: tuple[dict[Move, int], ...] = {}, {}

        example = " ".join(map(str, self.moves()[0]))
        notation = "a word" if name in WORDS else "the number of OpenSpiel's action"
        self.__doc__ = (
            f"{spiel_game.get_type().long_name}, by the rules of OpenSpiel's `{spiel_game}`.\n\n"
            f"A move is {notation}, such as ({example})."
        )
        self.layout = LAYOUTS.get(name) if options.get("dims", 2) == 2 else None
        if self.layout:
            self.grid, self.pieces = self.layout.grid, self.layout.pieces
            # The first player's discs are otherwise the dark ones.
            self.colours = ("#f4f0e6", "#26262b") if self.layout is CHESS else ()
            rows = self.board()
            self.row_labels, self.column_labels = self.layout.labels(len(rows), len(rows[0]))

    def to_move(self) -> int:
        return int(self.state.current_player() != self.first)

    def moves(self) -> list[Move]:
        known = self.known_moves[self.to_move()]
        return [known.get(action) or self.move_of(action) for action in self.state.legal_actions()]

    def after(self, move: Move) -> Game:
        known = self.known_actions[self.to_move()]
        if move not in known and move not in self.moves():
            raise ValueError(f"{move} is not a legal move")
        game = copy.copy(self)
        game.state = self.state.child(known[move])
        return game

    def scores(self) -> tuple[float, float]:
        returns = self.state.returns()
        return returns[self.first], returns[1 - self.first]

    # These two are optional, so they are absent from a game that has none.
    @property
    def board(self) -> Callable[[], Cells]:
        layout = self.layout
        if layout is None:
            raise AttributeError(f"`{self.name}` has no board; `str(game.state)` shows the position")
        return lambda: layout.cells(str(self.state))

    @property
    def evaluate(self) -> Callable[[], float]:
        if self.name != "chess":
            raise AttributeError(f"`{self.name}` has no evaluation")
        return lambda: sum(MATERIAL.get(piece, 0) for piece in str(self.state).split()[0])

    def move_of(self, action: int) -> Move:
        """The move for one of OpenSpiel's actions that is legal here."""
        move = (WORDS[self.name](self.state, action),) if self.name in WORDS else (action,)
        self.known_moves[self.to_move()][action] = move
        self.known_actions[self.to_move()][move] = action
        return move

    def __deepcopy__(self, memo: object) -> Game:
        game = copy.copy(self)
        game.state = self.state.clone()
        return game


def load(name: str, options: dict[str, Any]) -> Any:
    """OpenSpiel's game, or a ValueError that says why it cannot be played."""
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name not in kinds:
        playable = sorted(other for other, kind in kinds.items() if not obstacle(kind))
        raise ValueError(f"OpenSpiel has no game `{name}`; these can be played: {', '.join(playable)}")
    if reason := obstacle(kinds[name]):
        raise ValueError(f"OpenSpiel's `{name}` cannot be played: {reason}")

    defaults = kinds[name].parameter_specification
    parameters: dict[str, Any] = {"ansi_color_output": False} if "ansi_color_output" in defaults else {}
    for key, value in options.items():
        key = "board_size" if key == "board" and "board_size" in defaults else key
        if key not in defaults:
            raise ValueError(f"OpenSpiel's `{name}` has no option `{key}`; it has {', '.join(defaults) or 'none'}")
        parameters[key] = float(value) if type(value) is int and type(defaults[key]) is float else value
        if type(parameters[key]) is not type(defaults[key]):
            raise ValueError(f"`{key}` must be of the same type as its default, {defaults[key]!r}")
    try:
        game = pyspiel.load_game(name, parameters)
        start = game.new_initial_state()
    except (pyspiel.SpielError, IndexError, MemoryError) as error:
        raise ValueError(f"OpenSpiel's `{name}` refuses these options: {error}") from None
    if game.num_players() != 2:
        raise ValueError(f"with these options `{name}` has {game.num_players()} players, not two")
    if start.is_chance_node():
        raise ValueError(f"with these options `{name}` has chance")
    if not start.legal_actions():
        raise ValueError(f"with these options `{name}` is over before it starts")
    return game


def obstacle(kind: Any) -> str | None:
    traits = pyspiel.GameType
    if not kind.default_loadable:
        return "it is made from another game or a file"
    if not kind.min_num_players <= 2 <= kind.max_num_players:
        return "it is not for two players"
    if kind.dynamics != traits.Dynamics.SEQUENTIAL:
        return "its players do not take turns"
    if kind.information != traits.Information.PERFECT_INFORMATION:
        return "it has hidden information"
    if kind.chance_mode != traits.ChanceMode.DETERMINISTIC:
        return "it has chance"
    return None


def plain_word(state: Any, action: int) -> str:
    """`d3` for "d3", `q16` for "B q16" and `c4b3x` for "c4b3*"."""
    return str(state.action_to_string(action)).split()[-1].replace("*", "x").lower()


def chess_word(state: Any, action: int) -> str:
    """`e2e4`. A pawn becomes a queen unless a letter follows, since that is a rook's action too."""
    return str(pyspiel.chess.action_to_move(action, state.board()).to_lan()).removesuffix("q")


# The games in which an action's text is a word that depends on nothing but the action and its player.
WORDS: dict[str, Callable[[Any, int], str]] = {
    **dict.fromkeys(["breakthrough", "checkers", "clobber", "go", "havannah", "hex", "lines_of_action"], plain_word),
    **dict.fromkeys(["othello", "oware", "pentago", "y"], plain_word),
    "chess": chess_word,
}
MATERIAL = {"P": 1, "N": 3, "B": 3, "R": 5, "Q": 9, "p": -1, "n": -3, "b": -3, "r": -5, "q": -9}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Layout(NamedTuple):
    """How to draw a game from the text of its state."""

    cells: Callable[[str], Cells]
    pieces: dict[str, Any]
    labels: Callable[[int, int], tuple[list[str], list[str]]] = lambda rows, columns: ([], [])
    grid: str = "squares"


def grid_of(row: str, empty: str = ".") -> Callable[[str], Cells]:
    """Reads the lines that match `row`, whose group has a character for each cell."""

    def cells(text: str) -> Cells:
        lines = re.findall(f"^{row} *$", text, re.MULTILINE)
        return [["" if cell == empty else cell for cell in line if cell not in " []"] for line in lines]

    return cells


def staggered(pattern: str) -> Callable[[str], Cells]:
    """Reads a board with gaps, whose cells match `pattern` and keep their columns in the text."""

    def cells(text: str) -> Cells:
        lines = [
            {cell.start(): cell[0].strip(".") for cell in re.finditer(pattern, line)}
            for line in text.split("\n\n")[0].splitlines()
            if ":" not in line
        ]
        columns = sorted({column for line in lines for column in line})
        return [[line.get(column) for column in columns] for line in lines if line]

    return cells


def from_fen(text: str) -> Cells:
    """Chess and shogi, where a digit stands for that many empty squares."""
    rows = re.split(r"[ \[]", text)[0].split("/")
    spread = [re.sub(r"\d", lambda digit: "." * int(digit[0]), row) for row in rows]
    return [[cell.strip(".") for cell in re.findall(r"\+?[a-zA-Z.]", row)] for row in spread]


def mancala_cells(text: str) -> Cells:
    top, (left, right), bottom = (re.findall(r"\d+", line) for line in text.splitlines()[:3])
    return [[None, *top, None], [left, *[None] * len(top), right], [None, *bottom, None]]


def oware_cells(text: str) -> Cells:
    top, bottom = (line.split() for line in re.findall(r"^[ \d]+$", text, re.MULTILINE))
    left, right = re.findall(r"score = (\d+)", text)
    return [[None, *top, None], [left, *[None] * len(top), right], [None, *bottom, None]]


def quoridor_cells(text: str) -> Cells:
    """Squares in the even rows and columns, and walls between them."""
    lines = text.splitlines()[2:-1]
    width = 2 * len(lines[0][2:-2].split()) - 1 - 2 * lines[0].count("|")
    marks = {".": "", " ": None, "-": "#", "|": "#", "+": "#"}
    return [[marks.get(cell, cell) for cell in line.ljust(2 * width + 3)[3::2][:width]] for line in lines]


def twixt_cells(text: str) -> Cells:
    """The pegs, without their links."""
    lines = [line for line in text.splitlines() if line[:3].strip().isdigit()]
    return [[{"x": "x", "o": "o", ".": ""}.get(cell) for cell in line[5::3][: len(lines)]] for line in lines]


def upward(rows: int, columns: int, letters: str = LETTERS) -> tuple[list[str], list[str]]:
    return [str(row) for row in range(rows, 0, -1)], list(letters[:columns].ljust(columns))


def downward(rows: int, columns: int) -> tuple[list[str], list[str]]:
    row_labels, column_labels = upward(rows, columns)
    return row_labels[::-1], column_labels


def discs(first: str, second: str) -> dict[str, Any]:
    return {first: 0, second: 1}


def lettered(letters: str, promoted: str = "") -> dict[str, Any]:
    """Capitals for the first player, and small letters for the second."""
    labels = [*letters, *(f"+{letter}" for letter in promoted)]
    return {**{label: (0, label) for label in labels}, **{label.lower(): (1, label) for label in labels}}


CHESS = Layout(from_fen, lettered("PNBRQKHACE"), upward, "checkered")
GO = Layout(
    grid_of(r" *\d+ ([+XO]+)", "+"),
    discs("X", "O"),
    lambda rows, columns: upward(rows, columns, LETTERS.replace("i", "")),
    "lines",
)
NOUGHTS_AND_CROSSES = Layout(grid_of(r"([.xo][.xo ]*)"), discs("x", "o"))
LAYOUTS = {
    **dict.fromkeys(["chess", "antichess", "crazyhouse"], CHESS),
    **dict.fromkeys(["go", "cursor_go"], GO),
    **dict.fromkeys(["connect_four", "mnk", "tic_tac_toe", "ultimate_tic_tac_toe"], NOUGHTS_AND_CROSSES),
    "amazons": Layout(grid_of(r"([.XO#]+)"), discs("X", "O"), grid="checkered"),
    "breakthrough": Layout(grid_of(r" *\S([.bw]+)"), discs("b", "w"), upward, "checkered"),
    "checkers": Layout(
        grid_of(r"(?:\d\d| ?\d)([.o+8*]+)"), {"o": 0, "+": 1, "8": (0, "K"), "*": (1, "K")}, upward, "checkered"
    ),
    "chinese_checkers": Layout(staggered(r"[.12]"), discs("1", "2")),
    "clobber": Layout(grid_of(r" *\d+([.ox]+)"), discs("o", "x"), upward, "checkered"),
    "gomoku": Layout(grid_of(r"([.bw]+)"), discs("b", "w"), grid="lines"),
    "havannah": Layout(staggered(r"[.O@]"), discs("O", "@")),
    "hex": Layout(grid_of(r" *([.xo][.xo ]*)"), discs("x", "o"), downward, "hex"),
    "lines_of_action": Layout(grid_of(r"\d([.xo]+)"), discs("x", "o"), upward, "checkered"),
    "mancala": Layout(mancala_cells, {}, grid="pits"),
    "nim": Layout(lambda text: [text.split()[1:]], {}, grid="pits"),
    "nine_mens_morris": Layout(staggered(r"[.WB]"), discs("W", "B")),
    "othello": Layout(grid_of(r"\d ([-xo ]+)\d", "-"), discs("x", "o"), downward),
    "oware": Layout(oware_cells, {}, grid="pits"),
    "pentago": Layout(grid_of(r". \d ([.O@ ]+).?"), discs("O", "@"), downward),
    "quoridor": Layout(quoridor_cells, discs("0", "@")),
    "shogi": Layout(from_fen, lettered("PLNSGBRK", promoted="PLNSBR")),
    "twixt": Layout(twixt_cells, discs("x", "o"), downward),
    "xiangqi": Layout(grid_of(r"([.a-zA-Z]{9})"), lettered("RHEAGCS"), grid="lines"),
    "y": Layout(staggered(r"[.O@]"), discs("O", "@")),
}
