/* What macOS says about processes, through libproc and sysctl. */
#include "proc/process.h"
#include "proc/system.h"

#include <errno.h>
#include <libproc.h>
#include <sys/proc.h>
#include <sys/socket.h>
#include <sys/sysctl.h>
#include <sys/un.h>
#include <unistd.h>

static int read_info(int pid, int flavor, void *info, int size)
{
    errno = ESRCH;
    return proc_pidinfo(pid, flavor, 0, info, size) == size ? 0 : -errno;
}

/* sysctl, because libproc tells nothing of another user's process, which may have children of ours. */
int process_get(int pid, Process *process)
{
    struct kinfo_proc info;
    size_t size = sizeof info;
    if (sysctl((int[]){CTL_KERN, KERN_PROC, KERN_PROC_PID, pid}, 4, &info, &size, NULL, 0))
        return -errno;
    if (size != sizeof info)
        return -ESRCH;
    struct timeval start = info.kp_proc.p_starttime;
    *process = (Process){
        .pid = pid,
        .parent = info.kp_eproc.e_ppid,
        .group = info.kp_eproc.e_pgid,
        .session = getsid(pid),
        .start = (uint64_t)start.tv_sec * 1000000 + (uint64_t)start.tv_usec,
        /* A process that sleeps shows as running here, until it is stopped. */
        .state = info.kp_proc.p_stat == SZOMB   ? PROCESS_DEAD
                 : info.kp_proc.p_stat == SSTOP ? PROCESS_RESTING
                                                : PROCESS_RUNNING,
    };
    return 0;
}

/* The children of `parent`, or every process if that is 0. Both calls return a count of pids, not of bytes,
 * and say nothing when the buffer was too small. */
static int list_pids(int parent, Buf *pids)
{
    for (int room = 256;; room *= 2) {
        int size = room * (int)sizeof(pid_t);
        char *at = buf_reserve(pids, (size_t)size);
        int count = parent ? proc_listchildpids(parent, at, size) : proc_listallpids(at, size);
        if (count < 0)
            return -errno;
        if (count < room) {
            pids->len += (size_t)count * sizeof(pid_t);
            return 0;
        }
    }
}

int process_children(int pid, Buf *pids)
{
    return list_pids(pid, pids);
}

int process_list(Buf *processes)
{
    Buf pids = {0};
    Process process;
    int error = list_pids(0, &pids);
    for (size_t i = 0; i < pids.len / sizeof(pid_t); i++)
        if (process_get(((pid_t *)(void *)pids.data)[i], &process) == 0)
            buf_append(processes, &process, sizeof process);
    buf_free(&pids);
    return error;
}

/* The kernel gives a count, the program's path, NULs for padding, that many words and then the environment.
 */
static int read_arguments(int pid, Buf *argv, Buf *environment)
{
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid}, count;
    size_t size = 0;
    if (sysctl(name, 3, NULL, &size, NULL, 0))
        return -errno;
    Buf all = {0};
    size += 4096; /* with no room to spare, the kernel gives the end and not the start */
    int error = sysctl(name, 3, buf_reserve(&all, size + 1), &size, NULL, 0) ? -errno : 0;
    if (!error && size > sizeof count) {
        const char *at = all.data + sizeof count, *end = all.data + size;
        all.data[size] = 0;
        memcpy(&count, all.data, sizeof count);
        for (at += strlen(at); at < end && !*at;)
            at++;
        for (; at < end; at += strlen(at) + 1, count--) {
            Buf *out = count > 0 ? argv : environment;
            if (out)
                buf_append(out, at, strlen(at) + 1);
        }
    }
    buf_free(&all);
    return error;
}

int process_environment(int pid, Buf *out)
{
    return read_arguments(pid, NULL, out);
}

int system_process_argv(int pid, Buf *out)
{
    return read_arguments(pid, out, NULL);
}

int system_process_name(int pid, Buf *out)
{
    struct proc_bsdshortinfo info;
    int error = read_info(pid, PROC_PIDT_SHORTBSDINFO, &info, sizeof info);
    if (!error)
        buf_append(out, info.pbsi_comm, strnlen(info.pbsi_comm, sizeof info.pbsi_comm));
    return error;
}

int system_process_cwd(int pid, Buf *out)
{
    struct proc_vnodepathinfo info;
    int error = read_info(pid, PROC_PIDVNODEPATHINFO, &info, sizeof info);
    if (!error)
        buf_append(out, info.pvi_cdir.vip_path, strlen(info.pvi_cdir.vip_path));
    return error;
}

int system_peer_uid(int socket, unsigned *uid)
{
    gid_t group;
    return getpeereid(socket, uid, &group) ? -errno : 0;
}

int system_peer_pid(int socket, int *pid)
{
    socklen_t len = sizeof *pid;
    return getsockopt(socket, SOL_LOCAL, LOCAL_PEERPID, pid, &len) ? -errno : 0;
}
