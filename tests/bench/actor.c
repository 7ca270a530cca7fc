/* The program in a benchmark's pane. `bench-actor FILE` obeys keys; `bench-actor FILE loop` floods for ever.
 *
 * It answers its start and each key below with a mark. Each mark is one new private-use character,
 * which no redrawing can split, skip or have sent before.
 *
 *   x  only the mark                    <  read FILE again
 *   _  clear the screen                 !  write it
 *   =  print how many dots came in      *  write it until interrupted
 *   ~  from now on, mark each resize
 */
#include "base/buf.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

enum { FIRST_MARK = 0xf400, MARKS = 1024, CHUNK = 65536 };

static volatile sig_atomic_t interrupted, resized;
static Buf workload;

static void on_signal(int number)
{
    *(number == SIGINT ? &interrupted : &resized) = 1;
}

/* Unlike signal(), this lets the signal end a blocking call. */
static void catch_signal(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = on_signal}, NULL);
}

static void put(const char *bytes, size_t len)
{
    while (len > 0 && !interrupted) {
        ssize_t count = write(STDOUT_FILENO, bytes, len < CHUNK ? len : CHUNK);
        if (count < 0 && errno != EINTR)
            exit(1);
        bytes += count > 0 ? count : 0;
        len -= count > 0 ? (size_t)count : 0;
    }
}

static void mark(const char *before)
{
    static int marks;
    int code = FIRST_MARK + marks++ % MARKS;
    char text[128];
    put(text, (size_t)snprintf(text, sizeof text, "%s\xef%c%c", before, 0x80 | (code >> 6 & 63),
                               0x80 | (code & 63)));
}

/* A terminal can only say where its cursor is once it has parsed all that came before. */
static void wait_for_terminal(void)
{
    put("\33[6n", 4);
    for (char byte = 0; byte != 'R';) {
        ssize_t count = read(STDIN_FILENO, &byte, 1);
        if (count == 0 || (count < 0 && errno != EINTR))
            exit(1);
    }
}

static void load(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        exit(1);
    workload.len = 0;
    char chunk[CHUNK];
    for (size_t count; (count = fread(chunk, 1, sizeof chunk, file)) > 0;)
        buf_append(&workload, chunk, count);
    fclose(file);
}

static void flood_until_interrupted(void)
{
    while (!interrupted)
        put(workload.data, workload.len);
    interrupted = 0;
}

static void obey(char key, const char *path)
{
    static long dots;
    char text[32];
    switch (key) {
    case '.':
        dots++;
        break;
    case 'x':
        mark("");
        break;
    case '=':
        snprintf(text, sizeof text, "\r\n%ld dots", dots);
        dots = 0;
        mark(text);
        break;
    case '<':
        load(path);
        mark("");
        break;
    case '_':
        mark("\33[?1049l\33[r\33[m\33[2J\33[H");
        break;
    case '~':
        catch_signal(SIGWINCH);
        mark("");
        break;
    case '!':
        put(workload.data, workload.len);
        wait_for_terminal();
        mark("\r");
        break;
    case '*':
        flood_until_interrupted();
        mark("\30\r\n");
        break;
    default:
        break;
    }
}

int main(int argc, char **argv)
{
    struct termios modes;
    if (argc < 2 || tcgetattr(STDIN_FILENO, &modes) < 0)
        return 2;
    cfmakeraw(&modes);
    modes.c_lflag |= ISIG;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    if (argc > 2) {
        load(argv[1]);
        flood_until_interrupted();
    }
    catch_signal(SIGINT);
    mark("");

    /* Resizes are let in only while waiting, so that none slips in just before the wait. */
    sigset_t resizes, others;
    sigemptyset(&resizes);
    sigaddset(&resizes, SIGWINCH);
    sigprocmask(SIG_BLOCK, &resizes, &others);
    for (;;) {
        fd_set input;
        FD_ZERO(&input);
        FD_SET(STDIN_FILENO, &input);
        if (pselect(STDIN_FILENO + 1, &input, NULL, NULL, NULL, &others) > 0) {
            char keys[CHUNK];
            ssize_t count = read(STDIN_FILENO, keys, sizeof keys);
            if (count <= 0)
                return 0;
            for (ssize_t i = 0; i < count; i++)
                obey(keys[i], argv[1]);
        }
        if (resized) {
            resized = 0;
            wait_for_terminal();
            mark("");
        }
    }
}
