#include "client/survey.h"

#include "client/outer.h"
#include "client/tty.h"

#include <stdlib.h>
#include <unistd.h>

enum { ANSWER_MS = 2000 };

/* The terminal's name, its kitty flags, modifyOtherKeys, whether an RGB colour stays one, and its terminfo
 * string for the clipboard. The last line wipes what a terminal printed instead of answering. */
static const char questions[] = "\033[>q\033[?u\033[?4m\033[48;2;1;2;3m\033P$qm\033\\\033[m\033P+q4d73\033\\"
                                "\r\033[K";

static void survey(Buf *findings)
{
    const char *problem = outer_start();
    if (problem) {
        buf_printf(findings, "! %s", problem);
        return;
    }
    buf_printf(findings, "%d ", outer.colors);
    if (!outer.modern || tty_take(STDIN_FILENO) < 0)
        return;
    tty_stop_blocking();
    if (tty_write(bytes_of(questions), ANSWER_MS))
        tty_drain(ANSWER_MS, findings);
    tty_restore();
}

void survey_to_environment(const char *socket)
{
    setenv("LUNETTE_SOCKET", socket, 1);
    unsetenv("LUNETTE_SURVEY");
    if (!isatty(STDIN_FILENO))
        return;
    Buf findings = {0};
    survey(&findings);
    buf_put_byte(&findings, '\0');
    setenv("LUNETTE_SURVEY", findings.data, 1);
    buf_free(&findings);
}
