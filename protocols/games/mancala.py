from __future__ import annotations

import copy


class Game:
    """Mancala, by the rules of Kalah. The first player has the bottom pits and the right store, and
    the second the top pits and the left store. A player takes all the seeds from one of their pits
    and sows them anticlockwise, one in each pit and in their own store, but not in the other's.

    If the last seed falls in their store, they move again. If it falls in an empty pit of theirs
    and the pit opposite has seeds, the seeds of both go to their store. When either row is empty,
    each player stores what is left in their own row, and the fuller store wins.

    A move is (pit), counted from 1 on the left as the board is drawn, for both players.
    """

    grid = "pits"
    row_labels = ["2nd", "", "1st"]

    def __init__(self, pits: int = 6, seeds: int = 4) -> None:
        if pits not in range(1, 13) or seeds not in range(1, 13):
            raise ValueError("`pits` and `seeds` must be from 1 to 12")
        self.pits = pits
        self.player = 0
        # In the order of sowing: the first player's pits and store, then the second's.
        self.seeds = ([seeds] * pits + [0]) * 2
        self.column_labels = ["", *(str(pit) for pit in range(1, pits + 1)), ""]

    def to_move(self) -> int:
        return self.player

    def moves(self) -> list[tuple[int]]:
        return [(pit,) for pit, seeds in enumerate(self.row(self.player), 1) if seeds]

    def after(self, move: tuple[int]) -> Game:
        game = copy.copy(self)
        seeds = game.seeds = self.seeds.copy()
        stores = self.pits, 2 * self.pits + 1
        store = stores[self.player]
        place = move[0] - 1 if self.player == 0 else store - move[0]

        in_hand, seeds[place] = seeds[place], 0
        while in_hand:
            place = (place + 1) % len(seeds)
            if place != stores[1 - self.player]:
                seeds[place] += 1
                in_hand -= 1

        opposite = 2 * self.pits - place
        if store - self.pits <= place < store and seeds[place] == 1 and seeds[opposite]:
            seeds[store] += 1 + seeds[opposite]
            seeds[place] = seeds[opposite] = 0
        if place != store:
            game.player = 1 - self.player
        if not any(game.row(0)) or not any(game.row(1)):
            first = sum(seeds[: self.pits + 1])
            game.seeds = [0] * self.pits + [first] + [0] * self.pits + [sum(seeds) - first]
        return game

    def scores(self) -> tuple[int, int]:
        return self.seeds[self.pits], self.seeds[-1]

    def board(self) -> list[list[str | None]]:
        right, left = self.scores()
        return [
            [None, *map(str, self.row(1)), None],
            [str(left), *[None] * self.pits, str(right)],
            [None, *map(str, self.row(0)), None],
        ]

    def evaluate(self) -> float:
        first, second = self.scores()
        return first - second

    def explain(self, move: tuple[int | str, ...]) -> str:
        if len(move) == 1 and move[0] in range(1, self.pits + 1):
            return "the pit is empty"
        return f"a move is one pit, from 1 to {self.pits}"

    def row(self, player: int) -> list[int]:
        """The seeds in a player's pits, from left to right."""
        return self.seeds[: self.pits] if player == 0 else self.seeds[-2 : self.pits : -1]
