"""Answers the referee's requests about one game file, with a line of JSON for each."""

from __future__ import annotations

import json
import os
import signal
import sys
import time
import traceback
from types import FrameType
from typing import Any

from . import loader
from .errors import Mistake, after_moves, at_frames, describe, place
from .position import Position


class Server:
    """Each public method is a request. The referee names a position by the number that it chose for it."""

    def __init__(self, path: str, options: dict[str, Any]) -> None:
        self._path, self._options = os.path.abspath(path), options
        self._game_class: Any = None
        self._positions: dict[int, Position] = {}

    def answer(self, request: dict[str, Any]) -> str:
        for number in request["forget"]:
            self._positions.pop(number, None)
        answer = getattr(self, request["name"])(**request["arguments"])
        return encode(answer) if isinstance(answer, Position) else json.dumps(answer)

    def start(self, number: int) -> Position:
        self._positions[number] = self._new_game()
        return self._positions[number]

    def after(self, position: int, index: int, number: int) -> Position:
        self._positions[number] = self._positions[position].after(index)
        return self._positions[number]

    def explain(self, position: int, move: list[Any]) -> str | None:
        """It is given whatever a student wrote, so its failure must not stop the tournament."""
        try:
            why = self._positions[position].call("explain", tuple(move))
        except Exception:
            return None
        return why if isinstance(why, str) else None

    # The requests below are rare, so they import what they need themselves.

    def names_in(self, path: str) -> Any:
        from .outline import names_in

        return names_in(path)

    def outline(self, openings: int) -> Any:
        from .outline import drawing, opening, rules_text

        start = self._new_game()
        lines = [opening(start, seed) for seed in range(openings)]
        return {"text": rules_text(start), "drawing": drawing(start), "openings": lines}

    def choose(self, position: int, player: int, seconds: float, seed: int) -> Any:
        from .choose import choose

        Position.latest = here = self._positions[position]
        return json.loads(here.moves_json)[here.moves.index(choose(here.game, player, seconds, seed))]

    def evaluation(self, position: int) -> float:
        from .analysis import evaluation

        Position.latest = here = self._positions[position]
        return evaluation(here.game)

    def best(self, position: int, without: list[Any] | None, nodes: int, seconds: float) -> Any:
        from .analysis import best
        from .search import AlphaBeta

        Position.latest = here = self._positions[position]
        began, moves = time.process_time(), [move for move in here.moves if list(move) != without]
        # One ply is always searched, so that there is a move to name.
        search = AlphaBeta(time.monotonic() + seconds, max(nodes, len(moves)))
        move, outcome, estimate = best(here.game, moves, search)
        return [move and plain(move), outcome, estimate], search.nodes, time.process_time() - began

    def quickest_win(self, position: int, nodes: int, seconds: float) -> Any:
        from .analysis import QuickestWin

        Position.latest = here = self._positions[position]
        began, search = time.process_time(), QuickestWin(here.game, time.monotonic() + seconds, nodes)
        within, line = search.find()
        return [within, [plain(move) for move in line]], search.nodes, time.process_time() - began

    def look_for_errors(self, position: int, seconds: float) -> None:
        from .examine import look_for_errors

        look_for_errors(self._positions[position], seconds)

    def examine(self, seed: int, games: int, seconds: float) -> Any:
        from .examine import Examination

        return Examination(self._new_game, seed, seconds).run(games)

    def repeat(self, games: Any) -> Any:
        from .examine import Examination

        return Examination(self._new_game, 0, 0).repeat(games)

    def measure(self, games: Any, seconds: float, max_length: int) -> Any:
        from .examine import count_moves, positions_a_second

        start = self._new_game()
        speed = positions_a_second(start, games)
        return {"counts": count_moves(start, seconds, max_length), "positions_a_second": speed}

    def _new_game(self) -> Position:
        Position.latest = None
        self._game_class = self._game_class or loader.load_class(self._path)
        self._check_options()
        start = Position(loader.start(self._game_class, self._options))
        if not start.moves:
            raise start.mistake("moves", "is empty at the start, so there is no game to play")
        if start.to_move != 0:
            raise start.mistake("to_move", "must be 0 at the start, since player 0 is whoever moves first")
        return start

    def _check_options(self) -> None:
        names = loader.option_names(self._game_class)
        unknown = [key for key in self._options if names is not None and key not in [*names, "depth"]]
        if unknown:
            choices = f"it takes {', '.join(f'`{name}`' for name in names)}" if names else "it takes none"
            code = getattr(self._game_class.__init__, "__code__", None)
            where = place(code.co_filename, code.co_firstlineno) if code else place(self._path, 1)
            raise Mistake(f"{where}: the game has no rule called `{unknown[0]}`; {choices}")


def plain(move: Any) -> list[Any]:
    """A game's numbers may be NumPy's."""
    return [part if isinstance(part, str) else int(part) for part in move]


def encode(position: Position) -> str:
    rest = json.dumps([position.to_move, position.scores, position.board], separators=(",", ":"))
    return f"[{position.moves_json},{rest[1:]}"


def failure(message: str) -> str:
    latest = Position.latest
    return json.dumps({"error": after_moves(message, latest.played()) if latest else message})


def main() -> None:
    # What the game prints or reads must not touch the requests.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def send(line: str) -> None:
        answers.write(f"{line}\n".encode())
        answers.flush()

    def give_up(_signal: int, frame: FrameType | None) -> None:
        # An exception could be caught by the very loop that does not end.
        words = f"the game was still here after {request['timeout']:g} s, and is taken to hang"
        send(failure(at_frames(traceback.extract_stack(frame), words)))
        os._exit(1)

    signal.signal(signal.SIGALRM, give_up)
    server = Server(os.environ["REFEREE_GAME_FILE"], json.loads(os.environ["REFEREE_OPTIONS"]))
    sys.argv = [os.environ["REFEREE_GAME_FILE"]]
    for line in requests:
        request = json.loads(line)
        signal.setitimer(signal.ITIMER_REAL, request["timeout"])
        try:
            answer = f'{{"answer":{server.answer(request)}}}'
        except BaseException as error:
            answer = failure(describe(error))
        signal.setitimer(signal.ITIMER_REAL, 0)
        send(answer)
