/* Finding the server, or starting one. These return a connected socket, or -1. */
#pragma once
#include "wire/address.h"
#include "wire/daemon.h"

/* While a daemon holds the lock, waits for its socket. With no server and without `may_start`, `why` stays
 * empty. */
int launch_find(const Address *address, DaemonSetup setup, bool may_start, Buf *why);
/* Starts a server for this caller alone, with no socket file and no keeper. */
int launch_apart(DaemonSetup setup, Buf *why);
