/* The rules of five-in-a-row. */

#include "game.h"

#include <string.h>

const char GAME_NAME[] = "five-in-a-row";

static const int DIRECTIONS[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

Game new_game(int size, const char *rules) {
    Game game = {.size = size, .turn = 'X', .rules = rules};
    for (int row = 1; row <= size; row++) memset(&game.board[row][1], '.', (size_t)size);
    return game;
}

int legal_moves(const Game *game, Move moves[MOST_MOVES]) {
    int count = 0;
    for (int row = 1; row <= game->size; row++) {
        for (int column = 1; column <= game->size; column++) {
            if (game->board[row][column] == '.') moves[count++] = (Move){2, {row, column}};
        }
    }
    return count;
}

void play(Game *game, Move move) {
    game->board[move.at[0]][move.at[1]] = game->turn;
    game->turn = game->turn == 'X' ? 'O' : 'X';
    game->moves_played++;
    game->last = move;
}

/* Counts the pieces in a line beyond a square that are like the one on it. */
static int run(const Game *game, int row, int column, int up, int right) {
    if (game->board[row + up][column + right] != game->board[row][column]) return 0;
    return 1 + run(game, row + up, column + right, up, right);
}

bool is_won(const Game *game) {
    int row = game->last.at[0], column = game->last.at[1];
    for (int d = 0; d < 4 && game->moves_played > 0; d++) {
        int up = DIRECTIONS[d][0], right = DIRECTIONS[d][1];
        int length = 1 + run(game, row, column, up, right) + run(game, row, column, -up, -right);
        if (length == 5 || (length > 5 && !strstr(game->rules, "exact_five=true"))) return true;
    }
    return false;
}
