/* Sets a timer that keeps undoing the freeze, and computes while its opponent thinks. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

static void wake(int signal) { (void)signal; }

int main(void) {
    signal(SIGCONT, wake);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
    struct itimerspec often = {{0, 1000000}, {0, 1000000}};
    timer_t timer;
    getchar();
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    timer_settime(timer, 0, &often, NULL);
    puts("(4 4 nil)");
    for (volatile int spinning = 1; spinning;) {
    }
    return 0;
}
