#include "base/base.h"
#include "proc/system.h"
#include "proc/walk.h"

#include <errno.h>
#include <stdlib.h>

/* A tree that cannot be stopped, such as another user's, may grow for ever. */
enum { FREEZE_ROUNDS = 64 };
/* How long a round of stops may take, and one process that is blocked: it may be waiting for a stopped child.
 */
enum { ROUND_PATIENCE_NS = 500 * 1000 * 1000, BLOCKED_PATIENCE_NS = 20 * 1000 * 1000 };

#define ITEMS(buf, Type) ((Type *)(void *)(buf).data)
#define LENGTH(buf, Type) ((buf).len / sizeof(Type))

/* A map from pid to a number above 0. Zeroed is empty. */
typedef struct {
    struct PidSlot {
        int pid, value;
    } * slots;
    size_t count, mask;
} PidMap;

static struct PidSlot *map_slot(const PidMap *map, int pid)
{
    size_t at = ((uint32_t)pid * 2654435761u >> 8) & map->mask;
    while (map->slots[at].value && map->slots[at].pid != pid)
        at = (at + 1) & map->mask;
    return &map->slots[at];
}

static int map_get(const PidMap *map, int pid)
{
    return map->slots ? map_slot(map, pid)->value : 0;
}

static void map_set(PidMap *map, int pid, int value)
{
    if (map->count * 2 >= map->mask) {
        PidMap old = *map;
        map->mask = old.mask * 4 + 3;
        map->slots = xcalloc(map->mask + 1, sizeof *map->slots);
        for (size_t i = 0; old.slots && i <= old.mask; i++)
            if (old.slots[i].value)
                *map_slot(map, old.slots[i].pid) = old.slots[i];
        free(old.slots);
    }
    struct PidSlot *slot = map_slot(map, pid);
    map->count += !slot->value;
    *slot = (struct PidSlot){pid, value};
}

/* Every process, read when first needed and sorted by parent. */
typedef struct {
    Buf processes;
    bool read, failed;
    bool pids_only; /* nothing will be signalled, so a child need not be looked at */
} Table;

static int by_parent(const void *a, const void *b)
{
    const Process *left = a, *right = b;
    return left->parent != right->parent ? left->parent - right->parent : left->pid - right->pid;
}

static size_t table_read(Table *table)
{
    if (!table->read) {
        table->read = true;
        table->failed = process_list(&table->processes) != 0;
        if (table->processes.len)
            qsort(table->processes.data, LENGTH(table->processes, Process), sizeof(Process), by_parent);
    }
    return LENGTH(table->processes, Process);
}

static void append_children(Table *table, int parent, Buf *out)
{
    Buf pids = {0};
    if (!table->read && process_children(parent, &pids) != -ENOSYS) {
        for (size_t i = 0; i < LENGTH(pids, int); i++) {
            Process child = {.pid = ITEMS(pids, int)[i], .start = UINT64_MAX};
            if (table->pids_only || (process_get(child.pid, &child) == 0 && child.parent == parent))
                buf_append(out, &child, sizeof child);
        }
        buf_free(&pids);
        return;
    }
    size_t count = table_read(table), low = 0;
    const Process *all = ITEMS(table->processes, Process);
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all[middle].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && all[low].parent == parent; low++)
        buf_append(out, &all[low], sizeof(Process));
}

/* Updates `process`, unless its pid is gone or has passed to another. */
static bool refresh(Process *process)
{
    Process now;
    if (process_get(process->pid, &now) != 0 || now.start != process->start)
        return false;
    *process = now;
    return true;
}

static bool is_token(const char *entry, const char *token)
{
    size_t name_len = strcspn(token, "=") + 1;
    if (strncmp(entry, token, name_len) != 0)
        return false;
    for (const char *value = token + name_len;; value++) {
        size_t len = strcspn(value, " ");
        if (bytes_equal((Bytes){value, len}, bytes_of(entry + name_len)))
            return true;
        if (!*(value += len))
            return false;
    }
}

static bool carries(int pid, const char *token)
{
    Buf entries = {0};
    bool found = false, named = false;
    process_environment(pid, &entries);
    buf_put_byte(&entries, 0);
    for (size_t at = 0; at < entries.len && !found; at += strlen(entries.data + at) + 1) {
        named |= strncmp(entries.data + at, token, strcspn(token, "=") + 1) == 0;
        found = is_token(entries.data + at, token);
    }
    buf_free(&entries);
    return named ? found : process_is_marked(pid, token);
}

static bool is_named(int pid, const char *prefix)
{
    Buf argv = {0};
    size_t len = strlen(prefix);
    bool named = system_process_argv(pid, &argv) == 0 && argv.len > len && !memcmp(argv.data, prefix, len);
    buf_free(&argv);
    return named;
}

static bool matches(const TreeQuery *query, const Process *process)
{
    for (size_t i = 0; i < LENGTH(query->sessions, int); i++)
        if (process->session == ((const int *)(const void *)query->sessions.data)[i])
            return true;
    return (query->session > 1 && process->session == query->session) ||
           (process->group > 1 &&
            (process->group == query->groups[0] || process->group == query->groups[1])) ||
           (query->token && carries(process->pid, query->token));
}

/* Adds all descendants to `set`, drops repeats, and orders it by depth. What `barred` has is left out,
 * with what lies below it. */
static void close_over(Table *table, Buf *set, const PidMap *barred)
{
    PidMap seeds = {0}, seen = {0};
    Buf result = {0}, found = {0};
    const Process *seed = ITEMS(*set, Process);
    size_t count = LENGTH(*set, Process);
    for (size_t i = 0; i < count; i++)
        map_set(&seeds, seed[i].pid, 1);
    /* First from the seeds that have none above them; then from any that this did not reach. */
    size_t next = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++)
            if (pass || !map_get(&seeds, seed[i].parent))
                buf_append(&found, &seed[i], sizeof(Process));
        for (uint64_t earliest = 0;; next++) {
            for (size_t i = 0; i < LENGTH(found, Process); i++) {
                const Process *process = &ITEMS(found, Process)[i];
                /* A child older than its parent has a stale parent id. */
                if (process->start < earliest || map_get(&seen, process->pid) ||
                    map_get(barred, process->pid))
                    continue;
                map_set(&seen, process->pid, 1);
                buf_append(&result, process, sizeof *process);
            }
            found.len = 0;
            if (next == LENGTH(result, Process))
                break;
            earliest = ITEMS(result, Process)[next].start;
            append_children(table, ITEMS(result, Process)[next].pid, &found);
        }
    }
    buf_free(set);
    *set = result;
    buf_free(&found);
    free(seeds.slots);
    free(seen.slots);
}

static void drop_spared(Table *table, Walk *walk)
{
    Buf spared = {0};
    PidMap barred = {0};
    for (size_t i = 0; i < LENGTH(walk->members, Process); i++)
        if (is_named(ITEMS(walk->members, Process)[i].pid, walk->query.spare))
            buf_append(&spared, &ITEMS(walk->members, Process)[i], sizeof(Process));
    close_over(table, &spared, &barred);
    for (size_t i = 0; i < LENGTH(spared, Process); i++)
        map_set(&barred, ITEMS(spared, Process)[i].pid, 1);
    if (spared.len)
        close_over(table, &walk->members, &barred);
    buf_free(&spared);
    free(barred.slots);
}

static void collect(Table *table, Walk *walk)
{
    const TreeQuery *query = &walk->query;
    Process *members = ITEMS(walk->members, Process);
    size_t kept = 0;
    for (size_t i = 0; i < LENGTH(walk->members, Process); i++)
        if (refresh(&members[i]))
            members[kept++] = members[i];
    walk->members.len = kept * sizeof(Process);

    if (query->session || query->sessions.len || query->token || query->groups[0] || query->groups[1])
        for (size_t i = 0, count = table_read(table); i < count; i++) {
            const Process *process = &ITEMS(table->processes, Process)[i];
            if (process->pid > 1 && matches(query, process))
                buf_append(&walk->members, process, sizeof *process);
        }
    close_over(table, &walk->members, &(PidMap){0});
    if (query->spare)
        drop_spared(table, walk);
}

static bool send_signal(Process *process, int signal)
{
    return process->pid > 1 && process->pid != uv_os_getpid() && refresh(process) &&
           process->state != PROCESS_DEAD && process_signal(process->pid, signal) == 0;
}

/* A fork that was under way when the stop was sent still completes. */
static void await_stops(Buf *stopping)
{
    uint64_t began = uv_hrtime();
    for (size_t i = 0; i < LENGTH(*stopping, Process); i++) {
        Process *process = &ITEMS(*stopping, Process)[i];
        for (uint64_t ran = uv_hrtime(); refresh(process) && process->state <= PROCESS_BLOCKED;
             process_nap()) {
            uint64_t now = uv_hrtime();
            ran = process->state == PROCESS_RUNNING ? now : ran;
            if (now - began > ROUND_PATIENCE_NS || now - ran > BLOCKED_PATIENCE_NS)
                break;
        }
    }
}

static bool freezes(const Walk *walk)
{
    return PROCESS_POSIX && (walk->signal == PROCESS_TERM || walk->signal == PROCESS_KILL);
}

/* Collects, and stops from the top what is to be ended, until nothing is new. False if the process table
 * could not be read. */
static bool collect_all(Walk *const *walks, size_t count, Buf *stopped)
{
    PidMap seen = {0};
    bool growing = true, failed = false;
    for (int round = 0; growing && round < FREEZE_ROUNDS; round++) {
        Table table = {0};
        Buf stopping = {0};
        growing = false;
        for (size_t w = 0; w < count; w++) {
            if (round && !freezes(walks[w]))
                continue;
            collect(&table, walks[w]);
            for (size_t i = 0; freezes(walks[w]) && i < LENGTH(walks[w]->members, Process); i++) {
                Process *process = &ITEMS(walks[w]->members, Process)[i];
                if (map_get(&seen, process->pid))
                    continue;
                map_set(&seen, process->pid, 1);
                growing = true;
                if (send_signal(process, PROCESS_STOP))
                    buf_append(&stopping, process, sizeof *process);
            }
        }
        await_stops(&stopping);
        buf_append(stopped, stopping.data, stopping.len);
        failed |= table.failed;
        buf_free(&stopping);
        buf_free(&table.processes);
    }
    free(seen.slots);
    return !failed;
}

void walk_signal(Walk *const *walks, size_t count)
{
    Buf stopped = {0};
    bool complete = collect_all(walks, count, &stopped) && PROCESS_POSIX;
    for (size_t w = 0; w < count; w++) {
        Walk *walk = walks[w];
        walk->signalled = 0;
        for (size_t i = LENGTH(walk->members, Process); i-- > 0;)
            walk->signalled += send_signal(&ITEMS(walk->members, Process)[i], walk->signal);
        /* Where the table does not show a group, or no descriptor is left to read it, signal it whole. */
        const int groups[] = {walk->query.session, walk->query.groups[0], walk->query.groups[1]};
        for (size_t i = 0; !complete && i < COUNT(groups); i++)
            if (groups[i] > 1)
                walk->signalled += process_signal(-groups[i], walk->signal) == 0;
    }
    for (size_t i = LENGTH(stopped, Process); i-- > 0;)
        send_signal(&ITEMS(stopped, Process)[i], PROCESS_CONTINUE);
    buf_free(&stopped);
}

void walk_begin(Walk *walk, const TreeQuery *query)
{
    Process root;
    *walk = (Walk){.query = *query};
    if (query->pid > 1 && process_get(query->pid, &root) == 0)
        buf_append(&walk->members, &root, sizeof root);
}

bool walk_has_survivor(Walk *walk)
{
    for (; walk->members.len; walk->members.len -= sizeof(Process))
        if (send_signal(&ITEMS(walk->members, Process)[LENGTH(walk->members, Process) - 1], 0))
            return true;
    return false;
}

int tree_kill(const TreeQuery *query, int signal)
{
    Walk walk;
    if (signal < 0)
        return 0;
    walk_begin(&walk, query);
    walk.signal = signal;
    walk_signal(&(Walk *){&walk}, 1);
    buf_free(&walk.members);
    return walk.signalled;
}

/* The system gives out no pid that is still the id of a session or a group. */
int tree_left_by(int pid)
{
    Process stranger;
    return PROCESS_POSIX && process_get(pid, &stranger) == 0 && stranger.state != PROCESS_DEAD ? 0 : pid;
}

void tree_descendants(int pid, Buf *pids)
{
    Table table = {.pids_only = true};
    Buf set = {0};
    Process root;
    if (pid < 1 || process_get(pid, &root) != 0)
        return;
    buf_append(&set, &root, sizeof root);
    close_over(&table, &set, &(PidMap){0});
    for (size_t i = 1; i < LENGTH(set, Process); i++)
        buf_append(pids, &ITEMS(set, Process)[i].pid, sizeof(int));
    buf_free(&set);
    buf_free(&table.processes);
}
