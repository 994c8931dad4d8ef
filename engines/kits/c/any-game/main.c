/* A starter engine for any game. It plays at random: put your search in choose_move.
 *
 * The referee writes one JSON object a line, and reads one a line. Print anything else
 * that you like: it goes to your log. `referee check` builds and tests this folder. */

#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "json.h"

/* YOUR SEARCH GOES HERE. Return one of the legal moves. The question also has "you" (0 if you moved
 * first), "moves" (all so far), "board" (rows, the top one first) and "safe_ms" (what this move may
 * take). atoi(json_item(move, 0)) is the first number of a move. */
static Json choose_move(Json question) {
    Json legal = json_field(question, "legal");
    return json_item(legal, rand() % json_count(legal));
}

int main(void) {
    const char *seed = getenv("REFEREE_SEED");
    srand(seed ? (unsigned)atoi(seed) : 0);
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        Json move = choose_move(line);
        printf("{\"move\": %.*s}\n", (int)(json_end(move) - move), move);
        fflush(stdout);
    }
    free(line);
    return 0;
}
