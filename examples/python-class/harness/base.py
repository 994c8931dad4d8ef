"""The course's own base class, which knows nothing of the referee."""


class Player:
    def __init__(self, piece: str) -> None:
        self.piece = piece

    def drop(self, rows: list[list[str]]) -> int:
        """Choose a column, from 0. The top row comes first."""
        raise NotImplementedError
