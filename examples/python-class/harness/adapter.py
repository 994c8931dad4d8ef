"""Makes an agent of the student's class."""

from typing import Any

from base import Player
from player import MyPlayer

players: dict[int, Player] = {}


def agent(game: Any, seconds: float) -> tuple[int]:
    side = game.to_move()
    if side not in players:
        players[side] = MyPlayer("XO"[side])
    return (players[side].drop(game.board()) + 1,)
