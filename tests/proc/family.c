/* family SHAPE COUNT: makes a tree of processes that wait, prints "ready", and waits too.
 *   wide     COUNT children
 *   deep     a chain of COUNT descendants
 *   threads  a child from each of COUNT threads; its one argument is that thread's id
 *   growing  a chain in which each process starts the next, up to COUNT; ready at once */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *self;

static _Noreturn void rest(void)
{
    sleep(120); /* a failed spec must not leave them for ever */
    _exit(0);
}

static void announce(void)
{
    puts("ready");
    fflush(stdout);
}

static void *fork_from_thread(void *unused)
{
    char id[16] = "0";
#ifdef __linux__
    snprintf(id, sizeof id, "%d", gettid());
#endif
    if (fork() == 0)
        execl(self, self, id, (char *)NULL);
    rest();
    return unused;
}

int main(int argc, char **argv)
{
    self = argv[0];
    if (argc < 3) {
        announce();
        rest();
    }
    int count = atoi(argv[2]);
    if (strcmp(argv[1], "threads") == 0) {
        for (pthread_t thread; count-- > 0;)
            pthread_create(&thread, NULL, fork_from_thread, NULL);
        rest();
    }
    if (strcmp(argv[1], "growing") == 0)
        announce();
    int wide = strcmp(argv[1], "wide") == 0;
    while (count-- > 0)
        if ((fork() == 0) == wide)
            rest();
    if (strcmp(argv[1], "growing") != 0)
        announce();
    rest();
}
