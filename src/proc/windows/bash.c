#include "proc/bash.h"
#include "base/base.h"
#include "proc/handle.h"
#include "proc/windows/link.h"

#include <stdlib.h>

struct Bash {
    Link link;
    BashEvents events;
};

static void on_data(Link *link, Bytes bytes)
{
    const BashEvents *events = &OWNER(link, Bash, link)->events;
    events->on_reply(events->user, bytes);
}

static void on_broken(Link *link, int error)
{
    const BashEvents *events = &OWNER(link, Bash, link)->events;
    events->on_broken(events->user, error);
}

static void on_closed(Link *link)
{
    free(OWNER(link, Bash, link));
}

static void on_child_exit(void *link, int status)
{
    Bash *bash = OWNER(link, Bash, link);
    bash_catch_up(bash);
    /* Git's programs give their parent's POSIX wait status when a signal ends them. */
    bash->events.on_exit(bash->events.user,
                         status > 255 && status < 65536 ? 128 + (status >> 8 & 127) : status);
}

int bash_start(uv_loop_t *loop, Environment *env, const char *cwd, const BashEvents *events, Bash **bash,
               PtyStep *step)
{
    /* The file that every run sources. Git's bash cannot be relied on to open a pipe again by /dev/stdin. */
    static _Thread_local char *run_path;
    HANDLE run_file;
    *step = PTY_STEP_OPEN;
    int error = run_path ? 0 : temporary_file("\\builtin eval \"$__lunette_run\"\n", &run_file, &run_path);
    if (error)
        return error;
    environment_set(env, "__lunette_file", run_path);
    Bash *new = xcalloc(1, sizeof *new);
    *new = (Bash){{.on_data = on_data, .on_broken = on_broken, .on_closed = on_closed}, *events};
    char *argv[] = {"bash", "--noprofile", "--norc", NULL};
    SpawnOptions options = {.argv = argv, .env = environment_entries(env), .cwd = cwd};
    char *program = git_find_program("bash.exe", options.env);
    options.program = program;
    error = link_open(&new->link, loop);
    error = error ? error : link_spawn(&new->link, &options, on_child_exit, step);
    free(program);
    handle_hold(&new->link.output, false);
    if (error)
        link_close(&new->link);
    else
        *bash = new;
    return error;
}

void bash_send(Bash *bash, Bytes script)
{
    link_write(&bash->link, script);
}

void bash_finish(Bash *bash)
{
    link_finish(&bash->link);
}

bool bash_catch_up(Bash *bash)
{
    bool lives = !child_has_exited(bash->link.child);
    link_catch_up(&bash->link);
    return lives;
}

void bash_hold(Bash *bash, bool held)
{
    child_hold(bash->link.child, held);
}

int bash_pid(const Bash *bash)
{
    return child_pid(bash->link.child);
}

void bash_free(Bash *bash)
{
    link_close(&bash->link);
}
