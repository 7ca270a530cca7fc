/* Operating system commands: titles, links, directories, the clipboard, notices and prompt marks. */
#include "term/state.h"

#include <stdlib.h>

Bytes next_field(Bytes *text, char separator)
{
    const char *end = memchr(text->data, separator, text->len);
    Bytes field = {text->data, end ? (size_t)(end - text->data) : text->len};
    size_t used = field.len + (end != NULL);
    *text = (Bytes){text->data + used, text->len - used};
    return field;
}

bool bytes_are(Bytes bytes, const char *text)
{
    return bytes_equal(bytes, bytes_of(text));
}

int number_value(Bytes digits, int base)
{
    int value = 0;
    for (size_t i = 0; i < digits.len; i++) {
        int byte = (uint8_t)digits.data[i], letter = byte | 32;
        int digit = byte >= '0' && byte <= '9' ? byte - '0' : letter >= 'a' ? letter - 'a' + 10 : base;
        if (digit >= base || i == 4)
            return -1;
        value = value * base + digit;
    }
    return digits.len ? value : -1;
}

/* Takes `title`, which is NULL for none. */
static void replace_title(Term *term, char *title)
{
    bool changed = strcmp(term_title(term), title ? title : "") != 0;
    free(term->title);
    term->title = title;
    if (changed)
        term_emit(term, TERM_TITLE, bytes_of(term_title(term)), (Bytes){0});
}

char *title_of(Bytes text)
{
    Buf title = {0};
    printable_append(&title, text);
    char *copy = xstrndup(title.data, printable_prefix((Bytes){title.data, MIN(title.len, TITLE_MAX_BYTES)}));
    buf_free(&title);
    return copy;
}

void osc_push_title(Term *term)
{
    free(term->titles[TITLE_STACK - 1]);
    memmove((void *)(term->titles + 1), (void *)term->titles, (TITLE_STACK - 1) * sizeof(char *));
    term->titles[0] = xstrdup(term_title(term));
}

void osc_pop_title(Term *term)
{
    char *title = term->titles[0];
    if (!title)
        return;
    memmove((void *)term->titles, (void *)(term->titles + 1), (TITLE_STACK - 1) * sizeof(char *));
    term->titles[TITLE_STACK - 1] = NULL;
    replace_title(term, title);
}

static void emit_printable(Term *term, TermEventKind kind, Bytes text, Bytes detail)
{
    Buf both = {0};
    printable_append(&both, text);
    size_t len = both.len;
    printable_append(&both, detail);
    const char *data = buf_bytes(&both).data;
    term_emit(term, kind, (Bytes){data, len}, (Bytes){data + len, both.len - len});
    buf_free(&both);
}

/* "file://host/path", percent-encoded, or kitty's form of it, which is not. */
static void change_directory(Term *term, Bytes url)
{
    Bytes scheme = next_field(&url, ':');
    bool encoded = bytes_are(scheme, "file");
    if ((!encoded && !bytes_are(scheme, "kitty-shell-cwd")) || url.len < 3 || memcmp(url.data, "//", 2) != 0)
        return;
    url = (Bytes){url.data + 2, url.len - 2};
    size_t whole = url.len;
    Bytes host = next_field(&url, '/');
    if (host.len == whole || printable_prefix(host) < host.len)
        return;
    Buf path = {0};
    buf_put_byte(&path, '/');
    for (size_t i = 0; i < url.len; i++) {
        bool escape = encoded && url.data[i] == '%' && i + 2 < url.len;
        int byte = escape ? number_value((Bytes){url.data + i + 1, 2}, 16) : -1;
        buf_put_byte(&path, byte < 0 ? url.data[i] : byte);
        i += byte < 0 ? 0 : 2;
    }
    if (!memchr(path.data, 0, path.len))
        term_emit(term, TERM_CWD, buf_bytes(&path), host);
    buf_free(&path);
}

void osc_set_link(Term *term, Bytes link)
{
    Bytes uri = link;
    next_field(&uri, ';');
    uint32_t id = 0;
    if (uri.len) {
        Buf escaped = {0};
        size_t plain = scanner_at(0)->ascii(link.data, link.len);
        for (size_t i = 0; plain < link.len && i < link.len; i++)
            buf_printf(&escaped, link.data[i] >= ' ' && link.data[i] <= '~' ? "%c" : "%%%02X",
                       (uint8_t)link.data[i]);
        term_tidy_pool(term);
        id = pool_add(&term->pool, escaped.len ? buf_bytes(&escaped) : link);
        buf_free(&escaped);
    }
    term->cursor.pen.extra = extra_with_link(term->cursor.pen.extra, id);
}

static bool is_base64(Bytes text)
{
    size_t len = text.len;
    while (len && text.len - len < 2 && text.data[len - 1] == '=')
        len--;
    for (size_t i = 0; i < len; i++) {
        int byte = (uint8_t)text.data[i], letter = byte | 32;
        if (!(letter >= 'a' && letter <= 'z') && !(byte >= '/' && byte <= '9') && byte != '+')
            return false;
    }
    return len && len % 4 != 1;
}

/* Whether the options of a prompt's mark include this one. */
static bool has_option(Bytes options, const char *option)
{
    while (options.len)
        if (bytes_are(next_field(&options, ';'), option))
            return true;
    return false;
}

static void mark(Term *term, Bytes text)
{
    Bytes options = text, kind = next_field(&options, ';');
    if (bytes_are(kind, "A") && !has_option(options, "k=r") && !term->alternate) {
        /* zsh reaches a fresh row by wrapping, but a prompt starts a line of its own. */
        bool at_start = term->cursor.x == 0;
        if (at_start)
            edit_end_line_above(term, term->cursor.y);
        term->at_prompt = at_start && !has_option(options, "redraw=0");
        term->prompt_line = lines_at_row(term, term->cursor.y);
        term->input_line = UINT64_MAX;
    } else if (bytes_are(kind, "B")) {
        term->input_line = lines_at_row(term, term->cursor.y);
    } else if (bytes_are(kind, "C") || bytes_are(kind, "D")) {
        term->at_prompt = false;
    }
    emit_printable(term, TERM_MARK, text, (Bytes){0});
}

void osc_dispatch(Term *term, Bytes body, bool ended_by_bell)
{
    int command = number_value(next_field(&body, ';'), 10);
    Bytes rest = body, first = next_field(&rest, ';');
    switch (command) {
    case 0:
    case 2:
        replace_title(term, title_of(body));
        break;
    case 7:
        change_directory(term, body);
        break;
    case 8:
        osc_set_link(term, body);
        break;
    case 9:
        if (body.len && (first.len > 2 || number_value(first, 10) < 0)) /* numbers are ConEmu's commands */
            emit_printable(term, TERM_NOTIFY, body, (Bytes){0});
        break;
    case 52:
        if (is_base64(rest))
            term_emit(term, TERM_CLIPBOARD, rest, (Bytes){0});
        break;
    case 133:
        mark(term, body);
        break;
    case 777:
        if (bytes_are(first, "notify")) {
            Bytes title = next_field(&rest, ';');
            emit_printable(term, TERM_NOTIFY, rest, title);
        }
        break;
    default:
        ink_dispatch(term, command, body, ended_by_bell ? "\a" : "\033\\");
    }
}
