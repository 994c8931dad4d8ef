"""Random games that look for the usual mistakes in a game file."""

from __future__ import annotations

import copy
import random
import time
import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from .errors import Mistake, after_moves, shown, written
from .position import Position, is_finite

# A game that is only ever won, lost or drawn has no more different scores than this.
MAX_PLAIN_SCORES = 4
MAX_REPEATED_GAMES = 10
MAX_SEARCHED_PLIES = 30


class Examination:
    """A mistake that lets play go on is noted, once for each kind. Any other is raised."""

    def __init__(self, new_game: Callable[[], Position], seed: int, seconds: float) -> None:
        self.new_game = new_game
        self.chance = random.Random(seed)
        self.deadline = time.monotonic() + seconds
        self.mistakes: dict[str, str] = {}
        self.notes: dict[str, str] = {}
        self.lengths: list[int] = []
        self.winners: Counter[str] = Counter()
        self.legal_moves: list[int] = []
        self.games: list[list[tuple[int, int]]] = []
        self.all_scores: set[tuple[float, float]] = set()
        self.early_score: Position | None = None
        self.has_tried_a_cycle = False

    def run(self, games: int) -> dict[str, Any]:
        while len(self.lengths) < games and not self.is_over():
            self.play()
        self.judge_scores()
        return {
            "mistakes": self.listed_mistakes(),
            "notes": list(self.notes.values()),
            "lengths": self.lengths,
            "wins": [self.winners["first"], self.winners["second"]],
            "mean_legal_moves": sum(self.legal_moves) / max(len(self.legal_moves), 1),
            "games": self.games,
        }

    def listed_mistakes(self) -> list[dict[str, Any]]:
        return [
            {"kind": kind, "text": text, "spoils_verdicts": kind in ("changes", "chance")}
            for kind, text in self.mistakes.items()
        ]

    def is_over(self) -> bool:
        return "changes" in self.mistakes or time.monotonic() > self.deadline

    def play(self) -> None:
        position = self.new_game()
        steps: list[tuple[int, int]] = []
        seen: dict[int, int] = {}
        if len(self.games) < MAX_REPEATED_GAMES:
            self.games.append(steps)
        while position.moves:
            if self.is_over():
                return
            self.look_at(position)
            self.try_cycle(position, seen)
            index = self.chance.randrange(len(position.moves))
            steps.append((checksum(position), index))
            position = self.step(position, index)
        assert position.scores
        first, second = position.scores
        self.all_scores.add(position.scores)
        self.lengths.append(position.length)
        self.winners["first" if first > second else "second" if second > first else "draw"] += 1

    def step(self, position: Position, index: int) -> Position:
        move = written(position.moves[index])
        if kind := difference(again(position), position):
            self.note_difference(kind, position, "when it is asked again")
        following = position.after(index)
        if kind == "chance":
            return following
        if difference(again(position), position) == "chance":
            words = f"changed its own position when it played {move}; copy what the move changes, and return a new Game"
            self.note("changes", position.mistake("after", words))
        elif difference(position.after(index), following) == "chance":
            words = (
                f"gave two different positions for {move}; it must leave its own position as it is, and use no chance"
            )
            self.note("chance", position.mistake("after", words))
        return following

    def look_at(self, position: Position) -> None:
        self.legal_moves.append(len(position.moves))
        if len(set(position.moves)) < len(position.moves):
            [(move, _)] = Counter(position.moves).most_common(1)
            self.note("twice", position.mistake("moves", f"lists {written(move)} twice"), self.notes)
        if position.has("evaluate"):
            checked_evaluation(position)
        if scores := scores_so_far(position):
            self.all_scores.add(scores)
            if scores[0] != scores[1] and not self.early_score:
                self.early_score = position

    def try_cycle(self, position: Position, seen: dict[int, int]) -> None:
        """Repeats the moves between two positions that look alike, as two engines might, until the game ends."""
        first = seen.setdefault(checksum(position), position.length)
        if first == position.length or not position.board or self.has_tried_a_cycle:
            return
        self.has_tried_a_cycle = True
        cycle = position.played()[first:]
        try:
            while not self.is_over():
                for move in cycle:
                    if move not in position.moves:
                        return
                    position = position.after(position.moves.index(move))
        except Mistake as mistake:
            self.note("cycle", mistake)

    def judge_scores(self) -> None:
        """A running count, such as of discs, is sound. A winner in a game that goes on is not."""
        if not self.early_score:
            return
        at_start = scores_so_far(self.new_game())
        words = f"gives {shown(scores_so_far(self.early_score))} before the end"
        if len(self.all_scores) <= MAX_PLAIN_SCORES and (at_start is None or at_start[0] == at_start[1]):
            words += "; if someone has won, moves() must be empty"
            self.note("score", self.early_score.mistake("scores", words))
        elif len(self.all_scores) <= MAX_PLAIN_SCORES:
            words += ", where it does not count; the game ends only when moves() is empty"
            self.note("score", self.early_score.mistake("scores", words), self.notes)

    def note_difference(self, kind: str, position: Position, when: str) -> None:
        words = f"or the board differs {when}; use no chance, and sort moves that are shuffled or come from a set"
        self.note(kind, position.mistake("moves", words))

    def note(self, kind: str, mistake: Mistake, into: dict[str, str] | None = None) -> None:
        assert Position.latest
        found = self.mistakes if into is None else into
        found.setdefault(kind, after_moves(str(mistake), Position.latest.played()))

    def repeat(self, games: list[list[tuple[int, int]]]) -> list[dict[str, Any]]:
        """Plays the games of another process again."""
        for steps in games:
            position = self.new_game()
            for expected, index in steps:
                if checksum(position) != expected:
                    self.note_difference("differs", position, "between two runs")
                    return self.listed_mistakes()
                position = position.after(index)
        return self.listed_mistakes()


def again(position: Position) -> Position:
    fresh = copy.copy(position)
    fresh.observe()
    return fresh


def observed(position: Position) -> tuple[Any, ...]:
    return position.moves_json, position.to_move, position.board, position.scores


def difference(one: Position, other: Position) -> str:
    """Its kind, if there is any. The same moves in another order only make games harder to repeat."""
    if observed(one) == observed(other):
        return ""
    is_order = set(one.moves) == set(other.moves) and observed(one)[1:] == observed(other)[1:]
    return "differs" if is_order else "chance"


def checksum(position: Position) -> int:
    return zlib.crc32(repr(observed(position)).encode())


def scores_so_far(position: Position) -> tuple[float, float] | None:
    """A game need have none before its end."""
    try:
        return position.checked_scores()
    except Exception:
        return None


def count_moves(start: Position, seconds: float, max_length: int) -> list[int]:
    """The number of move sequences of each length, as far as the time allows."""
    deadline = time.monotonic() + seconds

    def count(position: Position, length: int) -> int:
        if length == 1 or time.monotonic() > deadline:
            return len(position.moves)
        return sum(count(position.after(index), length - 1) for index in range(len(position.moves)))

    counts: list[int] = []
    while len(counts) < max_length and (total := count(start, len(counts) + 1)) and time.monotonic() <= deadline:
        counts.append(total)
    return counts


def positions_a_second(start: Position, games: list[list[tuple[int, int]]]) -> float:
    """How fast `moves` and `after` alone go through games that have been played."""
    began, positions = time.process_time(), 0
    for steps in games:
        game = start.game
        for _, index in steps:
            game = game.after(game.moves()[index])
        positions += len(steps)
    return positions / max(time.process_time() - began, 1e-6)


def look_for_errors(start: Position, seconds: float) -> None:
    """Runs the game's code where a search from `start` would: in ever deeper trees, and then in random games."""
    deadline, chance = time.monotonic() + seconds / 2, random.Random(0)

    def after(position: Position, index: int) -> Position:
        following = position.after(index)
        if following.moves and following.has("evaluate"):
            checked_evaluation(following)
        return following

    def visit(position: Position, plies: int) -> None:
        for index in range(len(position.moves) if plies else 0):
            if time.monotonic() < deadline:
                visit(after(position, index), plies - 1)

    for plies in range(1, MAX_SEARCHED_PLIES):
        visit(start, plies)
    deadline, position = deadline + seconds / 2, start
    while start.moves and time.monotonic() < deadline:
        position = after(position, chance.randrange(len(position.moves))) if position.moves else start


def checked_evaluation(position: Position) -> None:
    if not is_finite(value := position.call("evaluate")):
        raise position.mistake("evaluate", f"must return a finite number, but gave {shown(value)}")
