/* Allocation and small macros that every folder uses. */
#pragma once
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* These abort when memory runs out: every size is bounded by a stated limit, and the keeper starts a
 * new server. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *block, size_t size) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t len) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
