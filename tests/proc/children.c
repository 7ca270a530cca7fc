/* The walk over /proc/PID/task/TID/children, on kernels that lack that file too. The linker sends the
 * walk's open and access here, and the file is made from the real process table. A child belongs to the
 * thread that its first argument names, as family.c arranges, or else to the main thread. */
#include "api/job.h"
#include "proc/process.h"
#include "proc/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __real_open(const char *path, int flags);
int __wrap_open(const char *path, int flags);
int __wrap_access(const char *path, int mode);
int luaopen_tests_proc_children(lua_State *L);

static int files_made;

static int thread_of(const Process *child)
{
    Buf argv = {0};
    system_process_argv(child->pid, &argv);
    buf_append(&argv, "\0", 2);
    int thread = strstr(argv.data, "family") ? atoi(argv.data + strlen(argv.data) + 1) : 0;
    buf_free(&argv);
    return thread ? thread : child->parent;
}

int __wrap_open(const char *path, int flags)
{
    if (!strstr(path, "/children"))
        return __real_open(path, flags);
    int pid = atoi(path + strlen("/proc/")), thread = atoi(strstr(path, "/task/") + strlen("/task/"));
    int fd = system_memory_file("children");
    Buf table = {0};
    process_list(&table);
    for (const Process *process = (void *)table.data; (char *)process < table.data + table.len; process++)
        if (process->parent == pid && thread_of(process) == thread)
            dprintf(fd, "%d ", process->pid);
    buf_free(&table);
    lseek(fd, 0, SEEK_SET);
    files_made++;
    return fd;
}

int __wrap_access(const char *path, int mode)
{
    (void)mode;
    return strcmp(path, "/proc/thread-self/children") == 0 ? 0 : -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int count_files(lua_State *L)
{
    lua_pushinteger(L, files_made);
    return 1;
}

int luaopen_tests_proc_children(lua_State *L)
{
    lua_newtable(L);
    api_open_tree(L);
    lua_pushcfunction(L, count_files);
    lua_setfield(L, -2, "filesRead");
    return 1;
}
