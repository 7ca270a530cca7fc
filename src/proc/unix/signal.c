#include "proc/process.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

_Static_assert(PROCESS_TERM == SIGTERM && PROCESS_KILL == SIGKILL, "callers pass the system's numbers");

int process_signal(int pid, int signal)
{
    if (pid == -getpgrp())
        return -EPERM;
    int number = signal == PROCESS_STOP ? SIGSTOP : signal == PROCESS_CONTINUE ? SIGCONT : signal;
    return kill(pid, number) ? -errno : 0;
}

void process_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 50 * 1000}, NULL);
}
