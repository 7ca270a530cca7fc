/* Only time tells the Escape key from the start of a sequence, so unfinished bytes are held for a while.
 * What has waited in vain is settled but remembered: if the very next read completes it to something that
 * no person types, it was a sequence after all, and its tail does not become text. */
#include "keys/input.h"

#include "base/base.h"
#include "keys/codes.h"
#include "keys/report.h"

#include <stdlib.h>

enum {
    ESCAPE_MS = 10,
    AMBIGUOUS_MS = 150, /* for what may be a whole key, such as alt+[, but seldom is */
    SEQUENCE_MS = 500,
    PASTE_MS = 10000, /* longer than a network stalls, or the rest of a paste would be typed as keys */
    SEQUENCE_MAX = 256,
    BRACKET_LEN = 6,
};

static const char paste_begin[] = "\033[200~", paste_end[] = "\033[201~";

struct Input {
    Buf held;
    size_t at;      /* how much of `held` has been given out */
    size_t expired; /* the bytes from `at` that wait no longer */
    Buf late;       /* the unfinished sequence that expired last */
    bool pasting, paste_expired, kitty;
    int button; /* the last one pressed, since an X10 release names none */
};

typedef enum {
    TOKEN_PARTIAL,  /* more may follow; `len` is what it comes to if nothing does */
    TOKEN_KEY,      /* a character, with or without ESC in front */
    TOKEN_SEQUENCE, /* a whole control sequence or string */
    TOKEN_BROKEN,   /* one that something interrupted */
} TokenKind;

typedef struct {
    TokenKind kind;
    size_t len;
} Token;

Input *input_new(void)
{
    return xcalloc(1, sizeof(Input));
}

void input_free(Input *input)
{
    if (!input)
        return;
    buf_free(&input->held);
    buf_free(&input->late);
    free(input);
}

bool input_kitty_active(const Input *input)
{
    return input->kitty;
}

static Bytes unread(const Input *input)
{
    return (Bytes){buf_bytes(&input->held).data + input->at, input->held.len - input->at};
}

static Bytes after(Bytes bytes, size_t len)
{
    return (Bytes){bytes.data + len, bytes.len - len};
}

static bool is_bracket(Bytes bytes, const char *bracket)
{
    return bytes.len >= BRACKET_LEN && memcmp(bytes.data, bracket, BRACKET_LEN) == 0;
}

/* The scanners get bytes that start with an introducer, and have at least one more. */
static Token scan_csi(Bytes in)
{
    if (in.data[2] == 'M')
        return in.len >= 6 ? (Token){TOKEN_SEQUENCE, 6} : (Token){TOKEN_PARTIAL, in.len};
    bool digits = is_digit(in.data[2]);
    for (size_t i = in.data[2] == '[' ? 3 : 2; i < in.len; i++) {
        uint8_t byte = (uint8_t)in.data[i];
        if (byte < ' ' || byte > '~')
            return (Token){i == 2 ? TOKEN_KEY : TOKEN_BROKEN, i};
        if (byte >= '@' || (byte == '$' && digits)) /* rxvt ends a shifted key with '$' */
            return (Token){TOKEN_SEQUENCE, i + 1};
        digits = digits && is_digit(byte);
    }
    return (Token){TOKEN_PARTIAL, in.len};
}

static Token scan_ss3(Bytes in)
{
    size_t len = is_digit(in.data[2]) ? 4 : 3;
    Key key;
    if (in.len < len)
        return (Token){TOKEN_PARTIAL, 2};
    return key_decode((Bytes){in.data, len}, &key) ? (Token){TOKEN_SEQUENCE, len} : (Token){TOKEN_KEY, 2};
}

/* Any control character interrupts a string, so enter or ctrl+c ends one that has no terminator. */
static Token scan_string(Bytes in)
{
    const char *openers = in.data[1] == ']' ? "0123456789" : in.data[1] == 'P' ? "0123456789>!=+$" : "G";
    if (!in.data[2] || !strchr(openers, in.data[2]))
        return (Token){TOKEN_KEY, 2};
    for (size_t i = 3; i < in.len; i++) {
        uint8_t byte = (uint8_t)in.data[i];
        if (byte == '\a')
            return (Token){TOKEN_SEQUENCE, i + 1};
        if (byte == ESC && i + 1 == in.len)
            break;
        if (byte == ESC && in.data[i + 1] == '\\')
            return (Token){TOKEN_SEQUENCE, i + 2};
        if (byte < ' ')
            return (Token){TOKEN_BROKEN, i};
    }
    return (Token){TOKEN_PARTIAL, in.len};
}

static bool is_introducer(char byte)
{
    return byte == '[' || byte == 'O' || byte == ']' || byte == 'P' || byte == '_';
}

static Token scan_single(Bytes in)
{
    size_t prefix = in.data[0] == ESC;
    if (prefix && in.len == 1)
        return (Token){TOKEN_PARTIAL, 1};
    if (prefix && is_introducer(in.data[1])) {
        if (in.len == 2)
            return (Token){TOKEN_PARTIAL, 2};
        return in.data[1] == '[' ? scan_csi(in) : in.data[1] == 'O' ? scan_ss3(in) : scan_string(in);
    }
    const unsigned char *at = (const unsigned char *)in.data + prefix;
    size_t len = 1;
    Utf8Verdict verdict = *at < 0x80 ? UTF8_WHOLE : utf8_judge(at, in.len - prefix, &len);
    if (verdict == UTF8_WHOLE)
        return (Token){TOKEN_KEY, prefix + len};
    return (Token){verdict == UTF8_INVALID ? TOKEN_KEY : TOKEN_PARTIAL, 1};
}

/* A second ESC is alt on a key of the legacy table. Before anything else, the first is a key by itself. */
static Token scan(Bytes in)
{
    in.len = MIN(in.len, SEQUENCE_MAX);
    if (in.len < 2 || in.data[0] != ESC || in.data[1] != ESC)
        return scan_single(in);
    if (in.len == 2)
        return (Token){TOKEN_PARTIAL, 2};
    Token inner = scan_single(after(in, 1));
    Key key;
    if (inner.kind == TOKEN_PARTIAL && in.len < sizeof "\033\033[[5~" - 1)
        return (Token){TOKEN_PARTIAL, 1};
    if (inner.kind == TOKEN_SEQUENCE && key_decode((Bytes){in.data, inner.len + 1}, &key))
        return (Token){TOKEN_SEQUENCE, inner.len + 1};
    return (Token){TOKEN_KEY, 1};
}

/* The VT220's F13 to F20, which have no name but mean something to programs. */
static bool is_high_function_key(Bytes sequence)
{
    const char *at = sequence.data;
    if (sequence.len < 5 || at[1] != '[' || !is_digit(at[2]) || !is_digit(at[3]) || is_digit(at[4]))
        return false;
    int number = (at[2] - '0') * 10 + (at[3] - '0');
    return number >= 25 && number <= 34 && number != 27 && strchr("~$^@", at[sequence.len - 1]);
}

static Report decode_token(TokenKind kind, Bytes bytes, InputEvent *event)
{
    *event = (InputEvent){.kind = INPUT_KEY, .bytes = bytes};
    if (kind == TOKEN_BROKEN)
        return REPORT_UNKNOWN;
    if (key_decode(bytes, &event->key))
        return REPORT_EVENT;
    event->key = (Key){.form = FORM_OPAQUE};
    if (kind == TOKEN_KEY || is_high_function_key(bytes))
        return REPORT_EVENT;
    if (is_bracket(bytes, paste_begin)) {
        event->kind = INPUT_PASTE_BEGIN;
        return REPORT_EVENT;
    }
    return is_bracket(bytes, paste_end) ? REPORT_IGNORED : report_decode(bytes, event);
}

/* True if `joined`, whose first `head` bytes came earlier, starts with something only a terminal sends. */
static bool completes_late(Bytes joined, size_t head)
{
    Token token = scan(joined);
    InputEvent event;
    if (token.kind != TOKEN_SEQUENCE || (head <= 2 && token.len <= 4))
        return false;
    return decode_token(token.kind, (Bytes){joined.data, token.len}, &event) != REPORT_UNKNOWN;
}

void input_push(Input *input, const char *bytes, size_t len)
{
    if (!len)
        return;
    buf_consume(&input->held, input->at);
    input->at = 0;
    Buf *late = &input->late;
    size_t head = late->len;
    if (head && !input->held.len) {
        buf_append(late, bytes, MIN(len, SEQUENCE_MAX));
        if (completes_late(buf_bytes(late), head))
            buf_append(&input->held, late->data, head);
    }
    late->len = 0;
    buf_append(&input->held, bytes, len);
}

static Bytes take(Input *input, size_t len)
{
    Bytes bytes = {unread(input).data, len};
    input->at += len;
    input->expired -= MIN(input->expired, len);
    return bytes;
}

/* The length of the text before the first thing that is, or may become, a paste bracket. */
static size_t pasted_len(Bytes in)
{
    const char *end = in.data + in.len;
    for (const char *at = in.data; (at = memchr(at, ESC, (size_t)(end - at))); at++) {
        size_t len = MIN((size_t)(end - at), BRACKET_LEN);
        if (memcmp(at, paste_end, len) == 0 || memcmp(at, paste_begin, len) == 0)
            return (size_t)(at - in.data);
    }
    return in.len;
}

static bool next_pasted(Input *input, InputEvent *event)
{
    Bytes in = unread(input);
    size_t len = pasted_len(in);
    *event = (InputEvent){.kind = INPUT_PASTE};
    if (len) {
        event->bytes = take(input, len);
    } else if (is_bracket(in, paste_begin)) {
        /* Dropping it could join its neighbours into a bracket, so its ESC is spelled out instead. */
        take(input, 1);
        event->bytes = bytes_of("^[");
    } else if (is_bracket(in, paste_end) || input->paste_expired) {
        take(input, MIN(in.len, BRACKET_LEN));
        event->kind = INPUT_PASTE_END;
        input->pasting = input->paste_expired = false;
    } else {
        return false;
    }
    return true;
}

/* Forgets the start of an overlong sequence, and leaves one of the same kind that means nothing. */
static void shorten(Input *input)
{
    char kind = unread(input).data[1] == '[' ? '[' : 'P';
    take(input, SEQUENCE_MAX - 4);
    char *start = input->held.data + input->at;
    start[0] = ESC;
    start[1] = kind;
    start[2] = '!';
}

/* Applies what an event says about the terminal itself. */
static void track(Input *input, InputEvent *event)
{
    Mouse *mouse = &event->mouse;
    if (event->kind == INPUT_PASTE_BEGIN)
        input->pasting = true;
    else if (event->kind == INPUT_MOUSE && mouse->action == MOUSE_RELEASE && !mouse->button)
        mouse->button = input->button;
    else if (event->kind == INPUT_MOUSE && mouse->action == MOUSE_PRESS && mouse->button / 4 != 1)
        input->button = mouse->button;
}

bool input_next(Input *input, InputEvent *event)
{
    if (input->pasting)
        return next_pasted(input, event);
    for (Bytes in; (in = unread(input)).len;) {
        if (input->expired)
            in.len = input->expired;
        Token token = scan(in);
        if (token.kind == TOKEN_PARTIAL) {
            if (in.len >= SEQUENCE_MAX) {
                shorten(input);
                continue;
            }
            if (!input->expired)
                return false;
            token.kind = token.len > 2 ? TOKEN_BROKEN : TOKEN_KEY;
        }
        Report report = decode_token(token.kind, take(input, token.len), event);
        if (report == REPORT_KITTY)
            input->kitty = event->value & 1;
        if (report == REPORT_EVENT) {
            track(input, event);
            return true;
        }
    }
    return false;
}

int input_timeout_ms(const Input *input)
{
    Bytes in = unread(input);
    if (input->pasting)
        return PASTE_MS;
    if (!in.len)
        return -1;
    /* Under the kitty protocol the Escape key is a sequence, so there is no hurry over a bare ESC. */
    if (in.len <= 2 && in.data[in.len - 1] == ESC && !input->kitty)
        return ESCAPE_MS;
    return scan(in).len > 2 ? SEQUENCE_MS : AMBIGUOUS_MS;
}

void input_expire(Input *input)
{
    Bytes in = unread(input);
    input->paste_expired = input->pasting;
    if (!in.len)
        return;
    input->expired = in.len;
    if (in.len > 1 && in.data[1] == ESC)
        in = after(in, 1);
    input->late.len = 0;
    buf_append(&input->late, in.data, MIN(in.len, SEQUENCE_MAX));
}
