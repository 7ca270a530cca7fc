#include "base/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("lunette: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *block, size_t size)
{
    return checked(realloc(block, MAX(size, 1)));
}

char *xstrndup(const char *text, size_t len)
{
    char *copy = xcalloc(len + 1, 1);
    return len ? memcpy(copy, text, len) : copy;
}

char *xstrdup(const char *text)
{
    return xstrndup(text, strlen(text));
}
