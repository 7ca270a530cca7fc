/* The facilities that only Linux has. portable/system.c does without them. */
#include "proc/system.h"
#include "proc/unix/named_pipe.h"
#include "proc/unix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void system_close_from(int fd)
{
    closefrom(fd);
}

int system_memory_file(const char *label)
{
    int fd = memfd_create(label, MFD_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

void system_release_range(int fd, uint64_t at, uint64_t len)
{
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)at, (off_t)len);
}

/* The child borrows our memory, so the cost does not grow with our size. */
int spawn_fork(const SpawnOptions *options, SpawnFailure *failure)
{
    pid_t pid = vfork();
    if (pid == 0) {
        spawn_become(options, -1, failure);
        _exit(127);
    }
    return pid < 0 ? -errno : pid;
}

/* /proc names the pipe, so there is never a file to leave behind. */
int named_pipe_open(NamedPipe *named)
{
    int fds[2];
    if (pipe2(fds, O_CLOEXEC))
        return -errno;
    *named = (NamedPipe){.reader = fds[0], .writer = fds[1]};
    buf_printf(&named->path, "/proc/%d/fd/%d", getpid(), named->writer);
    return 0;
}
