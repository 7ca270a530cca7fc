/* The inside of a Term, and what its files call in one another. Nothing outside this folder includes it. */
#pragma once
#include "base/base.h"
#include "term/grid.h"
#include "term/history.h"
#include "term/scan.h"
#include "term/unicode.h"

enum {
    CSI_MAX_BYTES = 512,
    CSI_MAX_PARAMS = 64,
    CSI_MAX_VALUE = 65535,
    STRING_MAX_BYTES = 16 << 10,
    CLIPBOARD_MAX_BYTES = 8 << 20,
    TITLE_MAX_BYTES = 1024,
    TITLE_STACK = 10,
    KITTY_STACK = 8,
    KITTY_ALL_FLAGS = 31,
    TOP_LEVEL = 5, /* of DECSCL */
};

/* These values are saved: add new ones at the end. */
enum {
    MODE_INSERT = 1 << 0,
    MODE_NEWLINE = 1 << 1,
    MODE_APP_CURSOR = 1 << 2,
    MODE_REVERSE_VIDEO = 1 << 3,
    MODE_ORIGIN = 1 << 4,
    MODE_WRAP = 1 << 5,
    MODE_CURSOR_VISIBLE = 1 << 6,
    MODE_ALLOW_COLUMNS = 1 << 7,
    MODE_TAB_WRAPS = 1 << 8,
    MODE_REVERSE_WRAP = 1 << 9,
    MODE_APP_KEYPAD = 1 << 10,
    MODE_BACKARROW = 1 << 11,
    MODE_SIDE_MARGINS = 1 << 12,
    MODE_KEEP_ON_COLUMNS = 1 << 13,
    MODE_FOCUS = 1 << 14,
    MODE_ALTERNATE_SCROLL = 1 << 15,
    MODE_PASTE = 1 << 16,
    MODE_SYNCHRONIZED = 1 << 17,
    MODE_THEME_REPORTS = 1 << 18,
    MODE_RECTANGLE_EXTENT = 1 << 19, /* DECSACE */
    MODE_ISO_PROTECTION = 1 << 20, /* SPA came after the last DECSCA, so every erase spares protected cells */
    MODE_ALL = (1 << 21) - 1,
    MODE_DEFAULTS = MODE_WRAP | MODE_CURSOR_VISIBLE | MODE_ALTERNATE_SCROLL,
};

enum { CHARSET_ASCII, CHARSET_GRAPHICS, CHARSET_BRITISH };
/* The colours that a program can change: the palette, then these. */
enum { INK_FG = 256, INK_BG, INK_CURSOR, INK_COUNT };

typedef struct {
    int x, y;
    bool pending; /* it has printed in the last column, and the next character wraps */
    uint8_t charsets[4], shift;
    Pen pen;
} Cursor;

typedef struct {
    Grid grid; /* the alternate screen's is zeroed until it shows */
    Cursor saved;
    bool saved_origin;
    uint8_t kitty[KITTY_STACK]; /* the flags in force come first */
} Screen;

/* Includes its edges. */
typedef struct {
    int top, left, bottom, right;
} Rect;

typedef enum {
    PARSE_GROUND, /* `sequence` holds the start of a UTF-8 character, if anything */
    PARSE_ESCAPE,
    PARSE_CSI,
    PARSE_OSC,
    PARSE_DCS,
    PARSE_SKIPPED_STRING,
} ParseState;

typedef struct {
    ParseState state;
    bool escaped;  /* a string has met ESC */
    bool too_long; /* the sequence will be ignored */
    Buf sequence;  /* what has come since its introducer */
} Parser;

typedef struct {
    uint8_t prefix, intermediate, final; /* the first two may be 0 */
    int count;                           /* at least 1; a missing parameter is 0 */
    uint64_t colons;                     /* bit i: a colon follows parameter i */
    int params[CSI_MAX_PARAMS];
} Csi;

struct Term {
    Screen screen; /* the one that is showing */
    Cursor cursor;
    Rect margins;
    int cols, rows;
    uint32_t modes;
    uint32_t last;    /* the code point just printed; 0 once anything but SGR follows */
    int single_shift; /* 2 or 3 for one character, else 0 */
    bool alternate;
    const Scanner *scanner; /* NULL takes the plain path, a byte at a time */
    Buf *transcript;
    Parser parser;
    Pool pool;
    History history;

    Screen hidden;
    Cursor parked; /* where the cursor was when the main screen was hidden */
    uint8_t tabs[TERM_MAX_COLS / 8];
    uint32_t saved_modes; /* XTSAVE: a bit for each entry of the table of modes */
    int mouse_tracking, mouse_encoding, modify_other_keys, cursor_shape, level;
    bool at_prompt; /* a shell is reading a command, and redraws from `prompt_line` when the size changes */
    uint64_t prompt_line, input_line;  /* the latter is UINT64_MAX until the shell marks it */
    char *title, *titles[TITLE_STACK]; /* NULL for none; the newest pushed comes first */
    Color *inks; /* INK_COUNT of them once a program sets one; default where it has not */

    TermHost host;
    TermLook look;
    bool allow_screen_reports;
    Buf scratch;
};

static inline GridRow *row_at(const Term *term, int y)
{
    return term->screen.grid.rows[y];
}

static inline Screen *main_screen(Term *term)
{
    return term->alternate ? &term->hidden : &term->screen;
}

/* Erased cells keep the background, and nothing else. */
static inline Pen erase_pen(const Term *term)
{
    return (Pen){term->cursor.pen.look & LOOK_BG, 0};
}

static inline bool full_width(const Term *term)
{
    return term->margins.left == 0 && term->margins.right == term->cols - 1;
}

static inline bool between_sides(const Term *term)
{
    return term->cursor.x >= term->margins.left && term->cursor.x <= term->margins.right;
}

/* The last column that the cursor can reach from where it is. */
static inline int right_limit(const Term *term)
{
    return term->cursor.x <= term->margins.right ? term->margins.right : term->cols - 1;
}

static inline int left_limit(const Term *term)
{
    return term->cursor.x >= term->margins.left ? term->margins.left : 0;
}

static inline Rect whole_screen(const Term *term)
{
    return (Rect){0, 0, term->rows - 1, term->cols - 1};
}

/* What a program's positions count from, and stay within. */
static inline Rect addressable(const Term *term)
{
    return term->modes & MODE_ORIGIN ? term->margins : whole_screen(term);
}

static inline void carriage_return(Term *term)
{
    term->cursor.x = term->modes & MODE_ORIGIN ? term->margins.left : left_limit(term);
    term->cursor.pending = false;
}

/* Parameter `i`, or `fallback` if it is missing or 0. */
static inline int csi_param(const Csi *csi, int i, int fallback)
{
    return i < csi->count && csi->params[i] ? csi->params[i] : fallback;
}

/* One number for a switch over sequences. */
#define CSI_KEY(prefix, intermediate, final) ((prefix) << 16 | (intermediate) << 8 | (final))

/* term.c */
void term_emit(Term *term, TermEventKind kind, Bytes text, Bytes detail);
void term_reply(Term *term, const char *format, ...) __attribute__((format(printf, 2, 3)));
void term_redraw(Term *term);
/* Frees unused entries of the pool when enough were added. Ids change, so hold none across it. */
void term_tidy_pool(Term *term);

/* print.c */
void print_char(Term *term, uint32_t code);
void print_repeat(Term *term, int count);
/* These print as much as they can do quickly, which may be nothing, and return where they stopped. */
const char *print_ascii(Term *term, const char *at, const char *end);
const char *print_unicode(Term *term, const char *at, const char *end);

/* cursor.c */
void cursor_move(Term *term, int x, int y); /* counted and clamped as origin mode says */
void cursor_up(Term *term, int count);
void cursor_down(Term *term, int count);
void cursor_left(Term *term, int count);
void cursor_right(Term *term, int count);
void cursor_tab(Term *term, int count); /* backwards if negative */
void cursor_set_tab(Term *term, bool stop);
void cursor_save(Term *term);
void cursor_restore(Term *term);

/* edit.c. A positive count moves text up or left. */
void edit_keep_row(Term *term, const GridRow *row); /* adds it to the history */
void edit_index(Term *term);
void edit_line_feed(Term *term);
void edit_reverse_index(Term *term);
void edit_scroll(Term *term, int count);
void edit_lines(Term *term, int count);
void edit_chars(Term *term, int count);
void edit_columns(Term *term, int from, int count);
void edit_step_sideways(Term *term, int step); /* DECFI and DECBI */
void edit_erase(Term *term, int y, int from, int to, bool spare_protected);
void edit_erase_line(Term *term, int how, bool selective);
void edit_erase_display(Term *term, int how, bool selective);
void edit_end_line_above(Term *term, int y);

/* rect.c */
bool rect_dispatch(Term *term, const Csi *csi);
void rect_align(Term *term); /* DECALN */

/* csi.c */
void control_dispatch(Term *term, uint8_t byte);
void escape_dispatch(Term *term, uint8_t intermediate, uint8_t final);
void csi_dispatch(Term *term, const Csi *csi);

/* sgr.c */
void sgr_apply(Pen *pen, const Csi *csi, int from);
void sgr_describe(Pen pen, const Pool *pool, Buf *out);

/* modes.c */
bool modes_dispatch(Term *term, const Csi *csi);
void modes_hard_reset(Term *term);
void modes_init(Term *term);

/* report.c */
void report_dispatch(Term *term, const Csi *csi);
void report_identity(Term *term);
void report_theme(Term *term);
void report_dcs(Term *term, Bytes body);

/* osc.c */
void osc_dispatch(Term *term, Bytes body, bool ended_by_bell);
void osc_set_link(Term *term, Bytes link);
char *title_of(Bytes text); /* printable and cut to the limit; the caller frees it */
void osc_push_title(Term *term);
void osc_pop_title(Term *term);
/* Takes what is before the first `separator` off `text`, and the separator too. */
Bytes next_field(Bytes *text, char separator);
bool bytes_are(Bytes bytes, const char *text);
int number_value(Bytes digits, int base); /* negative unless there are 1 to 4, and nothing else */

/* ink.c */
bool ink_is_light(const Term *term);
void ink_dispatch(Term *term, int command, Bytes args, const char *terminator);
void ink_reset(Term *term);
/* Appends a row as the program's colours and reverse video make it look. */
void ink_recolor(const Term *term, Row row, int blanks, RowBuf *out);

/* lines.c */
uint64_t lines_at_row(const Term *term, int y);
/* Appends the text of the line that row `y` belongs to, as far as the start of that row. */
void lines_text_above(const Term *term, int y, Buf *out);
