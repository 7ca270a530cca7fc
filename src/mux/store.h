/* A pane's memory file: its history pages and its last checkpoint. The keeper holds the same file, so
 * whenever the server dies, the last complete checkpoint and every page that it names can be read. */
#pragma once
#include "term/term.h"

typedef struct Store Store;

int store_create(const char *label, Store **store); /* 0 or a negative errno */
Store *store_adopt(int fd);                         /* takes over the file of an earlier server */
void store_free(Store *store);                      /* accepts NULL */
int store_fd(const Store *store);
/* A page is read and dropped whole, with the length that it was put with. */
PageStore store_pages(Store *store);
/* Drops every page, for a caller that cannot use the checkpoint that names them and starts afresh. */
void store_drop_pages(Store *store);

/* Replaces the checkpoint atomically, then frees the pages dropped since the one before. */
int store_commit(Store *store, Bytes checkpoint);
/* Appends the checkpoint. Returns 0, -ENOENT if there is none, or -EINVAL if it is damaged or newer. */
int store_read(Store *store, Buf *out);
