/* The process that outlives the server: it holds every pty and memory file, collects the exit status of
 * programs that a dead server left, and starts the next server. */
#pragma once
#include "wire/daemon.h"

int keeper_main(DaemonSetup setup);
