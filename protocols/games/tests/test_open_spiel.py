"""The adapter for OpenSpiel."""

import copy
import random
import re
import unittest

import open_spiel_game
import pyspiel
from open_spiel_game import Game

KINDS = pyspiel.registered_games()
PLAYABLE = [kind.short_name for kind in KINDS if not open_spiel_game.obstacle(kind)]


def play(game, *words):
    for word in words:
        game = game.after((word,))
    return game


class Adapter(unittest.TestCase):
    def test_every_game_plays_to_its_end_with_moves_that_depend_on_no_earlier_game(self):
        self.assertEqual(len(PLAYABLE), 31)
        for name in PLAYABLE:
            with self.subTest(name):
                start, rng = Game(name), random.Random(3)
                self.assertEqual(start.to_move(), 0)
                for _ in range(2):
                    self.check_game(start, Game(name), rng)

    def check_game(self, game, fresh, rng):
        shape = hasattr(game, "board") and [len(row) for row in game.board()]
        self.assertEqual(bool(shape), game.name not in ("dots_and_boxes", "hive"))
        while moves := game.moves():
            self.assertEqual(len(set(moves)), len(moves))
            self.assertEqual(moves, fresh.moves())
            move = rng.choice(moves)
            self.assertTrue(type(move[0]) is int or re.fullmatch("[a-z][a-z0-9-]{0,15}", move[0]), move)
            game, fresh = game.after(move), fresh.after(move)
            if shape:
                self.assertEqual([len(row) for row in game.board()], shape, game.state)
        self.assertTrue(game.state.is_terminal())
        self.assertEqual(sum(game.scores()), 0)
        if shape:
            self.assertEqual(len(set(shape)), 1)
            self.assertTrue(any(cell for row in game.board() for cell in row))

    def test_the_others_are_refused_by_name_with_the_reason(self):
        for kind in KINDS:
            if kind.short_name not in PLAYABLE:
                with self.assertRaisesRegex(ValueError, f"`{kind.short_name}` cannot be played: it"):
                    Game(kind.short_name)
        for name, options, reason in [
            ("backgammon", {}, "chance"),
            ("kuhn_poker", {}, "hidden information"),
            ("oshi_zumo", {}, "take turns"),
            ("chesss", {}, "no game `chesss`.* chess,"),
            ("chess", {"chess960": True}, "chance"),
            ("chinese_checkers", {"players": 3}, "3 players"),
            ("go", {"size": 9}, "no option `size`.*board_size"),
            ("go", {"komi": "six"}, "`komi` must be"),
        ]:
            with self.assertRaisesRegex(ValueError, reason):
                Game(name, **options)

    def test_white_is_the_first_player_in_chess(self):
        game = play(Game("chess"), "e2e4", "e7e5", "d1h5", "b8c6", "f1c4", "g8f6", "h5f7")
        self.assertEqual((game.moves(), game.scores(), game.evaluate()), ([], (1, -1), 1))
        self.assertEqual(game.board()[1], ["p", "p", "p", "p", "", "Q", "p", "p"])

    def test_go_takes_options_and_its_labels_name_its_moves(self):
        game = play(Game("go", board_size=9, komi=6), "j2", "pass")
        self.assertEqual(game.board()[game.row_labels.index("2")][game.column_labels.index("j")], "X")
        self.assertEqual(len(Game("go", board=5).moves()), 26)
        self.assertFalse(hasattr(game, "evaluate"))

    def test_a_copy_has_a_state_of_its_own(self):
        game = Game("tic_tac_toe")
        copy.deepcopy(game).state.apply_action(0)
        self.assertEqual(len(game.moves()), 9)
