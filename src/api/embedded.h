/* The modules of lua/ and config/, compiled into the binary by cmake/embed.lua. */
#pragma once
#include <stddef.h>

typedef struct {
    const char *name;
    const unsigned char *bytecode;
    size_t len;
} EmbeddedModule;

extern const EmbeddedModule EMBEDDED_MODULES[]; /* ends with a NULL name */
