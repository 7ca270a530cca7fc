/* The process that a user starts. The server parses and runs its command line. */
#pragma once

/* `start` is the program's main function, which the first daemons call again. */
int client_main(int argc, char **argv, int (*start)(int argc, char **argv));
