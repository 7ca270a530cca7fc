/* The process that a user starts. The server parses and runs its command line. */
#pragma once

int client_main(int argc, char **argv);
