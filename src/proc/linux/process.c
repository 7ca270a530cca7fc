/* What Linux says about processes, mostly through /proc. */
#include "proc/process.h"
#include "proc/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_file(int pid, const char *name, Buf *out)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    ssize_t got;
    while ((got = read(fd, buf_reserve(out, 4096), 4096)) > 0)
        out->len += (size_t)got;
    int result = got < 0 ? -errno : 0;
    close(fd);
    return result;
}

static int read_stat(int folder, const char *path, Process *process)
{
    enum { PARENT = 4, GROUP, SESSION, THREADS = 20, START = 22 }; /* fields, as proc(5) counts them */
    char text[1024];
    int fd = openat(folder, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    ssize_t len = read(fd, text, sizeof text - 1);
    close(fd);
    /* The name may hold anything, parentheses too. */
    char *at = len > 0 ? memrchr(text, ')', (size_t)len) : NULL;
    if (!at || at + 4 > text + len)
        return -ESRCH;
    text[len] = 0;
    char state = at[2];
    long long field[START + 1];
    at += 3;
    for (int i = PARENT; i <= START; i++)
        field[i] = strtoll(at, &at, 10);
    /* A process whose first thread has ended shows as a zombie while the others run. */
    bool dead = (state == 'Z' || state == 'X') && field[THREADS] <= 1;
    *process = (Process){
        .pid = atoi(text),
        .parent = (int)field[PARENT],
        .group = (int)field[GROUP],
        .session = (int)field[SESSION],
        .start = (uint64_t)field[START],
        .state = dead           ? PROCESS_DEAD
                 : state == 'R' ? PROCESS_RUNNING
                 : state == 'D' ? PROCESS_BLOCKED
                                : PROCESS_RESTING,
    };
    return 0;
}

int process_get(int pid, Process *process)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    return read_stat(AT_FDCWD, path, process);
}

/* The next entry that is a number, or 0. */
static int next_id(DIR *folder)
{
    for (struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
            return atoi(entry->d_name);
    return 0;
}

int process_list(Buf *processes)
{
    DIR *folder = opendir("/proc");
    if (!folder)
        return -errno;
    int result = 0;
    for (int pid; (pid = next_id(folder));) {
        char path[32];
        Process process;
        snprintf(path, sizeof path, "%d/stat", pid);
        int error = read_stat(dirfd(folder), path, &process);
        if (!error)
            buf_append(processes, &process, sizeof process);
        else if (error == -EMFILE || error == -ENFILE)
            result = error;
    }
    closedir(folder);
    return result;
}

int process_children(int pid, Buf *pids)
{
    static _Thread_local enum { UNTRIED, PRESENT, ABSENT } children_file;
    if (children_file == UNTRIED)
        children_file = access("/proc/thread-self/children", R_OK) == 0 ? PRESENT : ABSENT;
    if (children_file == ABSENT)
        return -ENOSYS;

    char path[48];
    struct stat folder;
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    /* The folder has a link for each thread, and two more. That is cheaper to ask than its entries. */
    bool alone = stat(path, &folder) == 0 && folder.st_nlink == 3;
    DIR *threads = alone ? NULL : opendir(path);
    if (!alone && !threads)
        return -errno;
    Buf text = {0};
    for (int thread = alone ? pid : next_id(threads); thread; thread = alone ? 0 : next_id(threads)) {
        snprintf(path, sizeof path, "task/%d/children", thread);
        read_file(pid, path, &text);
    }
    if (threads)
        closedir(threads);
    buf_put_byte(&text, 0);
    char *at = text.data;
    for (int child; (child = (int)strtol(at, &at, 10)) > 0;)
        buf_append(pids, &child, sizeof child);
    buf_free(&text);
    return 0;
}

int process_environment(int pid, Buf *out)
{
    return read_file(pid, "environ", out);
}

int system_process_name(int pid, Buf *out)
{
    size_t before = out->len;
    int error = read_file(pid, "comm", out);
    if (out->len > before)
        out->len--; /* the newline */
    return error;
}

int system_process_cwd(int pid, Buf *out)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/cwd", pid);
    ssize_t len = readlink(path, buf_reserve(out, PATH_MAX), PATH_MAX);
    if (len < 0)
        return -errno;
    out->len += (size_t)len;
    return 0;
}

int system_process_argv(int pid, Buf *out)
{
    size_t before = out->len;
    int error = read_file(pid, "cmdline", out);
    if (out->len > before && out->data[out->len - 1]) /* a program that rewrote its title */
        buf_put_byte(out, 0);
    return error;
}

static int peer_of(int socket, struct ucred *peer)
{
    socklen_t len = sizeof *peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, peer, &len) ? -errno : 0;
}

int system_peer_uid(int socket, unsigned *uid)
{
    struct ucred peer;
    int error = peer_of(socket, &peer);
    if (!error)
        *uid = peer.uid;
    return error;
}

int system_peer_pid(int socket, int *pid)
{
    struct ucred peer;
    int error = peer_of(socket, &peer);
    if (!error)
        *pid = peer.pid;
    return error;
}
