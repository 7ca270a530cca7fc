/* The facilities that only Linux has. portable/system.c does without them. */
#include "proc/system.h"
#include "proc/unix/named_pipe.h"
#include "proc/unix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MANY_DESCRIPTORS = 128 };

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

typedef struct {
    SpawnOptions options;
    SpawnFailure *failure;
    char terminal[64];
} Bare;

static int become_bare(void *data)
{
    Bare *bare = data;
    if (close_range(0, ~0U, CLOSE_RANGE_UNSHARE) || open(bare->terminal, O_RDWR | O_NOCTTY) != 0) {
        *bare->failure = (SpawnFailure){.step = PTY_STEP_OPEN, .error = -errno};
    } else {
        memset(bare->options.fds, 0, sizeof bare->options.fds);
        spawn_become(&bare->options, -1, bare->failure);
    }
    return 127;
}

/* A child that needs only its terminal starts with no descriptors and opens that again. Copying ours, two for
 * every pane, would make opening many panes quadratic. */
static int fork_bare(Bare *bare)
{
    size_t size = 256 << 10;
    for (char *const *word = bare->options.argv; *word; word++)
        size += 2 * sizeof *word; /* a script's argv is copied */
    char *stack = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return -errno;
    int pid = clone(become_bare, stack + size, CLONE_VM | CLONE_VFORK | CLONE_FILES | SIGCHLD, bare);
    pid = pid < 0 ? -errno : pid;
    munmap(stack, size);
    return pid;
}

/* The child borrows our memory, so the cost does not grow with our size. */
int spawn_fork(const SpawnOptions *options, SpawnFailure *failure)
{
    Bare bare = {*options, failure, ""};
    if (options->terminal && options->fds[0] >= MANY_DESCRIPTORS && close_range(~0U, ~0U, 0) == 0 &&
        ttyname_r(options->fds[0], bare.terminal, sizeof bare.terminal) == 0)
        return fork_bare(&bare);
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
