/* The rules of Konane. */

#include "game.h"

#include <string.h>

const char GAME_NAME[] = "konane";

static const int DIRECTIONS[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

Game new_game(int size, const char *rules) {
    Game game = {.size = size, .turn = 'X', .rules = rules};
    for (int row = 1; row <= size; row++) {
        for (int column = 1; column <= size; column++) game.board[row][column] = (row + column) % 2 ? 'X' : 'O';
    }
    return game;
}

static char enemy(const Game *game) {
    return game->turn == 'X' ? 'O' : 'X';
}

/* X removes a piece from the middle or a corner, and O one next to the gap. */
static int removals(const Game *game, Move *moves) {
    int count = 0;
    if (game->moves_played == 0) {
        int n = game->size, corner = strstr(game->rules, "first_removal=traditional") ? n : 1;
        moves[count++] = (Move){2, {n / 2, n / 2 + 1}};
        moves[count++] = (Move){2, {n / 2 + 1, n / 2}};
        moves[count++] = (Move){2, {1, corner}};
        moves[count++] = (Move){2, {n, n + 1 - corner}};
        return count;
    }
    for (int d = 0; d < 4; d++) {
        int row = game->last.at[0] + DIRECTIONS[d][0], column = game->last.at[1] + DIRECTIONS[d][1];
        if (game->board[row][column]) moves[count++] = (Move){2, {row, column}};
    }
    return count;
}

/* One piece's jumps. Each place where it could stop is a move. */
static int jumps(const Game *game, int row, int column, Move *moves) {
    int count = 0;
    for (int d = 0; d < 4; d++) {
        int up = DIRECTIONS[d][0], right = DIRECTIONS[d][1], r = row, c = column;
        while (game->board[r + up][c + right] == enemy(game) && game->board[r + 2 * up][c + 2 * right] == '.') {
            r += 2 * up;
            c += 2 * right;
            moves[count++] = (Move){4, {row, column, r, c}};
        }
    }
    return count;
}

int legal_moves(const Game *game, Move moves[MOST_MOVES]) {
    if (game->moves_played < 2) return removals(game, moves);
    int count = 0;
    for (int row = 1; row <= game->size; row++) {
        for (int column = 1; column <= game->size; column++) {
            if (game->board[row][column] == game->turn) count += jumps(game, row, column, moves + count);
        }
    }
    return count;
}

void play(Game *game, Move move) {
    int r = move.at[0], c = move.at[1];
    game->board[r][c] = '.';
    if (move.length == 4) {
        int up = (move.at[2] > r) - (move.at[2] < r), right = (move.at[3] > c) - (move.at[3] < c);
        for (; r != move.at[2] || c != move.at[3]; r += up, c += right) game->board[r][c] = '.';
        game->board[r][c] = game->turn;
    }
    game->turn = enemy(game);
    game->moves_played++;
    game->last = move;
}

bool is_won(const Game *game) {
    Move moves[MOST_MOVES];
    return legal_moves(game, moves) == 0;
}
