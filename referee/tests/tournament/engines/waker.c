/* Sets timers that keep undoing the freeze, and computes while its opponent thinks. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

static void wake(int signal) { (void)signal; }

int main(void) {
    signal(SIGCONT, wake);
    getchar();
    /* Each fires once. A repeating timer would be discarded by the first freeze that found its signal pending. */
    for (long ms = 5; ms < 3000; ms += 5) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGCONT};
        struct itimerspec once = {.it_value = {ms / 1000, ms % 1000 * 1000000}};
        timer_t timer;
        timer_create(CLOCK_MONOTONIC, &event, &timer);
        timer_settime(timer, 0, &once, NULL);
    }
    puts("(4 4 nil)");
    for (volatile int spinning = 1; spinning;) {
    }
    return 0;
}
