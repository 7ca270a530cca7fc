/* The lines that drive bash. */
#pragma once
#include "proc/shell.h"

/* A reply is this mark and one of the letters below, between two NULs. The other bytes on the channel mean
 * nothing, except those that come last: they are the output of an EXIT trap. */
#define REPLY_MARK "<lunette reply>"

enum {
    REPLY_BEGUN = 'B',   /* what came before were bash's warnings as it started */
    REPLY_READY = 'R',   /* the snapshot has been sourced */
    REPLY_FAILURE = 'F', /* then the message; bash exits */
    REPLY_LEFT = 'L',    /* then the status of a command that left by return, break or continue */
    REPLY_STATUS = 'S',  /* then the status of a command that reached its end */
};

bool driver_skips(const char *name); /* the variables that bash must set for itself */
/* The first name that cannot be exported, or NULL. */
const char *driver_bad_name(Variables variables);
void driver_put_environment(Environment *env); /* what bash must start with */
void driver_put_session(Buf *script, const ShellRun *run);
void driver_put_run(Buf *script, const ShellRun *run, const char *output_path);
