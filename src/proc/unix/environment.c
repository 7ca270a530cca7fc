#include "proc/environment.h"

int environment_compare_names(const char *a, const char *b, size_t len)
{
    return strncmp(a, b, len);
}

void environment_adapt_host(Environment *env)
{
    (void)env;
}
