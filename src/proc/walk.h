/* The one walk behind tree.h. Any thread may call it. */
#pragma once
#include "proc/process.h"
#include "proc/tree.h"

typedef struct {
    TreeQuery query; /* but for its pid, which walk_begin turns into the first member */
    Buf members;     /* of Process. They stay members when they lose their parents */
    int signal;      /* what walk_signal sends */
    int signalled;   /* how many it reached */
} Walk;

/* Borrows the query's strings. The caller frees `members`. */
void walk_begin(Walk *walk, const TreeQuery *query);
/* Brings the members of each walk up to date, and signals them. */
void walk_signal(Walk *const *walks, size_t count);
/* Whether a member still lives. Cheap: it looks for no new ones. */
bool walk_has_survivor(Walk *walk);
