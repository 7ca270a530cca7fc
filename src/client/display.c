#include "client/display.h"

#include "base/base.h"
#include "client/canvas.h"
#include "client/color.h"
#include "client/outer.h"
#include "client/tty.h"
#include "term/unicode.h"

#include <errno.h>
#include <signal.h>
#include <sys/ioctl.h>

enum {
    TEXT_MAX = 1024,       /* bytes of a title or a notification */
    SMALL_UPDATE = 64,     /* bytes that a terminal shows at once anyway */
    LEAVE_WRITE_MS = 1000, /* for a terminal that has stalled */
    LEAVE_ANSWER_MS = 500, /* for one that answers nothing */
};

#define PUSH_TITLE "\033[22;0t"
#define POP_TITLE "\033[23;0t"
#define MOUSE_OFF "\033[?1003l\033[?1002l\033[?1000l\033[?1006l"
#define USERS_CURSOR_SHAPE "\033[0 q"
#define USERS_CURSOR_COLOR "\033]112\a"
#define BEGIN_UPDATE "\033[?2026h"
#define END_UPDATE "\033[?2026l"

/* Paste, focus and theme reports, modifyOtherKeys, and the kitty protocol, which overrides it. */
static const char reports_on[] = "\033[?2004h\033[?1004h\033[?2031h\033[>4;2m\033[>5u";
static const char reports_off[] = "\033[<u\033[>4m\033[?2031l\033[?1004l\033[?2004l" MOUSE_OFF;

static volatile sig_atomic_t taken;

static struct {
    int fd;
    Buf out, update;
    Buf leave; /* made beforehand, for a signal handler */
    /* What the terminal was last told. */
    TermCursor cursor;
    FrameMouse mouse;
    Buf title;
} display;

static void put(const char *text)
{
    buf_append(&display.out, text, strlen(text));
}

static void flush(void)
{
    if (taken)
        tty_write(buf_bytes(&display.out), -1);
    display.out.len = 0;
}

/* Appends text for the inside of a control string, where nothing may end the string or start another. */
static void put_text(Bytes text, char separator)
{
    Buf *out = &display.out;
    size_t start = out->len;
    printable_append(out, (Bytes){text.data, MIN(text.len, TEXT_MAX)});
    for (char *at = out->data + start; at < out->data + out->len; at++)
        if (*at == separator || (*at & 128 && !outer.unicode))
            *at = *at == separator ? ',' : '?';
}

/* An emulator's own cnorm often stops the cursor blinking too, which is the user's choice. */
static void put_cursor_visible(Buf *out, bool visible)
{
    if (outer.modern)
        buf_printf(out, visible ? "\033[?25h" : "\033[?25l");
    else
        outer_put(out, visible ? "cnorm" : "civis");
}

static void show_cursor(bool visible)
{
    if (visible != display.cursor.visible)
        put_cursor_visible(&display.out, visible);
    display.cursor.visible = visible;
}

/* Ended by BEL, because urxvt answers ST with a bare ESC. */
static void put_color_questions(void)
{
    put("\033]10;?\a\033]11;?\a");
    if (!display.cursor.color) /* or the answer would be a pane's colour */
        put("\033]12;?\a");
    for (int i = 0; i < 16; i++)
        buf_printf(&display.out, "\033]4;%d;?\a", i);
    put("\033[16t");
}

static void prepare_leave(void)
{
    Buf *leave = &display.leave;
    leave->len = 0;
    if (outer.modern)
        buf_printf(leave, END_UPDATE "\033]8;;\033\\");
    if (outer.ansi)
        buf_printf(leave, "\033[r");
    outer_put(leave, "sgr0");
    outer_put(leave, "smam");
    outer_put(leave, "clear");
    outer_put(leave, "rmcup");
    put_cursor_visible(leave, true);
}

void display_prepare(int fd)
{
    int cols, rows;
    display_size(fd, &cols, &rows);
    if (!outer_start())
        canvas_resize(cols, rows);
}

const char *display_open(int fd)
{
    if (taken)
        return NULL;
    const char *problem = outer_start();
    if (problem)
        return problem;
    int error = tty_take(fd);
    if (error)
        return error == -ENOTTY ? "not a terminal" : strerror(-error);
    display.fd = fd;
    display.cursor = (TermCursor){.visible = true};
    display.mouse = FRAME_MOUSE_OFF;
    display.title.len = 0;
    prepare_leave();
    canvas_invalidate();
    taken = true;

    /* The kitty flags belong to a screen, so they come after the switch. */
    outer_put(&display.out, "smcup");
    outer_put(&display.out, "enacs");
    if (outer.modern) {
        put(reports_on);
        put("\033[?u");
        put_color_questions();
    }
    outer_put(&display.out, "sgr0");
    outer_put(&display.out, "clear");
    flush();
    return NULL;
}

static bool write_last(const char *text)
{
    return tty_write(bytes_of(text), LEAVE_WRITE_MS);
}

static bool undo_modes(void)
{
    return write_last(reports_off) && (!display.cursor.shape || write_last(USERS_CURSOR_SHAPE)) &&
           (!display.cursor.color || write_last(USERS_CURSOR_COLOR)) &&
           (!display.title.len || write_last(POP_TITLE));
}

static void give_back(bool drain)
{
    if (!taken)
        return;
    tty_stop_blocking();
    bool alive = !outer.modern || undo_modes();
    if (alive && outer.modern && drain)
        tty_drain(LEAVE_ANSWER_MS, NULL);
    if (alive)
        tty_write(buf_bytes(&display.leave), LEAVE_WRITE_MS);
    tty_restore();
    taken = false;
}

void display_close(void)
{
    give_back(true);
}

/* The server may still be reading, and would take the answer that a drain waits for. */
void display_rescue(void)
{
    give_back(false);
}

void display_size(int fd, int *cols, int *rows)
{
    struct winsize size = {0};
    ioctl(fd, TIOCGWINSZ, &size);
    *cols = size.ws_col ? MIN(size.ws_col, TERM_MAX_COLS) : 80;
    *rows = size.ws_row ? MIN(size.ws_row, TERM_MAX_ROWS) : 24;
}

static void set_cursor_look(const TermCursor *cursor)
{
    if (cursor->shape != display.cursor.shape)
        buf_printf(&display.out, "\033[%d q", cursor->shape);
    if (cursor->color != display.cursor.color && cursor->color)
        buf_printf(&display.out, "\033]12;#%06x\a", color_rgb(cursor->color));
    else if (cursor->color != display.cursor.color)
        put(USERS_CURSOR_COLOR);
    display.cursor.shape = cursor->shape;
    display.cursor.color = cursor->color;
}

static void set_mouse(FrameMouse mouse)
{
    if (mouse == display.mouse)
        return;
    if (display.mouse != FRAME_MOUSE_OFF)
        put(MOUSE_OFF);
    if (mouse != FRAME_MOUSE_OFF)
        put("\033[?1006h\033[?1000h\033[?1002h");
    if (mouse == FRAME_MOUSE_MOTION)
        put("\033[?1003h");
    display.mouse = mouse;
}

static void set_title(Bytes title)
{
    if (bytes_equal(title, buf_bytes(&display.title)))
        return;
    if (!display.title.len)
        put(PUSH_TITLE);
    if (title.len) {
        put("\033]2;");
        put_text(title, '\0');
        put("\a");
    } else {
        put(POP_TITLE);
    }
    display.title.len = 0;
    buf_append(&display.title, title.data, title.len);
}

void display_frame(Bytes frame)
{
    Reader in = reader_of(frame);
    FrameHead head = frame_get_head(&in);
    if (!taken || in.failed)
        return;
    int cols, rows;
    display_size(display.fd, &cols, &rows);
    display.update.len = 0;
    canvas_draw(&display.update, &in, &head, cols, rows);

    bool large = display.update.len > SMALL_UPDATE;
    if (large && outer.modern)
        put(BEGIN_UPDATE);
    if (large || !head.cursor.visible)
        show_cursor(false);
    buf_append(&display.out, display.update.data, display.update.len);
    if (outer.modern) {
        set_cursor_look(&head.cursor);
        set_mouse(head.mouse);
        set_title(head.title);
    }
    show_cursor(head.cursor.visible && head.cursor.x < cols && head.cursor.y < rows);
    if (large && outer.modern)
        put(END_UPDATE);
    flush();
}

void display_invalidate(void)
{
    canvas_invalidate();
}

void display_bell(void)
{
    put("\a");
    flush();
}

static bool is_base64(Bytes text)
{
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i], letter = (char)(byte | 32);
        if ((letter < 'a' || letter > 'z') && (byte < '/' || byte > '9') && byte != '+' && byte != '=')
            return false;
    }
    return true;
}

void display_copy(Bytes base64)
{
    if (!outer.modern || !is_base64(base64))
        return;
    put("\033]52;c;");
    buf_append(&display.out, base64.data, base64.len);
    put("\a");
    flush();
    buf_free(&display.out);
}

void display_notify(Bytes title, Bytes body)
{
    if (!outer.modern)
        return;
    if (title.len) {
        put("\033]777;notify;");
        put_text(title, ';');
        put(";");
    } else {
        /* Some terminals read OSC 9 with a number in front as a command. */
        put(body.len && body.data[0] >= '0' && body.data[0] <= '9' ? "\033]9; " : "\033]9;");
    }
    put_text(body, '\0');
    put("\a");
    flush();
}

void display_ask_colors(void)
{
    if (!outer.modern)
        return;
    put_color_questions();
    flush();
}
