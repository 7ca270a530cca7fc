#include "client/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { HEARD_MAX = 4096 };

static int tty = -1, saved_flags;
static struct termios saved;

int tty_take(int fd)
{
    if (tcgetattr(fd, &saved) < 0)
        return -errno;
    struct termios raw = saved;
    cfmakeraw(&raw);
    raw.c_iflag &= ~(tcflag_t)IXOFF;
    if (tcsetattr(fd, TCSANOW, &raw) < 0)
        return -errno;
    tty = fd;
    saved_flags = fcntl(fd, F_GETFL);
    return 0;
}

void tty_stop_blocking(void)
{
    fcntl(tty, F_SETFL, saved_flags | O_NONBLOCK);
}

void tty_restore(void)
{
    tcsetattr(tty, TCSANOW, &saved);
    fcntl(tty, F_SETFL, saved_flags);
}

static bool wait_for(short event, int timeout_ms)
{
    struct pollfd watch = {.fd = tty, .events = event};
    int ready;
    do
        ready = poll(&watch, 1, timeout_ms);
    while (ready < 0 && errno == EINTR);
    return ready > 0 && watch.revents == event;
}

bool tty_write(Bytes bytes, int timeout_ms)
{
    while (bytes.len) {
        ssize_t done = write(tty, bytes.data, bytes.len);
        if (done > 0)
            bytes = (Bytes){bytes.data + done, bytes.len - (size_t)done};
        else if ((errno != EAGAIN && errno != EINTR) || !wait_for(POLLOUT, timeout_ms))
            return false;
    }
    return true;
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Terminals answer in order, so nothing older follows the answer to DA1. Reading a byte at a time leaves
 * what the user types after it for the shell. */
void tty_drain(int timeout_ms, Buf *heard)
{
    static const char start[] = "\033[?";
    if ((saved_flags & O_ACCMODE) != O_RDWR || !tty_write(bytes_of("\033[c"), timeout_ms))
        return;
    int64_t deadline = now_ms() + timeout_ms;
    size_t matched = 0;
    char byte;
    for (int64_t left;
         (left = deadline - now_ms()) > 0 && wait_for(POLLIN, (int)left) && read(tty, &byte, 1) == 1;) {
        if (heard && byte && heard->len < HEARD_MAX)
            buf_put_byte(heard, byte);
        if (matched < sizeof start - 1 && byte == start[matched])
            matched++;
        else if (matched == sizeof start - 1 && byte == 'c')
            return;
        else if (matched < sizeof start - 1 || byte < '0' || byte > ';')
            matched = byte == start[0];
    }
}
