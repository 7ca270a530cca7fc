#include "client/outer.h"

#include "base/base.h"
#include "proc/system.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <term.h>
#include <unistd.h>

Outer outer;

static FILE *sink;
static SCREEN *screen;
static Buf *put_target; /* tputs gives its callback no argument of ours */

static bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *find_string(const char *name)
{
    const char *string = tigetstr(name);
    return (intptr_t)string == -1 ? NULL : string;
}

static int put_byte(int byte)
{
    buf_put_byte(put_target, byte);
    return byte;
}

static bool put_string(Buf *out, const char *string)
{
    put_target = out;
    return string && tputs(string, 1, put_byte) != ERR;
}

bool outer_has(const char *name)
{
    return find_string(name) != NULL;
}

bool outer_put(Buf *out, const char *name)
{
    return put_string(out, find_string(name));
}

bool outer_put_with(Buf *out, const char *name, int parameter)
{
    const char *string = find_string(name);
    return string && put_string(out, tiparm(string, parameter));
}

void outer_take_output(Buf *out)
{
    enum { KEPT_MAX = 64 * 1024 };
    int fd = fileno(sink);
    off_t len = lseek(fd, 0, SEEK_CUR);
    if (len <= 0)
        return;
    ssize_t got = pread(fd, buf_reserve(out, (size_t)len), (size_t)len, 0);
    out->len += (size_t)MAX(got, 0);
    lseek(fd, 0, SEEK_SET);
    if (len > KEPT_MAX && ftruncate(fd, 0) < 0)
        return; /* the pages are only kept for longer */
}

static bool is_console(const char *name)
{
    return starts_with(name, "linux");
}

/* xterm removes COLORTERM from the environment, and has had true colour by default since patch 331. */
static bool is_recent_xterm(const char *name)
{
    const char *version = getenv("XTERM_VERSION"), *patch = version ? strchr(version, '(') : NULL;
    return starts_with(name, "xterm") && patch && strtol(patch + 1, NULL, 10) >= 331;
}

static bool claims_true_color(const char *name)
{
    static const char *const known[] = {"alacritty", "contour", "direct", "foot",
                                        "ghostty",   "kitty",   "tmux",   "wezterm"};
    for (size_t i = 0; i < COUNT(known); i++)
        if (strstr(name, known[i]))
            return true;
    /* These may have inherited COLORTERM from a terminal that is no longer the one in use. */
    if (is_console(name) || starts_with(name, "vt1") || starts_with(name, "vt2") ||
        strcmp(name, "dumb") == 0 || (starts_with(name, "screen") && getenv("STY")))
        return false;
    const char *claim = getenv("COLORTERM");
    return starts_with(claim, "truecolor") || starts_with(claim, "24bit") || is_recent_xterm(name);
}

/* True if the host has an entry for `name` that is not meant for true colour. */
static bool has_palette_entry(const char *name)
{
    int status;
    return *name && setupterm(name, fileno(sink), &status) == OK && tigetnum("colors") <= 256 &&
           tigetflag("Tc") <= 0;
}

static SCREEN *start_embedded(const char *name, const char *entry)
{
    const char *users = getenv("TERMINFO");
    char *saved = users ? xstrdup(users) : NULL;
    setenv("TERMINFO", entry, 1);
    SCREEN *started = newterm(name, sink, sink);
    if (saved)
        setenv("TERMINFO", saved, 1);
    else
        unsetenv("TERMINFO");
    free(saved);
    /* Some builds of curses ignore $TERMINFO when run by root. */
    return started ? started : newterm("xterm-256color", sink, sink);
}

static SCREEN *start_screen(const char *name)
{
    bool true_color = claims_true_color(name);
    if (!true_color) {
        bool palette = has_palette_entry(name);
        true_color = !palette && cur_term;
        if (cur_term)
            del_curterm(cur_term);
        if (palette)
            return newterm(name, sink, sink);
    }
    return true_color ? start_embedded("lunette-outer", TERMINFO_TRUE_COLOR)
                      : start_embedded("lunette-outer-256", TERMINFO_256);
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* Curses installs its handlers once, and only for signals that have none at that moment. */
static SCREEN *start_without_handlers(const char *name)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGTSTP, SIGWINCH};
    struct sigaction decoy = {.sa_handler = do_nothing}, saved[COUNT(signals)];
    sigset_t all, mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &mask);
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaction(signals[i], &decoy, &saved[i]);
    SCREEN *started = start_screen(name);
    for (size_t i = 0; i < COUNT(signals); i++)
        sigaction(signals[i], &saved[i], NULL);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return started;
}

/* A C or missing locale says nothing about the terminal. Unless it is a real VT, it takes UTF-8. */
static bool choose_locale(const char *name)
{
    const char *locale = setlocale(LC_CTYPE, "");
    bool unset = !locale || strcmp(locale, "C") == 0 || strcmp(locale, "POSIX") == 0;
    if (unset && !starts_with(name, "vt1") && !starts_with(name, "vt2") && !setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static const char *failure(const char *format, const char *detail) __attribute__((format(printf, 1, 0)));
static const char *failure(const char *format, const char *detail)
{
    static char message[160];
    snprintf(message, sizeof message, format, detail);
    return message;
}

const char *outer_start(void)
{
    const char *name = getenv("TERM");
    name = name ? name : "";
    int fd = sink ? fileno(sink) : system_memory_file("lunette-curses");
    if (fd < 0 || (!sink && !(sink = fdopen(fd, "r+"))))
        return failure("cannot start curses: %s", strerror(fd < 0 ? -fd : errno));
    if (!screen) {
        outer.unicode = choose_locale(name);
        screen = start_without_handlers(name);
    }
    if (!screen)
        return failure("curses has no description of this terminal (TERM=%.60s)", name);
    if (!outer_has("cup") || !outer_has("clear"))
        return failure("this terminal cannot move its cursor (TERM=%.60s)", name);

    typeahead(-1);
    int colors = start_color() == OK && use_default_colors() == OK ? COLORS : 0;
    outer.colors = colors > 256    ? OUTER_TRUE_COLOR
                   : colors == 256 ? 256
                   : colors >= 16  ? 16
                   : colors >= 8   ? 8
                                   : 0;
    outer.inserts_corner = tigetflag("am") > 0 && !outer_has("rmam");
    outer.console = is_console(name);
    outer.ansi = starts_with(find_string("cup"), "\033[");
    outer.modern = outer.ansi && outer_has("smcup") && !outer.console;

    /* Curses takes the terminal over in its own way, and for a size of its own. That is not sent. */
    Buf unwanted = {0};
    doupdate();
    outer_take_output(&unwanted);
    buf_free(&unwanted);
    return NULL;
}
