/* One binary plays every part. argv[0] says which. */
#include "client/client.h"
#include "keeper/keeper.h"
#include "server/server.h"

int main(int argc, char **argv)
{
    if (argc == 4 && !strcmp(argv[0], DAEMON_SERVER))
        return server_main(daemon_enter(argv));
    if (argc == 4 && !strcmp(argv[0], DAEMON_KEEPER))
        return keeper_main(daemon_enter(argv));
    return client_main(argc, argv, main);
}
