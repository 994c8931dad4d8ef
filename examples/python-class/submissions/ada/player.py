from base import Player


class MyPlayer(Player):
    def drop(self, rows: list[list[str]]) -> int:
        return min((column for column, cell in enumerate(rows[0]) if not cell), key=lambda column: abs(column - 3))
