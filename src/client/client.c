#include "client/client.h"

#include "base/base.h"
#include "base/version.h"
#include "client/attach.h"
#include "client/display.h"
#include "client/launch.h"
#include "client/survey.h"
#include "proc/system.h"
#include "wire/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

extern char **environ;

enum { RESTART_PATIENCE_MS = 10000, RELEASE_PATIENCE_MS = 300, REPEATS_MAX = 20 };

static const char *const STARTS_A_SERVER[] = {"", "new", "up", "restore", "eval", "run", NULL};
static const char *const RUNS_APART[] = {"check",  "doctor", "keys",      "import", "help",
                                         "--help", "-h",     "--version", "-V",     NULL};

static const char *const MAY_ATTACH[] = {"", "new", "up", "attach", NULL};
static const char *const MAY_REPEAT[] = {"restart", "info", "attach", "ls", "capture", NULL};

static const char PLACE_VARIABLE[] = "LUNETTE_PLACE";

static struct {
    Address address;
    DaemonSetup setup;
    char **args; /* from the command on */
    int socket, repeats;
    Channel *server;
    Place place;
    bool taken, printed, was_attached;
    enum { RESTART_NOT_NOW, RESTART_ASK, RESTART_FORCE } restart;
    uv_timer_t patience;
    uv_work_t reading;
    ssize_t input_len; /* or a negative errno */
    char input[65536];
} client;

static void connect_to_server(void);

static bool among(const char *word, const char *const *words)
{
    while (*words && strcmp(*words, word) != 0)
        words++;
    return *words;
}

static void write_all(int fd, Bytes bytes)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.data, bytes.len);
        if (written >= 0) {
            bytes = (Bytes){bytes.data + written, bytes.len - (size_t)written};
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        } else if (errno != EINTR) {
            if (errno != EPIPE)
                perror("lunette: cannot write");
            _exit(errno == EPIPE ? 128 + SIGPIPE : 1);
        }
    }
}

static _Noreturn void leave(int status, Bytes message)
{
    display_close();
    fwrite(message.data, 1, message.len, stderr);
    _exit(status);
}

/* Returns once the server has let go of the terminal, so that it takes no key meant for the shell. */
static void release_terminal(void)
{
    if (!client.server || !client.place.session)
        return;
    shutdown(client.socket, SHUT_WR);
    while (poll(&(struct pollfd){client.socket, POLLIN, 0}, 1, RELEASE_PATIENCE_MS) > 0 &&
           read(client.socket, client.input, sizeof client.input) > 0) {
    }
}

static _Noreturn void fail(int status, const char *why)
{
    Buf message = {0};
    buf_printf(&message, "lunette: %s\n", why);
    release_terminal();
    leave(status, buf_bytes(&message));
}

static void on_stop(int signal)
{
    release_terminal();
    leave(128 + signal, bytes_of(""));
}

/* On a worker thread. The input may be a file, which cannot be polled, or a pipe that does not block. */
static void read_input(uv_work_t *reading)
{
    (void)reading;
    while ((client.input_len = read(STDIN_FILENO, client.input, sizeof client.input)) < 0 &&
           (errno == EAGAIN || errno == EINTR))
        poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
    if (client.input_len < 0)
        client.input_len = -errno;
}

static void on_input(uv_work_t *reading, int status)
{
    (void)reading, (void)status;
    if (client.input_len < 0) {
        Buf why = {0};
        buf_printf(&why, "cannot read standard input: %s", strerror((int)-client.input_len));
        fail(1, why.data);
    }
    if (client.server)
        channel_send(client.server, WIRE_STDIN, (Bytes){client.input, (size_t)client.input_len}, -1);
}

/* A client that has outlived an upgrade becomes the new version, in the same place. */
static void become(Bytes binary)
{
    char *path = xstrndup(binary.data, binary.len), place[64];
    snprintf(place, sizeof place, "%" PRIu64 " %" PRIu64 " %d", client.place.session, client.place.window,
             client.place.read_only);
    setenv(PLACE_VARIABLE, place, 1);
    display_close();
    execv(path, (char *[]){path, "-S", client.address.socket, "attach", NULL});
    free(path);
}

static void inherit_place(void)
{
    char *place = getenv(PLACE_VARIABLE);
    if (!place)
        return;
    client.place.session = strtoull(place, &place, 10);
    client.place.window = strtoull(place, &place, 10);
    client.place.read_only = strtoull(place, NULL, 10);
    unsetenv(PLACE_VARIABLE);
}

static void on_message(void *user, Message message)
{
    (void)user;
    Reader in = reader_of(message.body);
    const char *why = NULL;
    if (message.type == WIRE_EXIT) {
        int status = reader_int(&in, 255);
        leave(status, reader_bytes(&in));
    } else if (message.type == WIRE_RETRY) {
        channel_close(client.server);
        client.restart = RESTART_NOT_NOW;
        connect_to_server();
    } else if (message.type == WIRE_BINARY) {
        if (client.was_attached)
            become(message.body);
    } else if (message.type == WIRE_TAKEN) {
        client.taken = true;
    } else if (message.type == WIRE_STDOUT || message.type == WIRE_STDERR) {
        client.printed = true;
        write_all(message.type == WIRE_STDOUT ? STDOUT_FILENO : STDERR_FILENO, message.body);
    } else if (message.type == WIRE_WANT_STDIN) {
        uv_queue_work(uv_default_loop(), &client.reading, read_input, on_input);
    } else if (message.type == WIRE_PLACE) {
        client.place = place_get(&in);
        client.was_attached = true;
        why = attach_begin(uv_default_loop(), client.server, on_stop);
    } else {
        why = attach_message(message);
    }
    if (why)
        fail(1, why);
}

static void on_server_end(void *user)
{
    (void)user;
    channel_close(client.server);
    client.server = NULL;
    attach_lose_server();
    /* A command goes to the next server only if it had not begun, or can safely run twice. */
    bool harmless = !client.taken || (!client.printed && client.args[0] && among(client.args[0], MAY_REPEAT));
    if (!client.place.session && !(harmless && client.repeats++ < REPEATS_MAX))
        fail(1, "the server was lost before this command finished");
    client.restart = RESTART_NOT_NOW;
    connect_to_server();
}

static Bytes join(Buf *out, char **words)
{
    for (; *words; words++)
        buf_append(out, *words, strlen(*words) + 1);
    return buf_bytes(out);
}

static void say_hello(void)
{
    Buf args = {0}, env = {0}, body = {0};
    char cwd[PATH_MAX] = "";
    Hello hello = {.cwd = bytes_of(getcwd(cwd, sizeof cwd) ? cwd : ""),
                   .args = join(&args, client.args),
                   .env = join(&env, environ),
                   .place = client.place};
    if (isatty(STDIN_FILENO) && isatty(STDOUT_FILENO))
        display_size(STDIN_FILENO, &hello.cols, &hello.rows);
    hello_put(&body, &hello);
    channel_send(client.server, WIRE_HELLO, buf_bytes(&body), -1);
    buf_free(&args);
    buf_free(&env);
    buf_free(&body);
}

static void on_impatience(uv_timer_t *timer)
{
    (void)timer;
    if (client.restart)
        fail(1, "the server does not answer; `lunette restart --force` replaces it and keeps every program");
}

/* A restart ends the server. The same command line then goes to the next one, which answers once it is ready.
 */
static void ask_for_restart(void)
{
    int pid;
    Buf request = {0};
    buf_put_uint(&request, CHECKPOINT_VERSION);
    buf_put_string(&request, client.setup.binary);
    if (client.restart == RESTART_ASK)
        channel_send(client.server, WIRE_RESTART, buf_bytes(&request), -1);
    else if (system_peer_pid(client.socket, &pid) < 0 || pid <= 1 || kill(pid, SIGKILL) < 0)
        fail(1, "cannot end the server");
    buf_free(&request);
    uv_timer_init(uv_default_loop(), &client.patience);
    uv_timer_start(&client.patience, on_impatience, RESTART_PATIENCE_MS, 0);
}

static void connect_to_server(void)
{
    const char *command = client.args[0] ? client.args[0] : "";
    bool attached = client.place.session;
    Buf why = {0};
    client.socket = -1;
    if (!among(command, RUNS_APART))
        client.socket =
            launch_find(&client.address, client.setup, !attached && among(command, STARTS_A_SERVER), &why);
    /* With no server, one apart still gives help, finds bad usage, or says that none is running. */
    if (client.socket < 0 && !why.len && !attached) {
        client.socket = launch_apart(client.setup, &why);
        client.restart = RESTART_NOT_NOW;
    }
    client.setup.main = NULL;
    client.server = NULL;
    if (client.socket < 0)
        fail(1, why.len
                    ? why.data
                    : "the server and its keeper were lost; `lunette restore` brings back what was saved");
    client.server = channel_open(uv_default_loop(), client.socket,
                                 &(ChannelEvents){on_message, on_server_end, NULL, NULL});
    if (client.restart)
        ask_for_restart();
    else
        say_hello();
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *absolute(const char *path)
{
    static Buf whole;
    char cwd[PATH_MAX];
    if (!path || path[0] == '/' || !getcwd(cwd, sizeof cwd))
        return path ? path : "";
    buf_printf(&whole, "%s/%s", cwd, path);
    return whole.data;
}

/* Or the socket would take the number of a closed one. They are opened the wrong way, so using them fails. */
static void reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int client_main(int argc, char **argv, int (*start)(int argc, char **argv))
{
    reserve_standard_descriptors();
    const char *socket = setting("LUNETTE_SOCKET"), *config = setting("LUNETTE_CONFIG");
    char **args = argv + (argc > 0);
    for (; *args && (!strcmp(*args, "-S") || !strcmp(*args, "-f")); args += 2) {
        if (!args[1] || !*args[1])
            fail(2,
                 args[0][1] == 'S' ? "-S needs the path of a socket" : "-f needs the path of a config file");
        *(args[0][1] == 'S' ? &socket : &config) = args[1];
    }
    int error = address_init(&client.address, socket);
    if (error)
        fail(1, error == -ENAMETOOLONG ? "the socket's path is too long" : "the current directory is gone");
    static char binary[PATH_MAX];
    if (uv_exepath(binary, &(size_t){sizeof binary}) < 0)
        fail(1, "cannot find its own binary");
    client.setup = (DaemonSetup){binary, client.address.socket, absolute(config), start, argv};
    client.args = args;
    inherit_place();
    if (*args && !strcmp(*args, "restart"))
        client.restart = !args[1]                                  ? RESTART_ASK
                         : !strcmp(args[1], "--force") && !args[2] ? RESTART_FORCE
                                                                   : RESTART_NOT_NOW;
    if (*args && !strcmp(*args, "doctor") && !args[1])
        survey_to_environment(client.address.socket);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_IGN);
    connect_to_server();
    if (among(*args ? *args : "", MAY_ATTACH) && isatty(STDOUT_FILENO))
        display_prepare(STDOUT_FILENO); /* while the server works */
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
