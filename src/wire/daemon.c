#include "wire/daemon.h"

#include "wire/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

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
    const char *argv[] = {part, setup->socket, setup->config, setup->binary, NULL};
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
