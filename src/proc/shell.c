#include "proc/shell.h"
#include "base/base.h"
#include "proc/bash.h"
#include "proc/driver.h"
#include "proc/handle.h"
#include "proc/output.h"

#include <stdlib.h>

enum {
    GRACE_MS = 2000,
    EXIT_WAIT_MS = 2000, /* for a bash on its way out; an EXIT trap may take for ever */
    BROKEN_WAIT_MS = 250,
    CHANNEL_MAX = 1 << 20,
};

struct Shell {
    uv_timer_t timer;
    ShellEvents events;
    Bash *bash;
    int session; /* the pid of the latest bash */
    bool sourcing;
    Buf channel; /* what has come since the last reply */

    /* The run under way. */
    struct Run {
        Output *output;
        TreeEnding *ending;
        Buf failure;
        int status;
        uint64_t ended_at;
        int broken; /* why bash takes no input */
        bool ended, drained, cancelled;
        bool dropping; /* the session ends with it */
    } run;
};

static void drop_session(Shell *shell)
{
    if (shell->bash)
        bash_free(shell->bash);
    shell->bash = NULL;
}

static void on_exit_overdue(uv_timer_t *timer);

static void settle_if_done(Shell *shell)
{
    if (!shell->run.drained || shell->run.ending)
        return;
    if (shell->run.dropping && shell->bash) {
        uint64_t waited = MIN(uv_now(shell->timer.loop) - shell->run.ended_at, EXIT_WAIT_MS);
        uv_timer_start(&shell->timer, on_exit_overdue, EXIT_WAIT_MS - waited, 0);
        return;
    }
    uv_timer_stop(&shell->timer);
    if (shell->bash)
        bash_hold(shell->bash, false);
    if (shell->run.dropping && shell->channel.len)
        shell->events.on_data(shell->events.user, shell->channel.data, shell->channel.len);
    struct Run run = shell->run;
    if (run.ending) /* that callback cancelled */
        tree_end_forget(run.ending);
    buf_free(&shell->channel);
    output_release(run.output);
    shell->run = (struct Run){0};
    shell->events.on_end(shell->events.user, run.status, run.failure.data);
    buf_free(&run.failure);
}

static void on_exit_overdue(uv_timer_t *timer)
{
    Shell *shell = OWNER(timer, Shell, timer);
    drop_session(shell);
    settle_if_done(shell);
}

static void end_command(Shell *shell, int status, bool dropping)
{
    shell->run.ended = true;
    shell->run.ended_at = uv_now(shell->timer.loop);
    shell->run.status = status;
    shell->run.dropping |= dropping;
    if (dropping && shell->bash)
        bash_finish(shell->bash);
    output_drain(shell->run.output);
}

static bool is_running(const Shell *shell)
{
    return shell->run.output && !shell->run.ended;
}

static void take_reply(Shell *shell, const char *reply)
{
    if (reply[0] == REPLY_READY) {
        shell->sourcing = false;
    } else if (reply[0] == REPLY_FAILURE) {
        buf_printf(&shell->run.failure, "%s", reply + 1);
        end_command(shell, 1, true);
    } else if (reply[0] == REPLY_STATUS || reply[0] == REPLY_LEFT) {
        end_command(shell, atoi(reply + 1), reply[0] == REPLY_LEFT);
    }
}

static void on_reply(void *user, Bytes bytes)
{
    Shell *shell = user;
    Buf *channel = &shell->channel;
    for (size_t i = 0; i < bytes.len && shell->run.output; i++) {
        if (channel->len == CHANNEL_MAX)
            buf_consume(channel, CHANNEL_MAX / 2);
        buf_put_byte(channel, bytes.data[i]);
        if (bytes.data[i])
            continue;
        size_t start = channel->len - 1;
        while (start && channel->data[start - 1])
            start--;
        if (strncmp(channel->data + start, REPLY_MARK, strlen(REPLY_MARK)) != 0)
            continue;
        if (is_running(shell))
            take_reply(shell, channel->data + start + strlen(REPLY_MARK));
        channel->len = 0;
    }
}

static void on_still_alive(uv_timer_t *timer)
{
    Shell *shell = OWNER(timer, Shell, timer);
    if (shell_command_ended(shell))
        return;
    buf_printf(&shell->run.failure, "Shell execution failed: %s", uv_strerror(shell->run.broken));
    shell_cancel(shell);
}

/* Mostly this is the first sign of an exit. */
static void on_broken(void *user, int error)
{
    Shell *shell = user;
    if (!is_running(shell))
        return;
    shell->run.broken = error;
    uv_timer_start(&shell->timer, on_still_alive, BROKEN_WAIT_MS, 0);
}

static void on_bash_exit(void *user, int status)
{
    Shell *shell = user;
    drop_session(shell);
    if (is_running(shell)) {
        if (status == PTY_STATUS_UNKNOWN)
            buf_printf(&shell->run.failure, "Shell execution failed: something else reaped bash");
        else if (shell->sourcing)
            buf_printf(&shell->run.failure, "Failed to source snapshot: it ended the shell with status %d",
                       status);
        end_command(shell, status, true);
    }
    settle_if_done(shell);
}

static void on_data(void *user, const char *bytes, size_t len)
{
    Shell *shell = user;
    shell->events.on_data(shell->events.user, bytes, len);
}

static void on_drained(void *user)
{
    Shell *shell = user;
    shell->run.drained = true;
    settle_if_done(shell);
}

static bool check_names(Variables variables, Buf *failure)
{
    const char *name = driver_bad_name(variables);
    if (name)
        buf_printf(failure, "Failed to set env: \"%s\" is not a shell identifier", name);
    return !name;
}

static bool create_session(Shell *shell, const ShellRun *run, Buf *failure)
{
    if (!check_names(run->session_env, failure))
        return false;
    Environment env;
    PtyStep step;
    uv_loop_t *loop = shell->timer.loop;
    BashEvents events = {on_reply, on_broken, on_bash_exit, shell};
    environment_begin(&env, run->host_env, driver_skips);
    driver_put_environment(&env);
    int error = bash_start(loop, &env, run->host_cwd, &events, &shell->bash, &step);
    /* The caller's directory may be gone. That is no obstacle to a command that is to run elsewhere. */
    if (error && step == PTY_STEP_CWD && run->cwd && shell_path_is_absolute(run->cwd))
        error = bash_start(loop, &env, "/", &events, &shell->bash, &step);
    environment_free(&env);
    if (error && step == PTY_STEP_CWD)
        buf_printf(failure, "Failed to set cwd: %s: %s", run->host_cwd, uv_strerror(error));
    else if (error)
        buf_printf(failure, "Failed to initialize shell: bash: %s", uv_strerror(error));
    else
        shell->session = bash_pid(shell->bash);
    shell->sourcing = run->snapshot;
    return !error;
}

/* Gets everything ready but the run's own lines. */
static bool prepare(Shell *shell, const ShellRun *run, Buf *script, Buf *failure)
{
    if (!check_names(run->env, failure))
        return false;
    if (run->cwd && !*run->cwd) {
        buf_printf(failure, "Failed to set cwd: the path is empty");
        return false;
    }
    if (shell->bash && !bash_catch_up(shell->bash))
        drop_session(shell);
    int error =
        output_open(shell->timer.loop, &(OutputEvents){on_data, on_drained, shell}, &shell->run.output);
    if (error) {
        buf_printf(failure, "Failed to create output pipe: %s", uv_strerror(error));
        return false;
    }
    if (shell->bash)
        return true;
    driver_put_session(script, run);
    return create_session(shell, run, failure);
}

static void abandon_run(Shell *shell)
{
    if (shell->run.output)
        output_release(shell->run.output);
    if (shell->run.ending)
        tree_end_forget(shell->run.ending);
    buf_free(&shell->channel);
    buf_free(&shell->run.failure);
    shell->run = (struct Run){0};
    drop_session(shell);
}

bool shell_run(Shell *shell, const ShellRun *run, Buf *failure)
{
    Buf script = {0};
    bool ready = prepare(shell, run, &script, failure);
    if (ready) {
        driver_put_run(&script, run, output_path(shell->run.output));
        bash_hold(shell->bash, true);
        bash_send(shell->bash, buf_bytes(&script));
        shell->run.dropping = run->last;
        if (run->last)
            bash_finish(shell->bash);
    } else {
        abandon_run(shell);
    }
    buf_free(&script);
    return ready;
}

void shell_pause(Shell *shell, bool paused)
{
    if (shell->run.output)
        output_pause(shell->run.output, paused);
}

bool shell_command_ended(Shell *shell)
{
    return !is_running(shell) || !bash_catch_up(shell->bash) || !is_running(shell);
}

static void on_gone(void *user)
{
    Shell *shell = user;
    shell->run.ending = NULL;
    output_hurry(shell->run.output);
    settle_if_done(shell);
}

void shell_cancel(Shell *shell)
{
    struct Run *run = &shell->run;
    if (!run->output || run->cancelled)
        return;
    run->cancelled = run->ended = run->dropping = true;
    run->ended_at = uv_now(shell->timer.loop);
    TreeQuery query = {.pid = shell->session, .session = shell->session};
    if (!shell->bash)
        query = (TreeQuery){.session = tree_left_by(shell->session)};
    run->ending = tree_end(shell->timer.loop, &query, GRACE_MS, on_gone, shell);
    if (shell->bash) /* one that traps SIGTERM must not wait for another command */
        bash_finish(shell->bash);
}

Shell *shell_new(uv_loop_t *loop, const ShellEvents *events)
{
    Shell *shell = xcalloc(1, sizeof *shell);
    shell->events = *events;
    uv_timer_init(loop, &shell->timer);
    return shell;
}

static void on_closed(uv_handle_t *timer)
{
    free(OWNER(timer, Shell, timer));
}

void shell_free(Shell *shell)
{
    abandon_run(shell);
    uv_close((uv_handle_t *)&shell->timer, on_closed);
}
