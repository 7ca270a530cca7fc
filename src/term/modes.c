/* Modes, the two screens, keyboard protocols and resets. */
#include "term/state.h"

typedef enum {
    FLAG,
    TRACKING,
    ENCODING,
    SCREEN,
    SAVED_CURSOR,
} ModeKind;

typedef struct {
    int number;
    ModeKind kind;
    uint32_t flag;
} Mode;

/* XTSAVE goes by the order of this table, and is saved: add new modes at the end. */
static const Mode private_modes[] = {
    {1, FLAG, MODE_APP_CURSOR},
    {5, FLAG, MODE_REVERSE_VIDEO},
    {6, FLAG, MODE_ORIGIN},
    {7, FLAG, MODE_WRAP},
    {9, TRACKING, 0},
    {25, FLAG, MODE_CURSOR_VISIBLE},
    {40, FLAG, MODE_ALLOW_COLUMNS},
    {41, FLAG, MODE_TAB_WRAPS},
    {45, FLAG, MODE_REVERSE_WRAP},
    {47, SCREEN, 0},
    {66, FLAG, MODE_APP_KEYPAD},
    {67, FLAG, MODE_BACKARROW},
    {69, FLAG, MODE_SIDE_MARGINS},
    {95, FLAG, MODE_KEEP_ON_COLUMNS},
    {1000, TRACKING, 0},
    {1002, TRACKING, 0},
    {1003, TRACKING, 0},
    {1004, FLAG, MODE_FOCUS},
    {1005, ENCODING, 0},
    {1006, ENCODING, 0},
    {1007, FLAG, MODE_ALTERNATE_SCROLL},
    {1015, ENCODING, 0},
    {1016, ENCODING, 0},
    {1045, FLAG, MODE_REVERSE_WRAP},
    {1047, SCREEN, 0},
    {1048, SAVED_CURSOR, 0},
    {1049, SCREEN, 0},
    {2004, FLAG, MODE_PASTE},
    {2026, FLAG, MODE_SYNCHRONIZED},
    {2031, FLAG, MODE_THEME_REPORTS},
};
_Static_assert(COUNT(private_modes) < 32, "saved_modes has a bit for each");

static const Mode ansi_modes[] = {{4, FLAG, MODE_INSERT}, {20, FLAG, MODE_NEWLINE}};

static const Mode *find_mode(int number, bool private)
{
    const Mode *modes = private ? private_modes : ansi_modes;
    for (size_t i = 0; i < (private ? COUNT(private_modes) : COUNT(ansi_modes)); i++)
        if (modes[i].number == number)
            return &modes[i];
    return NULL;
}

static bool is_set(const Term *term, const Mode *mode)
{
    switch (mode->kind) {
    case TRACKING:
        return term->mouse_tracking == mode->number;
    case ENCODING:
        return term->mouse_encoding == mode->number;
    case SCREEN:
        return term->alternate;
    default:
        return term->modes & mode->flag;
    }
}

static void show_screen(Term *term, bool alternate)
{
    if (alternate == term->alternate)
        return;
    if (alternate)
        term->parked = (Cursor){.x = term->cursor.x, .y = term->cursor.y, .pending = term->cursor.pending};
    Screen shown = term->hidden;
    term->hidden = term->screen;
    term->screen = shown;
    term->alternate = alternate;
    if (!shown.grid.rows)
        grid_init(&term->screen.grid, term->cols, term->rows);
    term_redraw(term);
}

/* Mode 47 only switches. 1047 also clears on leaving, and 1049 on both ways, with the cursor saved. */
static void switch_screen(Term *term, int number, bool on)
{
    if (number == 1049 && on)
        cursor_save(term);
    show_screen(term, on);
    if (number != 47 && !on)
        grid_free(&term->hidden.grid);
    if (number == 1049 && on)
        edit_erase_display(term, 2, false);
    else if (number == 1049)
        cursor_restore(term);
}

static void set_flag(Term *term, uint32_t flag, bool on)
{
    if ((flag == MODE_SIDE_MARGINS && term->level < 4) || (flag == MODE_KEEP_ON_COLUMNS && term->level < 5))
        return;
    term->modes = on ? term->modes | flag : term->modes & ~flag;
    if (flag == MODE_ORIGIN)
        cursor_move(term, 0, 0);
    if (flag == MODE_REVERSE_VIDEO)
        term_redraw(term);
    if (flag == MODE_SIDE_MARGINS && !on) {
        term->margins.left = 0;
        term->margins.right = term->cols - 1;
    }
    /* Shells do this before they run a command, also those that mark only their prompts. */
    if (flag == MODE_PASTE && !on)
        term->at_prompt = false;
}

static void set_mode(Term *term, const Mode *mode, bool on)
{
    switch (mode->kind) {
    case FLAG:
        set_flag(term, mode->flag, on);
        break;
    case TRACKING:
        term->mouse_tracking = on ? mode->number : 0;
        break;
    case ENCODING:
        if (on || is_set(term, mode))
            term->mouse_encoding = on ? mode->number : 0;
        break;
    case SCREEN:
        switch_screen(term, mode->number, on);
        break;
    case SAVED_CURSOR:
        if (on)
            cursor_save(term);
        else
            cursor_restore(term);
        break;
    }
}

/* DECCOLM. A pane's width is not its program's to change, but the side effects are. */
static void switch_columns(Term *term)
{
    if (!(term->modes & MODE_ALLOW_COLUMNS))
        return;
    term->margins = whole_screen(term);
    cursor_move(term, 0, 0);
    if (!(term->modes & MODE_KEEP_ON_COLUMNS) || term->level < 5)
        edit_erase_display(term, 2, false);
}

/* SM and RM, DECSET and DECRST, XTSAVE and XTRESTORE. */
static void change_modes(Term *term, const Csi *csi)
{
    for (int i = 0; i < csi->count; i++) {
        const Mode *mode = find_mode(csi->params[i], csi->prefix);
        if (csi->final == 'h' || csi->final == 'l') {
            if (mode)
                set_mode(term, mode, csi->final == 'h');
            else if (csi->prefix && csi->params[i] == 3)
                switch_columns(term);
        } else if (mode) {
            uint32_t bit = 1U << (mode - private_modes);
            if (csi->final == 's')
                term->saved_modes = (term->saved_modes & ~bit) | (is_set(term, mode) ? bit : 0);
            else if (is_set(term, mode) != ((term->saved_modes & bit) != 0))
                set_mode(term, mode, term->saved_modes & bit);
        }
    }
}

/* The standard modes that are known here, and can never be set. */
static bool is_always_reset(int number, bool private)
{
    if (private)
        return number == 3 || number == 4 || number == 60;
    return number >= 1 && number <= 19 && number != 12;
}

static void report_mode(Term *term, int number, bool private)
{
    const Mode *mode = find_mode(number, private);
    int state = mode ? 2 - is_set(term, mode) : is_always_reset(number, private) ? 4 : 0;
    if (term->level >= 3)
        term_reply(term, "\033[%s%d;%d$y", private ? "?" : "", number, state);
}

static void change_kitty_flags(Term *term, const Csi *csi)
{
    uint8_t *stack = term->screen.kitty, flags = csi->params[0] & KITTY_ALL_FLAGS;
    if (csi->prefix == '>') {
        memmove(stack + 1, stack, KITTY_STACK - 1);
        stack[0] = flags;
    } else if (csi->prefix == '<') {
        size_t count = (size_t)MIN(csi_param(csi, 0, 1), KITTY_STACK);
        memmove(stack, stack + count, KITTY_STACK - count);
        memset(stack + KITTY_STACK - count, 0, count);
    } else {
        int how = csi_param(csi, 1, 1);
        stack[0] = how == 2 ? stack[0] | flags : how == 3 ? stack[0] & ~flags : flags;
    }
}

static void soft_reset(Term *term)
{
    term->modes &= ~(uint32_t)(MODE_INSERT | MODE_ORIGIN | MODE_REVERSE_WRAP | MODE_APP_CURSOR |
                               MODE_APP_KEYPAD | MODE_SIDE_MARGINS | MODE_ISO_PROTECTION);
    term->modes |= MODE_WRAP | MODE_CURSOR_VISIBLE;
    term->margins = whole_screen(term);
    term->cursor = (Cursor){.x = term->cursor.x, .y = term->cursor.y, .pending = term->cursor.pending};
    term->screen.saved = (Cursor){0};
    term->screen.saved_origin = false;
    term->single_shift = term->cursor_shape = 0;
}

bool modes_dispatch(Term *term, const Csi *csi)
{
    int first = csi->params[0];
    switch (CSI_KEY(csi->prefix, csi->intermediate, csi->final)) {
    case 'h':
    case 'l':
    case CSI_KEY('?', 0, 'h'):
    case CSI_KEY('?', 0, 'l'):
    case CSI_KEY('?', 0, 'r'):
    case CSI_KEY('?', 0, 's'):
        change_modes(term, csi);
        break;
    case CSI_KEY(0, '$', 'p'):
    case CSI_KEY('?', '$', 'p'):
        report_mode(term, first, csi->prefix);
        break;
    case CSI_KEY('>', 0, 'u'):
    case CSI_KEY('<', 0, 'u'):
    case CSI_KEY('=', 0, 'u'):
        change_kitty_flags(term, csi);
        break;
    case CSI_KEY('>', 0, 'm'):
    case CSI_KEY('>', 0, 'n'):
        if (first == 4 || (first == 0 && csi->count == 1))
            term->modify_other_keys = csi->final == 'm' ? MIN(csi_param(csi, 1, 0), 2) : 0;
        break;
    case CSI_KEY(0, ' ', 'q'):
        if (first <= 6)
            term->cursor_shape = first;
        break;
    case CSI_KEY(0, '!', 'p'):
        soft_reset(term);
        break;
    case CSI_KEY(0, '"', 'p'):
        if (first >= 61 && first <= 60 + TOP_LEVEL) {
            soft_reset(term);
            term->level = first - 60;
        }
        break;
    default:
        return false;
    }
    return true;
}

void modes_init(Term *term)
{
    soft_reset(term);
    term->modes = MODE_DEFAULTS;
    term->screen = (Screen){.grid = term->screen.grid};
    term->hidden = (Screen){.grid = term->hidden.grid};
    term->mouse_tracking = term->mouse_encoding = term->modify_other_keys = 0;
    term->level = TOP_LEVEL;
    term->last = term->saved_modes = 0;
    for (size_t i = 0; i < COUNT(private_modes); i++)
        term->saved_modes |= (uint32_t)is_set(term, &private_modes[i]) << i;
    term->at_prompt = false;
    memset(term->tabs, 1, sizeof term->tabs);
}

static void reset(Term *term)
{
    if (term->alternate)
        term->cursor = term->parked;
    show_screen(term, false);
    grid_free(&term->hidden.grid);
    modes_init(term);
    ink_reset(term);
}

void modes_hard_reset(Term *term)
{
    reset(term);
    cursor_move(term, 0, 0);
    edit_erase_display(term, 2, false);
}

void term_reset_modes(Term *term)
{
    reset(term);
    buf_free(&term->parser.sequence);
    term->parser = (Parser){0};
}
