/* A starter engine. It plays at random: put your search in choose_move.
 *
 * The referee writes one question a line, and reads one reply a line. Print anything
 * else that you like: it goes to your log. `referee check` builds and tests this folder. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

/* YOUR SEARCH GOES HERE. To look ahead, play a move on a copy: Game next = *game;
 * REFEREE_MOVE_MS and REFEREE_AVERAGE_MS in the environment are your time limits. */
static Move choose_move(const Game *game) {
    Move moves[MOST_MOVES];
    int count = legal_moves(game, moves);
    return moves[rand() % count];
}

static bool is_legal(const Game *game, Move move) {
    Move moves[MOST_MOVES];
    for (int i = legal_moves(game, moves) - 1; i >= 0; i--) {
        if (memcmp(&moves[i], &move, sizeof move) == 0) return true;
    }
    return false;
}

/* Answers the opponent's move, which is empty if we move first. */
static void reply(Game *game, Move theirs) {
    if (theirs.length > 0) {
        if (!is_legal(game, theirs)) {
            puts("forfeit");
            return;
        }
        play(game, theirs);
        if (is_won(game)) {
            puts("loss");
            return;
        }
    }
    Move ours = choose_move(game);
    play(game, ours);
    putchar('(');
    for (int i = 0; i < ours.length; i++) printf("%d ", ours.at[i]);
    puts(is_won(game) ? "win)" : "nil)");
}

/* Reads the numbers at the start of a text such as "(4 5)". */
static Move parse_move(const char *text) {
    Move move = {0};
    move.length = sscanf(text, "(%d %d %d %d", &move.at[0], &move.at[1], &move.at[2], &move.at[3]);
    return move;
}

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value ? value : otherwise;
}

int main(void) {
    if (strcmp(setting("REFEREE_GAME", GAME_NAME), GAME_NAME) != 0) {
        fprintf(stderr, "This engine plays %s: add --game %s\n", GAME_NAME, GAME_NAME);
        return 1;
    }
    srand((unsigned)atoi(setting("REFEREE_SEED", "0")));
    Game game = new_game(atoi(setting("REFEREE_BOARD", "8")), setting("REFEREE_RULES", ""));
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "(opening")) { /* Moves already played. It takes no reply. */
            for (const char *at = strchr(line + 1, '('); at; at = strchr(at + 1, '(')) play(&game, parse_move(at));
        } else {
            reply(&game, parse_move(line));
            fflush(stdout);
        }
    }
    return 0;
}
