/* The server's side of the keeper. Every function but the first accepts NULL, and then does nothing. */
#pragma once
#include "server/server.h"

typedef struct Keeping Keeping;

/* Restores whatever the keeper holds, and says in `report` how that went. `lock` is -1 if the keeper has it.
 */
Keeping *keeping_start(Server *server, int lock, ApiSetup *report);
void keeping_started(Keeping *keeping);
int keeping_pid(const Keeping *keeping); /* 0 while there is no keeper */

void keeping_file(Keeping *keeping, uint64_t key, int fd);
void keeping_program(Keeping *keeping, uint64_t key, int pid, int status);
int keeping_lock(const Keeping *keeping);
void keeping_set_lock(Keeping *keeping, int lock); /* closes the one before */

bool keeping_catch_up(Keeping *keeping); /* false unless a keeper has been sent everything */
void keeping_hand_over(Keeping *keeping, Bytes binary);
void keeping_end(Keeping *keeping); /* ends the keeper, and lets go of the lock */
