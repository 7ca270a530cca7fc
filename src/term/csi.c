/* What each control, escape sequence and CSI sequence means. xterm's ctlseqs is the reference. */
#include "term/state.h"

void control_dispatch(Term *term, uint8_t byte)
{
    term->last = 0;
    switch (byte) {
    case '\a':
        term_emit(term, TERM_BELL, (Bytes){0}, (Bytes){0});
        break;
    case '\b':
        cursor_left(term, 1);
        break;
    case '\t':
        if (term->cursor.pending && term->modes & MODE_TAB_WRAPS && term->modes & MODE_WRAP) {
            carriage_return(term);
            edit_index(term);
        }
        cursor_tab(term, 1);
        break;
    case '\n':
    case '\v':
    case '\f':
        edit_line_feed(term);
        break;
    case '\r':
        carriage_return(term);
        break;
    case 0x0e: /* SO */
    case 0x0f: /* SI */
        term->cursor.shift = byte == 0x0e;
        break;
    default:
        break;
    }
}

static void protect(Term *term, bool on)
{
    term->cursor.pen.look = (term->cursor.pen.look & ~LOOK_PROTECTED) | (on ? LOOK_PROTECTED : 0);
}

void escape_dispatch(Term *term, uint8_t intermediate, uint8_t final)
{
    term->last = 0;
    if (intermediate >= '(' && intermediate <= '+') {
        term->cursor.charsets[intermediate - '('] = final == '0'   ? CHARSET_GRAPHICS
                                                    : final == 'A' ? CHARSET_BRITISH
                                                                   : CHARSET_ASCII;
        return;
    }
    switch (CSI_KEY(0, intermediate, final)) {
    case '6':
    case '9':
        edit_step_sideways(term, final == '9' ? 1 : -1);
        break;
    case '7':
        cursor_save(term);
        break;
    case '8':
        cursor_restore(term);
        break;
    case '=':
        term->modes |= MODE_APP_KEYPAD;
        break;
    case '>':
        term->modes &= ~(uint32_t)MODE_APP_KEYPAD;
        break;
    case 'D':
        edit_index(term);
        break;
    case 'E':
        edit_line_feed(term);
        carriage_return(term);
        break;
    case 'H':
        cursor_set_tab(term, true);
        break;
    case 'M':
        edit_reverse_index(term);
        break;
    case 'N':
    case 'O':
        term->single_shift = 2 + final - 'N';
        break;
    case 'V':
        term->modes |= MODE_ISO_PROTECTION;
        protect(term, true);
        break;
    case 'W':
        protect(term, false);
        break;
    case 'Z':
        report_identity(term);
        break;
    case 'c':
        modes_hard_reset(term);
        break;
    case 'n':
    case 'o':
        term->cursor.shift = (uint8_t)(2 + final - 'n');
        break;
    case CSI_KEY(0, '#', '8'):
        rect_align(term);
        break;
    default:
        break;
    }
}

/* Sets a pair of margins, if they leave at least two of `size` rows or columns. */
static void set_margins(Term *term, const Csi *csi, int size, int *low, int *high)
{
    int first = csi_param(csi, 0, 1), last = MIN(csi_param(csi, 1, size), size);
    if (first >= last)
        return;
    *low = first - 1;
    *high = last - 1;
    cursor_move(term, 0, 0);
}

static bool move_dispatch(Term *term, const Csi *csi)
{
    Rect area = addressable(term);
    int count = csi_param(csi, 0, 1), x = term->cursor.x - area.left, y = term->cursor.y - area.top;
    switch (CSI_KEY(csi->prefix, csi->intermediate, csi->final)) {
    case 'A':
        cursor_up(term, count);
        break;
    case 'B':
        cursor_down(term, count);
        break;
    case 'C':
        cursor_right(term, count);
        break;
    case 'D':
        cursor_left(term, count);
        break;
    case 'E':
        cursor_down(term, count);
        carriage_return(term);
        break;
    case 'F':
        cursor_up(term, count);
        carriage_return(term);
        break;
    case 'G':
    case '`':
        cursor_move(term, count - 1, y);
        break;
    case 'H':
    case 'f':
        cursor_move(term, csi_param(csi, 1, 1) - 1, count - 1);
        break;
    case 'I':
        cursor_tab(term, count);
        break;
    case 'Z':
        cursor_tab(term, -count);
        break;
    case 'a':
        cursor_move(term, x + count, y);
        break;
    case 'd':
        cursor_move(term, x, count - 1);
        break;
    case 'e':
        cursor_move(term, x, y + count);
        break;
    case 'g':
        if (csi->params[0] == 0)
            cursor_set_tab(term, false);
        else if (csi->params[0] == 3)
            memset(term->tabs, 0, sizeof term->tabs);
        break;
    case 'r':
        set_margins(term, csi, term->rows, &term->margins.top, &term->margins.bottom);
        break;
    case 's':
        if (term->modes & MODE_SIDE_MARGINS)
            set_margins(term, csi, term->cols, &term->margins.left, &term->margins.right);
        else
            cursor_save(term);
        break;
    case 'u':
        cursor_restore(term);
        break;
    default:
        return false;
    }
    return true;
}

static bool edit_dispatch(Term *term, const Csi *csi)
{
    Cursor *cursor = &term->cursor;
    int count = csi_param(csi, 0, 1);
    switch (CSI_KEY(csi->prefix, csi->intermediate, csi->final)) {
    case '@':
    case 'P':
        edit_chars(term, csi->final == 'P' ? count : -count);
        break;
    case 'J':
    case CSI_KEY('?', 0, 'J'):
        edit_erase_display(term, csi->params[0], csi->prefix);
        break;
    case 'K':
    case CSI_KEY('?', 0, 'K'):
        edit_erase_line(term, csi->params[0], csi->prefix);
        break;
    case 'L':
    case 'M':
        edit_lines(term, csi->final == 'M' ? count : -count);
        break;
    case 'S':
        edit_scroll(term, count);
        break;
    case 'T':
    case '^':
        if (csi->count == 1) /* with more it is highlight tracking */
            edit_scroll(term, -count);
        break;
    case 'X':
        edit_erase(term, cursor->y, cursor->x, MIN(cursor->x + count, term->cols),
                   term->modes & MODE_ISO_PROTECTION);
        cursor->pending = false;
        break;
    case CSI_KEY(0, ' ', '@'):
    case CSI_KEY(0, ' ', 'A'):
        edit_columns(term, term->margins.left, csi->final == '@' ? count : -count);
        break;
    case CSI_KEY(0, '\'', '}'):
    case CSI_KEY(0, '\'', '~'):
        edit_columns(term, cursor->x, csi->final == '~' ? count : -count);
        break;
    case CSI_KEY(0, '"', 'q'):
        term->modes &= ~(uint32_t)MODE_ISO_PROTECTION;
        protect(term, csi->params[0] == 1);
        break;
    default:
        return false;
    }
    return true;
}

void csi_dispatch(Term *term, const Csi *csi)
{
    int key = CSI_KEY(csi->prefix, csi->intermediate, csi->final);
    if (key == 'm') {
        sgr_apply(&term->cursor.pen, csi, 0);
    } else if (key == 'b') {
        print_repeat(term, csi_param(csi, 0, 1));
    } else {
        term->last = 0;
        if (!csi->colons && !move_dispatch(term, csi) && !edit_dispatch(term, csi) &&
            !modes_dispatch(term, csi) && !rect_dispatch(term, csi))
            report_dispatch(term, csi);
    }
}
