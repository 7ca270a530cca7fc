#include "wire/daemon.h"

#include "base/base.h"
#include "wire/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

extern char **environ;

/* What `ps` shows is the memory of argv, and of the environment after it where argv is too short. */
static void retitle(char **argv, const char *title)
{
    char *end = argv[0] + strlen(argv[0]) + 1;
    for (char **word = argv + 1; *word; word++)
        end += strlen(*word) + 1;
    for (char **entry = environ; *entry == end && (size_t)(end - argv[0]) <= strlen(title); entry++) {
        end += strlen(*entry) + 1;
        *entry = xstrdup(*entry);
    }
    memset(argv[0], 0, (size_t)(end - argv[0]));
    snprintf(argv[0], (size_t)(end - argv[0]), "%s", title);
}

void daemon_exec(const char *part, const DaemonSetup *setup, const int fds[3])
{
    int lifted[3];
    for (int i = 0; i < 3; i++)
        lifted[i] = fds[i] < 0 ? -1 : fcntl(fds[i], F_DUPFD_CLOEXEC, DAEMON_CALLER_FD + 1);
    int null = open("/dev/null", O_RDWR);
    for (int fd = 0; fd < 3; fd++)
        dup2(null, fd);
    for (int i = 0; i < 3; i++)
        if (dup2(lifted[i], DAEMON_PEER_FD + i) < 0)
            close(DAEMON_PEER_FD + i);
    const char *argv[] = {part, setup->socket, xstrdup(setup->config), setup->binary, NULL};
    if (setup->main) {
        retitle(setup->argv, part);
        _exit(setup->main((int)COUNT(argv) - 1, (char **)argv));
    }
    execv(setup->binary, (char **)argv);
    execv("/proc/self/exe", (char **)argv); /* the binary was removed while we ran */
    _exit(127);
}

int daemon_start(const char *part, const DaemonSetup *setup, int *peer)
{
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) < 0)
        return -errno;
    int pid = fork(), error = errno;
    if (!pid)
        daemon_exec(part, setup, (int[]){pair[1], -1, -1});
    close(pair[1]);
    if (pid < 0) {
        close(pair[0]);
        return -error;
    }
    *peer = pair[0];
    return pid;
}

DaemonSetup daemon_enter(char **argv)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    setsid();
    return (DaemonSetup){.socket = argv[1], .config = argv[2], .binary = argv[3]};
}
