/* Plain POSIX, in place of the facilities in linux/system.c. */
#include "proc/system.h"
#include "proc/process.h"
#include "proc/unix/named_pipe.h"
#include "proc/unix/spawn.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void system_adopt_orphans(void)
{
}

void system_close_from(int fd)
{
    DIR *folder = opendir("/dev/fd");
    if (!folder) {
        for (long last = sysconf(_SC_OPEN_MAX); fd < last; fd++)
            close(fd);
        return;
    }
    for (struct dirent *entry; (entry = readdir(folder));) {
        int open_fd = entry->d_name[0] == '.' ? -1 : atoi(entry->d_name);
        if (open_fd >= fd && open_fd != dirfd(folder))
            close(open_fd);
    }
    closedir(folder);
}

static void put_temporary_folder(Buf *path)
{
    const char *folder = getenv("TMPDIR");
    buf_printf(path, "%s", folder && folder[0] == '/' ? folder : P_tmpdir);
}

/* Shared memory on macOS cannot grow or be written to, so this is a file without a name. */
int system_memory_file(const char *label)
{
    Buf path = {0};
    put_temporary_folder(&path);
    buf_printf(&path, "/%s-XXXXXX", label);
    int fd = mkostemp(path.data, O_CLOEXEC);
    if (fd < 0)
        fd = -errno;
    else
        unlink(path.data);
    buf_free(&path);
    return fd;
}

void system_release_range(int fd, uint64_t at, uint64_t len)
{
#ifdef F_PUNCHHOLE
    enum { BLOCK = 4096 }; /* only whole blocks can go */
    uint64_t first = (at + BLOCK - 1) / BLOCK * BLOCK, end = (at + len) / BLOCK * BLOCK;
    if (first < end)
        fcntl(fd, F_PUNCHHOLE, &(fpunchhole_t){.fp_offset = (off_t)first, .fp_length = (off_t)(end - first)});
#else
    fallocate(fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)at, (off_t)len);
#endif
}

/* A failure comes back through a pipe, which a successful exec closes. */
int spawn_fork(const SpawnOptions *options, SpawnFailure *failure)
{
    int report[2], error = uv_pipe(report, 0, 0);
    if (error)
        return error;
    pid_t pid = fork();
    if (pid == 0) {
        spawn_become(options, report[1], failure);
        _exit(write(SPAWN_KEPT_FD, failure, sizeof *failure) < 0 ? 126 : 127);
    }
    error = pid < 0 ? -errno : 0;
    close(report[1]);
    if (read(report[0], failure, sizeof *failure) != sizeof *failure)
        failure->error = 0;
    close(report[0]);
    return error ? error : pid;
}

/* Removes the FIFOs of processes that were killed before they could. */
static void sweep_fifos(const char *path)
{
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *prefix = "lunette-fifo-";
        if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0)
            continue;
        struct stat info;
        int pid = atoi(entry->d_name + strlen(prefix));
        if (pid > 1 && process_signal(pid, 0) == -ESRCH &&
            fstatat(dirfd(folder), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISFIFO(info.st_mode) && info.st_uid == geteuid())
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder)
        closedir(folder);
}

int named_pipe_open(NamedPipe *named)
{
    static _Thread_local bool swept;
    *named = (NamedPipe){.reader = -1, .is_file = true};
    put_temporary_folder(&named->path);
    if (!swept)
        sweep_fifos(named->path.data);
    swept = true;

    unsigned long long random = 0;
    uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    buf_printf(&named->path, "/lunette-fifo-%d-%llx", getpid(), random);
    const char *path = named->path.data;
    bool made = mkfifo(path, 0600) == 0;
    if (made && (named->reader = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) >= 0 &&
        (named->writer = open(path, O_WRONLY | O_CLOEXEC)) >= 0)
        return 0;
    int error = -errno;
    if (named->reader >= 0)
        close(named->reader);
    if (made)
        unlink(path);
    buf_free(&named->path);
    return error;
}
