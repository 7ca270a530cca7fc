/* Finding and ending processes. Nothing here signals pid 1 or the caller. */
#pragma once
#include "base/buf.h"

/* A set of processes: all that match any field that is set, and their descendants. */
typedef struct {
    int pid;
    int session;       /* every member of this terminal session */
    const char *token; /* every process with this exact NAME=VALUE in its environment */
    const char *spare; /* except processes whose argv[0] starts with this, and what lies below them */
} TreeQuery;

/* Signals the deepest first, and returns how many were signalled. Signal 0 only counts the living. */
int tree_kill(const TreeQuery *query, int signal);
