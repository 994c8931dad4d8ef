"""A starter engine. It plays at random: put your search in choose_move.

The referee writes one question a line, and reads one reply a line. Print anything
else that you like: it goes to your log. `referee check` tests this folder.
"""

import os
import random
import re
import sys

from game import NAME, Game, Move


def choose_move(game: Game) -> Move:
    """YOUR SEARCH GOES HERE. To look ahead, play a move on game.copy().

    REFEREE_MOVE_MS and REFEREE_AVERAGE_MS in the environment are your time limits.
    """
    return random.choice(game.legal_moves())


def reply(game: Game, theirs: Move) -> str:
    """Answer the opponent's move, which is empty if we move first."""
    if theirs:
        if theirs not in game.legal_moves():
            return "forfeit"
        game.play(theirs)
        if game.is_won():
            return "loss"
    ours = choose_move(game)
    game.play(ours)
    flag = "win" if game.is_won() else "nil"
    return f"({' '.join(map(str, ours))} {flag})"


def parse_move(text: str) -> Move:
    """Read the numbers in a text such as "(4 5)"."""
    return tuple(int(number) for number in re.findall(r"-?\d+", text))


def main() -> None:
    """Play one game."""
    if os.environ.get("REFEREE_GAME", NAME) != NAME:
        sys.exit(f"This engine plays {NAME}: add --game {NAME}")
    random.seed(os.environ.get("REFEREE_SEED"))
    size = int(os.environ.get("REFEREE_BOARD", "8"))
    game = Game(size, os.environ.get("REFEREE_RULES", ""))
    for line in sys.stdin:
        if line.startswith("(opening"):  # Moves already played. It takes no reply.
            for move in line.split("(")[2:]:
                game.play(parse_move(move))
        else:
            print(reply(game, parse_move(line)), flush=True)


if __name__ == "__main__":
    main()
