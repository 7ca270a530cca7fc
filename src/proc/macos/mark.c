/* macOS has nothing that outlasts a process's environment and can be read from outside. */
#include "proc/process.h"

void process_mark(char *const *env)
{
    (void)env;
}

bool process_is_marked(int pid, const char *token)
{
    (void)pid, (void)token;
    return false;
}
