/* The environment of a program about to start. */
#pragma once
#include "base/buf.h"

/* Borrowed variables: a name, its value, the next name and so on, and then NULL. NULL is none. */
typedef const char *const *Variables;

/* Zeroed is empty. */
typedef struct {
    Buf text;    /* NAME=VALUE entries, each ending in a NUL */
    Buf entries; /* of char * */
} Environment;

/* Whether a variable is to be left out. */
typedef bool (*NameFilter)(const char *name);

/* Starts from `host`, or from this process's variables if that is NULL. `skip` may be NULL. */
void environment_begin(Environment *env, Variables host, NameFilter skip);
/* Replaces an earlier value. */
void environment_set(Environment *env, const char *name, const char *value);
/* Sorted, and ended by NULL. Valid until the next call on `env`. */
char *const *environment_entries(Environment *env);
void environment_free(Environment *env);

/* Each system's own: how names compare, like strncmp, and what the host's variables need before use. */
int environment_compare_names(const char *a, const char *b, size_t len);
void environment_adapt_host(Environment *env);
