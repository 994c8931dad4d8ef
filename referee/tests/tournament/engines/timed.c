/* The engine of the clock's tests and benchmarks.
 *
 * `timed HOW MS` takes MS of its own time over its first move, and resigns at its second. Its own time is its CPU time, its
 * children's included, and the sleep that it asks for. It logs that time in microseconds. HOW is one of `ways` below.
 *
 * `timed neighbour PERCENT` is no engine: it is busy for that much of every 100 ms, and ends after ten minutes. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 8 };

/* Microseconds of sleep and of children's CPU time. Shared with the children. */
static atomic_long *other_time;
static long goal;

static long microseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long own_time(void) { return microseconds(CLOCK_PROCESS_CPUTIME_ID) + *other_time; }

static void spin(clockid_t clock, long time) {
    for (long end = microseconds(clock) + time; microseconds(clock) < end;) {
    }
}

static void work(void) { spin(CLOCK_THREAD_CPUTIME_ID, 500); }

static void nap(long time) {
    usleep(time);
    *other_time += time;
}

static void *work_once(void *unused) {
    work();
    return unused;
}

static void *work_to_the_goal(void *unused) {
    while (own_time() < goal) work();
    return unused;
}

static void in_threads(void *(*task)(void *)) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, task, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void threads(void) { in_threads(work_to_the_goal); }

/* One child at a time, beside a parent that stays runnable. */
static void children(void) {
    if (fork() == 0) {
        work();
        work();
        *other_time += microseconds(CLOCK_PROCESS_CPUTIME_ID);
        _exit(0);
    }
    work();
    wait(NULL);
}

/* The kernel drops the CPU time of these. */
static void discarded_children(void) {
    signal(SIGCHLD, SIG_IGN);
    children();
}

static void one_sleep(void) { nap(goal - own_time()); }

static void naps(void) {
    work();
    nap(1000);
}

static void threads_and_naps(void) {
    in_threads(work_once);
    nap(4000);
}

/* Goes by the wall clock, as most engines do. */
static void wall_clock(void) {
    spin(CLOCK_MONOTONIC, goal - own_time());
    goal = 0;
}

static const struct {
    const char *name;
    void (*step)(void);
} ways[] = {
    {"work", work},
    {"threads", threads},
    {"children", children},
    {"discarded-children", discarded_children},
    {"sleep", one_sleep},
    {"naps", naps},
    {"threads-and-naps", threads_and_naps},
    {"wall-clock", wall_clock},
};

static void be_a_neighbour(long percent) {
    alarm(600);
    for (;;) {
        spin(CLOCK_MONOTONIC, percent * 1000);
        if (percent < 100) usleep((100 - percent) * 1000);
    }
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    if (strcmp(arguments[1], "neighbour") == 0) be_a_neighbour(atol(arguments[2]));
    void (*step)(void) = NULL;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (strcmp(arguments[1], ways[i].name) == 0) step = ways[i].step;
    }
    other_time = mmap(NULL, sizeof *other_time, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    char question[64];
    if (!step || other_time == MAP_FAILED || !fgets(question, sizeof question, stdin)) return 2;

    long start = own_time();
    goal = start + atol(arguments[2]) * 1000;
    while (own_time() < goal) step();
    fprintf(stderr, "%ld\n", own_time() - start);
    puts(question[0] == 'n' ? "(1 1 nil)" : "(2 2 nil)");
    fflush(stdout);
    if (fgets(question, sizeof question, stdin)) puts("loss");
    return 0;
}
