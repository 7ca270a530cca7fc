/* Answers to a program's questions. They repeat only numbers that it sent, so none can type a command. */
#include "term/state.h"

/* A VT220 with selective erase, side margins, colour, rectangles and OSC 52. */
void report_identity(Term *term)
{
    term_reply(term, "\033[?62;6;21;22;28;52c");
}

void report_theme(Term *term)
{
    term_reply(term, "\033[?997;%dn", ink_is_light(term) ? 2 : 1);
}

static void report_position(Term *term, const char *prefix)
{
    Rect area = addressable(term);
    term_reply(term, "\033[%s%d;%dR", prefix, MAX(term->cursor.y - area.top, 0) + 1,
               MAX(term->cursor.x - area.left, 0) + 1);
}

static void report_private_status(Term *term, const Csi *csi)
{
    static const struct {
        int question;
        const char *answer;
    } fixed[] = {
        {15, "?13n"},   /* no printer */
        {25, "?21n"},   /* keys cannot be defined */
        {26, "?27;0n"}, /* the keyboard's language is unknown */
        {53, "?53n"},   /* no locator */
        {55, "?53n"},   /* likewise */
        {56, "?57;0n"}, /* nor any type of one */
        {62, "0*{"},    /* no room for macros */
        {75, "?70n"},   /* no errors on the line */
        {85, "?83n"},   /* one session */
    };
    int question = csi->params[0];
    if (question == 6)
        report_position(term, "?");
    if (question == 63)
        term_reply(term, "\033P%d!~0000\033\\", csi_param(csi, 1, 0));
    if (question == 996)
        report_theme(term);
    for (size_t i = 0; i < COUNT(fixed); i++)
        if (fixed[i].question == question)
            term_reply(term, "\033[%s", fixed[i].answer);
}

/* Of the window operations, only those that tell a size or keep a title. */
static void window_operation(Term *term, const Csi *csi)
{
    int operation = csi->params[0], width = term->look.cell_width, height = term->look.cell_height;
    if (operation == 11)
        term_reply(term, "\033[1t");
    else if (operation == 14 || operation == 15)
        term_reply(term, "\033[%d;%ld;%ldt", operation - 10, (long)term->rows * height,
                   (long)term->cols * width);
    else if (operation == 16)
        term_reply(term, "\033[6;%d;%dt", height, width);
    else if (operation == 18 || operation == 19)
        term_reply(term, "\033[%d;%d;%dt", operation - 10, term->rows, term->cols);
    else if (operation == 22 && csi_param(csi, 1, 0) != 1)
        osc_push_title(term);
    else if (operation == 23 && csi_param(csi, 1, 0) != 1)
        osc_pop_title(term);
}

void report_dispatch(Term *term, const Csi *csi)
{
    int first = csi->params[0];
    switch (CSI_KEY(csi->prefix, csi->intermediate, csi->final)) {
    case 'c':
        if (!first)
            report_identity(term);
        break;
    case CSI_KEY('>', 0, 'c'):
        /* Vim reads the middle number as a level of features, and wants this much for the SGR mouse and
         * underline colours. */
        if (!first && csi->count == 1)
            term_reply(term, "\033[>1;3000;0c");
        break;
    case CSI_KEY('=', 0, 'c'):
        if (!first)
            term_reply(term, "\033P!|00000000\033\\");
        break;
    case CSI_KEY('>', 0, 'q'):
        if (!first)
            term_reply(term, "\033P>|lunette " LUNETTE_VERSION "\033\\");
        break;
    case 'n':
        if (first == 5)
            term_reply(term, "\033[0n");
        else if (first == 6)
            report_position(term, "");
        break;
    case CSI_KEY('?', 0, 'n'):
        report_private_status(term, csi);
        break;
    case CSI_KEY('?', 0, 'm'):
        if (first == 4)
            term_reply(term, "\033[>4;%dm", term->modify_other_keys);
        break;
    case CSI_KEY('?', 0, 'u'):
        if (!first)
            term_reply(term, "\033[?%du", term->screen.kitty[0]);
        break;
    case 't':
        window_operation(term, csi);
        break;
    default:
        break;
    }
}

/* Appends the parameters of the sequence `name` that would give the present state. */
static bool describe_setting(const Term *term, Bytes name, Buf *out)
{
    if (bytes_are(name, "m"))
        sgr_describe(term->cursor.pen, &term->pool, out);
    else if (bytes_are(name, "r"))
        buf_printf(out, "%d;%d", term->margins.top + 1, term->margins.bottom + 1);
    else if (bytes_are(name, "s"))
        buf_printf(out, "%d;%d", term->margins.left + 1, term->margins.right + 1);
    else if (bytes_are(name, "t") || bytes_are(name, "*|"))
        buf_printf(out, "%d", term->rows);
    else if (bytes_are(name, "$|"))
        buf_printf(out, "%d", term->cols);
    else if (bytes_are(name, " q"))
        buf_printf(out, "%d", term->cursor_shape);
    else if (bytes_are(name, "\"p"))
        buf_printf(out, "%d;1", 60 + term->level);
    else if (bytes_are(name, "\"q"))
        buf_printf(out, "%d", (term->cursor.pen.look & LOOK_PROTECTED) != 0);
    else if (bytes_are(name, "*x"))
        buf_printf(out, "%d", term->modes & MODE_RECTANGLE_EXTENT ? 2 : 0);
    else if (bytes_are(name, "$}") || bytes_are(name, "$~")) /* there is no status line */
        buf_put_byte(out, '0');
    return out->len;
}

static void report_setting(Term *term, Bytes name)
{
    Buf value = {0};
    if (describe_setting(term, name, &value))
        term_reply(term, "\033P1$r%.*s%.*s\033\\", (int)value.len, value.data, (int)name.len, name.data);
    else
        term_reply(term, "\033P0$r\033\\");
    buf_free(&value);
}

/* What programs ask for because the entry for xterm-256color may lack it. Empty is a flag. */
static const char *const capabilities[][2] = {
    {"TN", "xterm-256color"},
    {"name", "xterm-256color"},
    {"Co", "256"},
    {"colors", "256"},
    {"RGB", "8/8/8"},
    {"Tc", ""},
    {"Su", ""},
    {"bce", ""},
    {"setrgbf", "\033[38:2::%p1%d:%p2%d:%p3%dm"},
    {"setrgbb", "\033[48:2::%p1%d:%p2%d:%p3%dm"},
    {"Smulx", "\033[4:%p1%dm"},
    {"Setulc", "\033[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"},
    {"Smol", "\033[53m"},
    {"smxx", "\033[9m"},
    {"rmxx", "\033[29m"},
    {"sitm", "\033[3m"},
    {"ritm", "\033[23m"},
    {"Ss", "\033[%p1%d q"},
    {"Se", "\033[0 q"},
    {"Cs", "\033]12;%p1%s\a"},
    {"Cr", "\033]112\a"},
    {"Ms", "\033]52;%p1%s;%p2%s\a"},
    {"Sync", "\033[?2026%?%p1%{1}%-%tl%eh%;"},
    {"indn", "\033[%p1%dS"},
    {"E3", "\033[3J"},
};

static void report_capability(Term *term, Bytes hex)
{
    char name[32];
    size_t len = 0;
    for (int byte; len < sizeof name && 2 * len + 2 <= hex.len &&
                   (byte = number_value((Bytes){hex.data + 2 * len, 2}, 16)) >= 0;)
        name[len++] = (char)byte;
    if (2 * len != hex.len)
        hex.len = len = 0;
    const char *value = NULL;
    for (size_t i = 0; i < COUNT(capabilities); i++)
        if (bytes_are((Bytes){name, len}, capabilities[i][0]))
            value = capabilities[i][1];
    Buf answer = {0};
    for (const char *at = value; at && *at; at++)
        buf_printf(&answer, at == value ? "=%02X" : "%02X", *at);
    term_reply(term, "\033P%d+r%.*s%.*s\033\\", value != NULL, (int)hex.len, hex.data, (int)answer.len,
               buf_bytes(&answer).data);
    buf_free(&answer);
}

void report_dcs(Term *term, Bytes body)
{
    if (body.len < 2 || body.data[1] != 'q')
        return;
    Bytes rest = {body.data + 2, body.len - 2};
    if (body.data[0] == '$')
        report_setting(term, rest);
    while (body.data[0] == '+' && rest.len)
        report_capability(term, next_field(&rest, ';'));
}
