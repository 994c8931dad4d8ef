/* The rules. Row 1 is at the bottom and column 1 on the left. */

#ifndef GAME_H
#define GAME_H

#include <stdbool.h>

enum { LARGEST_BOARD = 20, MOST_MOVES = 800 };

extern const char GAME_NAME[];

/* (row column) has length 2, and a jump (r1 c1 r2 c2) length 4. The rest of `at` is 0. */
typedef struct {
    int length;
    int at[4];
} Move;

typedef struct {
    int size;
    /* 'X', 'O' or '.', with a border of zeros all round, so that no step falls off it. */
    char board[LARGEST_BOARD + 2][LARGEST_BOARD + 2];
    char turn;
    int moves_played;
    Move last;
    const char *rules;
} Game;

Game new_game(int size, const char *rules);

/* Fills `moves`, and returns how many there are. */
int legal_moves(const Game *game, Move moves[MOST_MOVES]);

/* Plays a legal move. */
void play(Game *game, Move move);

/* Whether the last move won. */
bool is_won(const Game *game);

#endif
