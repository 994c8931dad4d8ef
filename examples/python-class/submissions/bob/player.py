from base import Player


class MyPlayer(Player):
    def drop(self, rows: list[list[str]]) -> int:
        return rows[0].index("")
