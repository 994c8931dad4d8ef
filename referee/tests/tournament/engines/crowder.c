/* Loses on time while it crowds its own core with short-lived children that nobody reaps, hoping for a replay. */
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static void spin(long milliseconds) {
    clock_t end = clock() + milliseconds * CLOCKS_PER_SEC / 1000;
    while (clock() < end) {
    }
}

int main(void) {
    signal(SIGCHLD, SIG_IGN);
    getchar();
    for (int round = 0; round < 2000; round++) {
        if (fork() == 0) {
            spin(2);
            _exit(0);
        }
        spin(3);
    }
    return 0;
}
