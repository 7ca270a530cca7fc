/* What each operating system does its own way. Functions return 0 or a descriptor, or a negative errno. */
#pragma once
#include "base/buf.h"

int system_process_name(int pid, Buf *out);
int system_process_cwd(int pid, Buf *out);
int system_process_argv(int pid, Buf *out); /* each word ends in a NUL */

int system_peer_uid(int socket, unsigned *uid);
int system_peer_pid(int socket, int *pid);
/* Makes orphans below this process its children, where the system can. */
void system_adopt_orphans(void);
void system_close_from(int fd); /* closes every descriptor from `fd` up */
/* Raises the soft limit on descriptors. The programs that we start get the original one. */
void system_raise_file_limit(void);

/* A sparse, close-on-exec file that has no name and lives in memory. */
int system_memory_file(const char *label);
void system_release_range(int fd, uint64_t at, uint64_t len); /* gives its memory back */
