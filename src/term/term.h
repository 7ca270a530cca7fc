/* A terminal emulator: bytes in, a screen and its history out. No I/O, Lua or curses here.
 *
 * A *row* is one row of the screen, counted from 0. A *line* is text as the program wrote it, with
 * wrapped rows joined. Lines are numbered from 0 since the terminal began, through history and on into
 * the screen that is showing, so a number survives scrolling, trimming and resizing. */
#pragma once
#include "term/row.h"

enum { TERM_MAX_COLS = 2000, TERM_MAX_ROWS = 1000 };

typedef struct Term Term;

typedef enum {
    TERM_REPLY,     /* text: an answer for the program */
    TERM_BELL,      /**/
    TERM_TITLE,     /* see term_title */
    TERM_CWD,       /* text: the decoded path of OSC 7; detail: its host */
    TERM_CLIPBOARD, /* text: the base64 payload of an OSC 52 copy, checked to be base64 */
    TERM_NOTIFY,    /* text: the body of OSC 9 or 777; detail: its title. Both are printable UTF-8 */
    TERM_MARK,      /* OSC 133; text: what follows "133;", such as "D;1" */
} TermEventKind;

typedef struct {
    TermEventKind kind;
    Bytes text, detail;
} TermEvent;

/* Where full, compressed history pages live. `put` and `get` return 0 or a negative errno. */
typedef struct {
    int (*put)(void *user, Bytes page, uint64_t *at);
    int (*get)(void *user, uint64_t at, void *out, size_t len);
    void (*drop)(void *user, uint64_t at, size_t len);
    void *user;
} PageStore;

/* What the terminal says about its surroundings. */
typedef struct {
    Color fg, bg, cursor, palette[16]; /* COLOR_RGB, or COLOR_DEFAULT while unknown */
    int cell_width, cell_height;       /* pixels; 0 while unknown */
} TermLook;

typedef struct {
    /* Called from inside term_feed. It may read the terminal, and must not change it. */
    void (*on_event)(void *user, const TermEvent *event);
    void *user;
    PageStore store; /* zeroed: pages stay on the heap */
} TermHost;

typedef struct {
    bool app_cursor, app_keypad, newline, backarrow, bracketed_paste, focus_events;
    bool alternate_screen, alternate_scroll;
    bool synchronized;     /* mode 2026: the host holds frames back, for a limited time */
    int kitty_flags;       /* of the screen that is showing */
    int modify_other_keys; /* 0..2 */
    int mouse_tracking;    /* 0, 9, 1000, 1002 or 1003 */
    int mouse_encoding;    /* 0, 1005, 1006, 1015 or 1016 */
} TermModes;

typedef struct {
    int x, y;
    bool visible;
    int shape; /* DECSCUSR; 0 is the user's own */
    Color color;
} TermCursor;

Term *term_new(int cols, int rows, const TermHost *host); /* sizes from 1; `host` is copied */
void term_free(Term *term);                               /* accepts NULL; drops no stored page */
void term_feed(Term *term, const char *bytes, size_t len);
void term_resize(Term *term, int cols, int rows); /* rewraps, and loses no text */
void term_set_scrollback(Term *term, size_t lines);
void term_clear_history(Term *term);
void term_allow_screen_reports(Term *term, bool allow);
/* May report a change between light and dark to a program that asked (mode 2031). */
void term_set_look(Term *term, const TermLook *look);
void term_end_synchronized(Term *term);
/* For a new program: leaves the alternate screen, resets modes and parser, and keeps the text. */
void term_reset_modes(Term *term);

TermModes term_modes(const Term *term);
TermCursor term_cursor(const Term *term);
const char *term_title(const Term *term); /* printable UTF-8, "" for none */

/* Appends a screen row, without trailing blanks of the default style. True if it wraps into the next. */
bool term_row(const Term *term, int y, RowBuf *out);
/* Sets dirty[y] for each row that changed since the last call, and leaves the others alone. */
void term_take_dirty(Term *term, bool *dirty);

uint64_t term_first_line(const Term *term); /* the oldest one kept */
uint64_t term_end_line(const Term *term);   /* one past the line of the bottom row */
/* The line that a cell belongs to, and the bytes of that line's text before the cell. */
uint64_t term_locate(Term *term, int x, int y, size_t *offset);
/* Appends a line. False if there is no such line. */
bool term_line(Term *term, uint64_t line, RowBuf *out);

/* The plain text of `count` lines from `first`, each ended by '\n'. */
typedef struct {
    Bytes text;
    uint64_t first, count;
} TermText;
/* Gives `line` and its neighbours, as many as are cheap. Borrowed until the next call on `term`. */
bool term_text(Term *term, uint64_t line, TermText *out);
/* While `out` is set, each line feed appends to it the plain text of the line that it ends, and '\n'. */
void term_set_transcript(Term *term, Buf *out);

/* Compresses full pages into the store, at most about `budget` bytes of them, and frees caches.
 * True while more remain. */
bool term_compact(Term *term, size_t budget);
/* Appends the whole state, a half-read sequence included. Stored pages are named, not copied. */
void term_save(Term *term, Buf *out);
/* NULL if `saved` is damaged or of a newer version. With `history_only` nothing but the history is read,
 * and the screen starts blank. */
Term *term_load(Bytes saved, bool history_only, const TermHost *host);
int term_cols(const Term *term);
int term_rows(const Term *term);

/* For tests and benchmarks: picks the code that finds text, 0 being the fastest that this processor runs and
 * the default. Returns its name. Past the last it returns NULL and picks the plain path, a byte at a time. */
const char *term_use_scanner(Term *term, size_t index);
