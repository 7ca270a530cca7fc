#include "proc/unix/spawn.h"
#include "base/base.h"
#include "proc/process.h"
#include "proc/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct rlimit original_file_limit;

void system_raise_file_limit(void)
{
    if (original_file_limit.rlim_cur || getrlimit(RLIMIT_NOFILE, &original_file_limit))
        return;
    /* macOS reports no hard limit, but refuses more than a number of its own. */
    struct rlimit raised = {MIN(original_file_limit.rlim_max, 1 << 20), original_file_limit.rlim_max};
    while (raised.rlim_cur > original_file_limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised))
        raised.rlim_cur /= 2;
}

/* From here to spawn_become, the code runs in the child and may share our memory: it must not allocate. */

static void exec_file(const char *path, char *const *argv, char *const *env)
{
    execve(path, argv, env);
    if (errno != ENOEXEC)
        return;
    size_t count = 1;
    while (argv[count])
        count++;
    const char *script[count + 2];
    script[0] = "/bin/sh";
    script[1] = path;
    for (size_t i = 1; i <= count; i++)
        script[i + 1] = argv[i];
    execve(script[0], (char *const *)script, env);
}

/* As execvp, but with the PATH of `env`. */
static void exec_in_path(char *const *argv, char *const *env)
{
    const char *name = argv[0], *folder = "/usr/local/bin:/usr/bin:/bin";
    if (!*name || strchr(name, '/')) {
        exec_file(name, argv, env);
        return;
    }
    for (char *const *entry = env; *entry; entry++)
        if (strncmp(*entry, "PATH=", 5) == 0)
            folder = *entry + 5;
    int error = ENOENT;
    for (size_t len;; folder += len + 1) {
        char path[PATH_MAX];
        len = strcspn(folder, ":");
        if (len + strlen(name) + 2 <= sizeof path) {
            memcpy(path, folder, len);
            path[len] = '/';
            memcpy(path + len + (len > 0), name, strlen(name) + 1);
            exec_file(path, argv, env);
            if (errno != ENOENT && errno != ENOTDIR)
                error = errno;
        }
        if (!folder[len])
            break;
    }
    errno = error;
}

static bool take_descriptors(const SpawnOptions *options, int kept)
{
    int fds[] = {options->fds[0], options->fds[1], options->fds[2], kept};
    int count = kept < 0 ? 3 : 4;
    for (int i = 0; i < count; i++)
        if (fds[i] < count && (fds[i] = fcntl(fds[i], F_DUPFD, count)) < 0)
            return false;
    for (int i = 0; i < count; i++)
        if (dup2(fds[i], i) < 0)
            return false;
    if (kept >= 0)
        fcntl(SPAWN_KEPT_FD, F_SETFD, FD_CLOEXEC);
    system_close_from(count);
    return true;
}

void spawn_become(const SpawnOptions *options, int kept, SpawnFailure *failure)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    if (!take_descriptors(options, kept) || setsid() < 0 || (options->terminal && ioctl(0, TIOCSCTTY, 0))) {
        failure->step = PTY_STEP_OPEN;
    } else if (options->cwd && chdir(options->cwd)) {
        failure->step = PTY_STEP_CWD;
    } else {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        if (original_file_limit.rlim_cur)
            setrlimit(RLIMIT_NOFILE, &original_file_limit);
        process_mark(options->env);
        exec_in_path(options->argv, options->env);
        failure->step = PTY_STEP_EXEC;
    }
    failure->error = -errno;
}

int spawn_program(const SpawnOptions *options, PtyStep *step)
{
    /* None of our handlers may run in the child. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    SpawnFailure failure = {.step = PTY_STEP_EXEC};
    int pid = spawn_fork(options, &failure);
    if (pid > 0 && failure.error)
        waitpid(pid, NULL, 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    *step = failure.step;
    return failure.error ? failure.error : pid;
}
