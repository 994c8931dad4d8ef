"""Calls `agent(game, seconds)` for each move. The referee makes the claims.

A question is one line: the milliseconds that the move may take, and then each move since the last question, the
agent's own included, with a semicolon before it. An empty move is a turn that an illegal move has lost.

Every game starts this file anew, so it imports as little as it can.
"""

from __future__ import annotations

import copy
import os
import sys
from time import monotonic, process_time
from types import GeneratorType

from . import loader, submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any, NoReturn

    Move = tuple[Any, ...]

# `signal` would import `enum`.
signal = __import__("_signal")
# An agent may catch the interruption, so it is repeated this often.
INTERRUPTION_INTERVAL = 0.001


class TimeIsUp(BaseException):
    """Ends a generator whose move has been played."""


class Host:
    def __init__(self) -> None:
        # What the agent prints or reads must not touch the referee's lines.
        self.questions, self.replies = os.fdopen(os.dup(0), "rb"), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self.game_file = os.path.abspath(os.environ["REFEREE_GAME_FILE"])
        self.top = os.getcwd()
        self.cpu_time_at_reply: float | None = None

    def load_game(self) -> Any:
        options = os.environ["REFEREE_OPTIONS"]
        return loader.load_game(self.game_file, {} if options == "{}" else __import__("json").loads(options))

    def play(self, game: Any, agent: Callable[[Any, float], Any]) -> None:
        for line in self.questions:
            milliseconds, *moves = line.decode().rstrip().split(";")
            # Ending the last move's search, after the reply, is on this move's clock.
            spent = 0.0 if self.cpu_time_at_reply is None else process_time() - self.cpu_time_at_reply
            deadline = monotonic() + int(milliseconds) / 1000 - spent
            for move in moves:
                game = follow(game, move)
            own = private_copy(game)
            answer = agent(own, max(deadline - monotonic(), 0.0))
            if isinstance(answer, GeneratorType):
                self.play_best(answer, deadline, agent)
            else:
                self.reply(submission.written(answer, "returned", agent))

    def play_best(self, search: Generator[Any, None, Any], deadline: float, agent: Any) -> None:
        """Plays the last move that comes before the deadline, or else the first that comes at all."""
        best, has_replied, is_searching = "", False, False

        def interrupt(_signal: int, frame: Any) -> None:
            nonlocal has_replied, is_searching
            # Only the agent's code is interrupted. This file's looks at the deadline itself.
            if not (is_searching and best) or frame.f_globals is globals():
                return
            if has_replied:
                # It has been caught, so it is raised again at the first line of the handler.
                frame.f_trace = raise_at_next_line
                sys.settrace(lambda *_: None)
            else:
                # First, since unwinding a large search takes time. The next signal may come before it is written.
                is_searching = False
                self.reply(best)
                has_replied = is_searching = True
            raise TimeIsUp

        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, max(deadline - monotonic(), 1e-6), INTERRUPTION_INTERVAL)
        try:
            try:
                while not has_replied and not (best and monotonic() > deadline):
                    is_searching = True
                    move = next(search)
                    is_searching = False
                    if move is not None and not has_replied:
                        best = submission.written(move, "yielded", agent)
            finally:
                is_searching = False
                sys.settrace(None)
                signal.setitimer(signal.ITIMER_REAL, 0)
        except StopIteration as end:
            if not has_replied and (end.value is not None or not best):
                best = submission.written(end.value, "returned", agent)
        except BaseException:
            if not has_replied:
                raise
        signal.setitimer(signal.ITIMER_REAL, 0)
        if not has_replied:
            self.reply(best)

    def reply(self, move: str) -> None:
        self.cpu_time_at_reply = process_time()
        os.write(self.replies, f"({move} nil)\n".encode())

    def fail(self, stage: str, error: BaseException) -> NoReturn:
        if isinstance(error, MemoryError):
            report = "memory"
        else:
            error.__traceback__ = submission.without_host(error.__traceback__)
            if not isinstance(error, submission.Mistake):
                sys.__excepthook__(type(error), error, error.__traceback__)
            words, is_in_game = submission.describe(error, self.top, os.path.dirname(self.game_file))
            report = f"{'game' if is_in_game and stage == 'move' else stage} {words}"
        os.write(self.replies, f"fault {report}\n".encode(errors="backslashreplace"))
        os._exit(1)


def raise_at_next_line(_frame: Any, event: str, _argument: Any) -> Any:
    if event == "line":
        raise TimeIsUp
    return raise_at_next_line


def follow(game: Any, text: str) -> Any:
    if not text:
        return game.without_a_move()
    move = tuple(part if part[0].isalpha() else int(part) for part in text.split())
    # The game's own tuple, which may have named fields.
    moves = game.moves()
    return game.after(moves[moves.index(move)])


def private_copy(game: Any) -> Any:
    """A search may change its position, and be interrupted before it has undone that."""
    try:
        return copy.deepcopy(game)
    except (TypeError, ValueError, RecursionError, copy.Error):
        return game


def main() -> None:
    """The arguments are a built-in engine's name, or else the agent's file and the folder to run it in."""
    host, stage, arguments = Host(), "load", sys.argv[1:]
    try:
        game = host.load_game()
        if len(arguments) == 1:
            from .opponents import opponent

            agent = opponent(arguments[0], int(os.environ["REFEREE_SEED"]))
        else:
            agent = submission.load_agent(arguments[0], arguments[1])
        stage = "move"
        host.play(game, agent)
    except BaseException as error:
        host.fail(stage, error)
    os._exit(0)
