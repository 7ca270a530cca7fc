/* Ending trees in the background. Walks run on a worker thread, one batch at a time. Between them a timer
 * looks at the known members only, less and less often. */
#include "base/base.h"
#include "base/list.h"
#include "proc/handle.h"
#include "proc/walk.h"

#include <stdlib.h>

enum {
    BATCH_MAX = 16, /* hundreds of processes that exit in one instant would crowd us off the processors */
    LOOK_MAX_MS = 32,
    GIVE_UP_MS = 2000, /* after SIGKILL: a process stuck in the kernel must not hold its task for ever */
};

struct TreeEnding {
    Walk walk;
    bool due;    /* wants a walk */
    bool killed; /* has had SIGKILL */
    int grace_ms;
    uint64_t deadline; /* for SIGKILL, and then for giving up */
    void (*on_gone)(void *user);
    void *user;
};

static _Thread_local struct Endings {
    uv_timer_t timer;
    uv_work_t work;
    List waiting; /* the oldest first */
    Walk *batch[BATCH_MAX];
    size_t walking; /* how many the batch has */
    uint64_t look_ms;
} endings;

static void advance(void);

static void walk_batch(uv_work_t *work)
{
    struct Endings *owner = OWNER(work, struct Endings, work); /* this thread has `endings` of its own */
    walk_signal(owner->batch, owner->walking);
}

static void finish(TreeEnding *ending)
{
    if (ending->on_gone)
        ending->on_gone(ending->user);
    buf_free(&ending->walk.members);
    free((char *)ending->walk.query.token);
    free((char *)ending->walk.query.spare);
    free(ending);
}

static void on_walked(uv_work_t *work, int status)
{
    (void)status;
    uint64_t now = uv_now(work->loop);
    List over = {0};
    while (endings.walking) {
        TreeEnding *ending = OWNER(endings.batch[--endings.walking], TreeEnding, walk);
        ending->due = false;
        if (ending->walk.signal == PROCESS_TERM) {
            ending->deadline = now + (uint64_t)ending->grace_ms;
        } else if (ending->walk.signal == PROCESS_KILL && !ending->killed) {
            ending->killed = true;
            ending->deadline = now + GIVE_UP_MS;
        }
        bool gone = !ending->walk.signalled || (ending->killed && now >= ending->deadline);
        list_add(gone ? &over : &endings.waiting, ending);
    }
    endings.look_ms = 1;
    advance();
    EACH (TreeEnding, ending, over)
        finish(ending);
    list_free(&over);
}

static void on_look(uv_timer_t *timer)
{
    uint64_t now = uv_now(timer->loop);
    EACH (TreeEnding, ending, endings.waiting) {
        bool late = now >= ending->deadline;
        if (ending->due || (!late && walk_has_survivor(&ending->walk)))
            continue;
        /* Even with no known survivor it takes a walk: a handler of SIGTERM may have started more. */
        ending->due = true;
        ending->walk.signal = late || ending->killed ? PROCESS_KILL : 0;
    }
    endings.look_ms = MIN(endings.look_ms * 2, LOOK_MAX_MS);
    advance();
}

static void advance(void)
{
    if (endings.walking)
        return;
    int kept = 0;
    for (int i = 0; i < endings.waiting.count; i++) {
        TreeEnding *ending = endings.waiting.items[i];
        if (ending->due && endings.walking < BATCH_MAX)
            endings.batch[endings.walking++] = &ending->walk;
        else
            endings.waiting.items[kept++] = ending;
    }
    endings.waiting.count = kept;
    if (endings.walking)
        uv_queue_work(endings.timer.loop, &endings.work, walk_batch, on_walked);
    else if (kept)
        uv_timer_start(&endings.timer, on_look, endings.look_ms, 0);
}

TreeEnding *tree_end(uv_loop_t *loop, const TreeQuery *query, int grace_ms, void (*on_gone)(void *user),
                     void *user)
{
    if (handle_unset(&endings.timer, loop))
        uv_timer_init(loop, &endings.timer);
    TreeEnding *ending = xcalloc(1, sizeof *ending);
    *ending = (TreeEnding){.due = true, .grace_ms = grace_ms, .on_gone = on_gone, .user = user};
    walk_begin(&ending->walk, query);
    ending->walk.query.token = query->token ? xstrdup(query->token) : NULL;
    ending->walk.query.spare = query->spare ? xstrdup(query->spare) : NULL;
    ending->walk.signal = grace_ms ? PROCESS_TERM : PROCESS_KILL;
    list_add(&endings.waiting, ending);
    advance();
    return ending;
}

void tree_end_forget(TreeEnding *ending)
{
    ending->on_gone = NULL;
}
