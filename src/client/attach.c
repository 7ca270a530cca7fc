#include "client/attach.h"

#include "base/base.h"
#include "client/display.h"
#include "wire/protocol.h"

#include <fcntl.h>
#include <unistd.h>

static const int HEARD[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGTERM,   SIGHUP,  SIGINT,  SIGQUIT,
                            SIGUSR1,  SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGXCPU, SIGXFSZ};
static const int FATAL[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGSYS, SIGTRAP};

/* A process has one terminal. */
static struct {
    Channel *server;
    void (*on_stop)(int signal);
    uv_signal_t signals[COUNT(HEARD)];
    bool open;
} attached;

static void send_size(int type, int fd)
{
    int cols, rows;
    display_size(STDIN_FILENO, &cols, &rows);
    display_invalidate();
    CHANNEL_SEND(attached.server, type, fd, (uint64_t)cols, (uint64_t)rows);
}

static const char *lend_terminal(void)
{
    const char *why = attached.open ? NULL : display_open(STDOUT_FILENO);
    if (why)
        return why;
    attached.open = true;
    /* Opened anew, so that the server's non-blocking mode is not shared with the user's shell. */
    const char *name = ttyname(STDIN_FILENO);
    int fd = name ? open(name, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (fd < 0) /* after su, the device belongs to someone else */
        fd = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return "cannot open the terminal for reading";
    send_size(WIRE_TERMINAL, fd);
    close(fd);
    return NULL;
}

static void on_signal(uv_signal_t *handle, int signal)
{
    (void)handle;
    if (signal != SIGWINCH && signal != SIGCONT && signal != SIGTSTP)
        attached.on_stop(signal);
    else if (attached.server && signal == SIGTSTP)
        CHANNEL_SIGNAL(attached.server, WIRE_SUSPEND);
    else if (attached.server)
        send_size(WIRE_SIZE, -1);
}

static void on_fatal(int number)
{
    display_rescue();
    raise(number);
}

const char *attach_begin(uv_loop_t *loop, Channel *server, void (*on_stop)(int signal))
{
    if (attached.server == server)
        return NULL;
    for (size_t i = 0; !attached.on_stop && i < COUNT(HEARD); i++) {
        uv_signal_init(loop, &attached.signals[i]);
        uv_signal_start(&attached.signals[i], on_signal, HEARD[i]);
    }
    for (size_t i = 0; i < COUNT(FATAL); i++)
        sigaction(FATAL[i], &(struct sigaction){.sa_handler = on_fatal, .sa_flags = SA_RESETHAND}, NULL);
    attached.server = server;
    attached.on_stop = on_stop;
    return lend_terminal();
}

void attach_lose_server(void)
{
    attached.server = NULL;
}

/* Stops the whole job. The system ignores the signal if no shell is there to resume it. */
static const char *suspend(void)
{
    display_close();
    attached.open = false;
    struct sigaction ours;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    return lend_terminal();
}

const char *attach_message(Message message)
{
    Reader in = reader_of(message.body);
    if (!attached.server)
        return NULL;
    if (message.type == WIRE_FRAME) {
        display_frame(message.body);
        CHANNEL_SIGNAL(attached.server, WIRE_DRAWN);
    } else if (message.type == WIRE_SUSPEND) {
        return suspend();
    } else if (message.type == WIRE_REDRAW) {
        send_size(WIRE_SIZE, -1);
    } else if (message.type == WIRE_BELL) {
        display_bell();
    } else if (message.type == WIRE_COPY) {
        display_copy(message.body);
    } else if (message.type == WIRE_NOTIFY) {
        Bytes title = reader_bytes(&in);
        display_notify(title, reader_bytes(&in));
    } else if (message.type == WIRE_ASK_COLORS) {
        display_ask_colors();
    }
    return NULL;
}
