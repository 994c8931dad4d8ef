"""The shipped games, against published move counts and against OpenSpiel."""

import copy
import random
import unittest

import checkers
import connect_four
import hex
import mancala
import othello
import pyspiel

GAMES = 1000


def count(game, depth):
    moves = game.moves()
    return len(moves) if depth == 1 else sum(count(game.after(move), depth - 1) for move in moves)


def name(row, column):
    return f"{chr(96 + column)}{row}"


class Counts(unittest.TestCase):
    def check(self, game, counts):
        self.assertEqual([count(game, depth + 1) for depth in range(len(counts))], counts)

    def test_othello(self):
        self.check(othello.Game(), [4, 12, 56, 244, 1396, 8200, 55092, 390216])

    def test_connect_four(self):
        self.check(connect_four.Game(), [7, 49, 343, 2401, 16807, 117649, 823536])

    def test_mancala(self):
        self.check(mancala.Game(), [6, 35, 185, 942, 4690, 23233, 114430])

    def test_checkers(self):
        self.check(checkers.Game(), [7, 49, 302, 1469, 7361, 36768])

    def test_hex(self):
        self.check(hex.Game(board=5), [25, 600, 13800])


class AgainstOpenSpiel(unittest.TestCase):
    def check(self, start, spiel_name, actions_of, games=GAMES):
        """`actions_of` gives OpenSpiel's texts for a move, which it may split into several actions."""
        spiel_game, rng, results = pyspiel.load_game(spiel_name), random.Random(1), set()
        for _ in range(games):
            game, state = start, spiel_game.new_initial_state()
            while moves := game.moves():
                self.assertEqual(game.to_move(), state.current_player())
                self.assertEqual(len(set(moves)), len(moves))
                paths, move = [actions_of(game, move) for move in moves], rng.choice(moves)
                for step, text in enumerate(actions_of(game, move)):
                    theirs = {state.action_to_string(action): action for action in state.legal_actions()}
                    self.assertEqual({path[step] for path in paths}, set(theirs), state)
                    state.apply_action(theirs[text])
                    paths = [path for path in paths if path[step] == text]
                game = game.after(move)
            self.assertTrue(state.is_terminal(), state)
            first, second = game.scores()
            self.assertEqual((first > second) - (first < second), state.returns()[0], state)
            results.add(state.returns()[0])
        self.assertLessEqual({-1, 1}, results)

    def test_othello(self):
        self.check(othello.Game(), "othello", lambda _, move: [name(9 - move[0], move[1]) if move[1:] else "pass"])

    def test_connect_four(self):
        def actions(game, move):
            return [f"{'xo'[game.to_move()]}{move[0] - 1}"]

        self.check(connect_four.Game(), "connect_four", actions)
        self.check(connect_four.Game(4, 5, 3), "connect_four(rows=4,columns=5,x_in_row=3)", actions, 100)

    def test_mancala(self):
        self.check(mancala.Game(), "mancala", lambda game, move: [str(14 - move[0] if game.to_move() else move[0])])

    def test_checkers(self):
        def actions(_, move):
            return [name(*move[hop : hop + 2]) + name(*move[hop + 2 : hop + 4]) for hop in range(0, len(move) - 2, 2)]

        self.check(checkers.Game(draw_after=40), "checkers", actions)

    def test_hex(self):
        def actions(game, move):
            return [name(game.size + 1 - move[0], move[1]) if move[1:] else "swap"]

        self.check(hex.Game(board=5, swap=True), "hex(board_size=5,swap=true)", actions)
        self.check(hex.Game(), "hex", actions, 20)


class Contract(unittest.TestCase):
    STARTS = [othello.Game(6), connect_four.Game(), mancala.Game(4, 9), checkers.Game(6), hex.Game(4, True)]

    def test_after_leaves_its_position_alone_and_the_labels_fit(self):
        for game in self.STARTS:
            rng = random.Random(2)
            while moves := game.moves():
                before = copy.deepcopy(vars(game))
                following = rng.choice([game.after(move) for move in moves])
                game.evaluate()
                self.assertTrue(game.explain(("nonsense", 99)))
                self.assertEqual(vars(game), before)
                game = following
            self.assertEqual({len(row) for row in game.board()}, {len(game.column_labels)})

    def test_bad_options_are_value_errors(self):
        for module, option in [(othello, "board"), (connect_four, "rows"), (mancala, "pits"), (hex, "swap")]:
            for value in [-1, "8", 1000]:
                with self.assertRaisesRegex(ValueError, option):
                    module.Game(**{option: value})

    def test_hex_counts_the_stones_that_each_needs(self):
        game = hex.Game(3).after((2, 2)).after((1, 1)).after((3, 3))
        self.assertEqual((game.stones_needed(0), game.stones_needed(1)), (1, 2))
