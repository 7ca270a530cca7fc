/* Cuts a program's output into text, controls and sequences.
 *
 * `step` is the whole state machine, a byte at a time. `run_ground` does the same for what is common and
 * complete, and leaves the rest to it. */
#include "term/state.h"

enum { BEL = 0x07, CAN = 0x18, SUB = 0x1a, ESC = 0x1b, DEL = 0x7f };

/* Reads what follows "ESC [". Returns its end, or NULL if it is cut off, too long or badly formed. */
static inline __attribute__((always_inline)) const char *read_csi(const char *at, const char *end, Csi *csi)
{
    if (at == end)
        return NULL;
    csi->prefix = *at >= '<' && *at <= '?' ? (uint8_t)*at++ : 0;
    uint64_t colons = 0;
    int count = 0;
    unsigned byte;
    for (;;) {
        unsigned value = 0;
        for (;;) {
            if (at == end)
                return NULL;
            byte = (uint8_t)*at++;
            if (byte - '0' > 9)
                break;
            value = MIN(value * 10 + byte - '0', CSI_MAX_VALUE);
        }
        csi->params[count++] = (int)value;
        if (byte != ';' && byte != ':')
            break;
        if (count == CSI_MAX_PARAMS)
            return NULL;
        colons |= (uint64_t)(byte == ':') << (count - 1);
    }
    csi->count = count;
    csi->colons = colons;
    csi->intermediate = 0;
    if (byte >= ' ' && byte <= '/' && at < end) {
        csi->intermediate = (uint8_t)byte;
        byte = (uint8_t)*at++;
    }
    csi->final = (uint8_t)byte;
    return byte >= '@' && byte <= '~' ? at : NULL;
}

static void enter(Parser *parser, ParseState state)
{
    if (parser->sequence.cap > 2 * (size_t)STRING_MAX_BYTES)
        buf_free(&parser->sequence);
    parser->state = state;
    parser->escaped = parser->too_long = false;
    parser->sequence.len = 0;
}

static void collect(Parser *parser, const char *bytes, size_t len)
{
    if (parser->too_long || parser->state == PARSE_SKIPPED_STRING)
        return;
    Buf *sequence = &parser->sequence;
    buf_append(sequence, bytes, len);
    size_t limit = parser->state <= PARSE_CSI ? CSI_MAX_BYTES : STRING_MAX_BYTES;
    if (sequence->len > limit && parser->state == PARSE_OSC && memcmp(sequence->data, "52;", 3) == 0)
        limit = CLIPBOARD_MAX_BYTES;
    if (sequence->len > limit) {
        parser->too_long = true;
        buf_free(sequence);
    }
}

/* Whether `byte` can follow the start of a UTF-8 character. */
static bool continues(Bytes start, uint8_t byte)
{
    char whole[] = "\x80\x80\x80\x80";
    memcpy(whole, start.data, start.len);
    whole[start.len] = (char)byte;
    uint32_t code;
    return utf8_decode(whole, 4, &code) > (int)start.len;
}

static void step_ground(Term *term, uint8_t byte)
{
    Buf *start = &term->parser.sequence;
    if (start->len) {
        uint32_t code = REPLACEMENT;
        bool fits = continues(buf_bytes(start), byte);
        if (fits) {
            buf_put_byte(start, byte);
            if (!utf8_decode(start->data, start->len, &code))
                return;
        }
        start->len = 0;
        print_char(term, code);
        if (fits)
            return;
    }
    if (byte == ESC)
        enter(&term->parser, PARSE_ESCAPE);
    else if (byte < ' ')
        control_dispatch(term, byte);
    else if (byte >= 0xc2 && byte <= 0xf4)
        buf_put_byte(start, byte);
    else
        print_char(term, byte <= DEL ? byte : REPLACEMENT);
}

static ParseState introduced_by(uint8_t byte)
{
    switch (byte) {
    case '[':
        return PARSE_CSI;
    case ']':
        return PARSE_OSC;
    case 'P':
        return PARSE_DCS;
    case 'X':
    case '^':
    case '_':
    case 'k': /* a window name, for screen and tmux */
        return PARSE_SKIPPED_STRING;
    default:
        return PARSE_GROUND;
    }
}

static void end_escape(Term *term, uint8_t final)
{
    Parser *parser = &term->parser;
    Bytes between = buf_bytes(&parser->sequence);
    ParseState next = between.len || parser->too_long ? PARSE_GROUND : introduced_by(final);
    if (next == PARSE_GROUND && between.len <= 1 && !parser->too_long)
        escape_dispatch(term, between.len ? (uint8_t)between.data[0] : 0, final);
    enter(parser, next);
}

static void step_sequence(Term *term, uint8_t byte)
{
    Parser *parser = &term->parser;
    if (byte == ESC || byte == CAN || byte == SUB || byte > DEL) {
        enter(parser, PARSE_GROUND);
        step_ground(term, byte);
    } else if (byte < ' ') {
        control_dispatch(term, byte);
    } else if (parser->state == PARSE_ESCAPE && byte >= '0' && byte != DEL) {
        end_escape(term, byte);
    } else if (byte != DEL) {
        collect(parser, (const char *)&byte, 1);
        if (byte < '@')
            return;
        Csi csi;
        Bytes text = buf_bytes(&parser->sequence);
        if (read_csi(text.data, text.data + text.len, &csi))
            csi_dispatch(term, &csi);
        enter(parser, PARSE_GROUND);
    }
}

static void end_string(Term *term, bool by_bell)
{
    Parser *parser = &term->parser;
    term->last = 0;
    if (!parser->too_long && parser->state == PARSE_OSC)
        osc_dispatch(term, buf_bytes(&parser->sequence), by_bell);
    if (!parser->too_long && parser->state == PARSE_DCS)
        report_dcs(term, buf_bytes(&parser->sequence));
    enter(parser, PARSE_GROUND);
}

static void step_string(Term *term, uint8_t byte)
{
    Parser *parser = &term->parser;
    if (parser->escaped && byte == '\\') {
        end_string(term, false);
    } else if (parser->escaped) {
        enter(parser, PARSE_ESCAPE);
        step_sequence(term, byte);
    } else if (byte == ESC) {
        parser->escaped = true;
    } else if (byte == CAN || byte == SUB) {
        enter(parser, PARSE_GROUND);
    } else if (byte == BEL && parser->state == PARSE_OSC) {
        end_string(term, true);
    } else if (byte >= ' ' && byte != DEL) {
        collect(parser, (const char *)&byte, 1);
    }
}

static void step(Term *term, uint8_t byte)
{
    if (term->parser.state == PARSE_GROUND)
        step_ground(term, byte);
    else if (term->parser.state <= PARSE_CSI)
        step_sequence(term, byte);
    else
        step_string(term, byte);
}

static const char *run_ground(Term *term, const char *at, const char *end)
{
    while (at < end) {
        uint8_t byte = (uint8_t)*at;
        const char *next = at + 1;
        if (byte >= ' ') {
            next = byte < DEL ? print_ascii(term, at, end) : print_unicode(term, at, end);
            if (next == at)
                break;
        } else if (byte == ESC) {
            Csi csi;
            if (next == end || *next++ != '[' ||
                !(next = read_csi(next, next + MIN(end - next, CSI_MAX_BYTES), &csi)))
                break;
            if (csi.final == 'm' && !csi.prefix && !csi.intermediate)
                sgr_apply(&term->cursor.pen, &csi, 0);
            else
                csi_dispatch(term, &csi);
        } else if (byte == '\r' && next < end && *next == '\n') {
            term->last = 0;
            carriage_return(term);
            edit_line_feed(term);
            next++;
        } else {
            control_dispatch(term, byte);
        }
        at = next;
    }
    return at;
}

/* Takes the bytes that need no state machine, and returns where they end. */
static const char *run(Term *term, const char *at, const char *end)
{
    Parser *parser = &term->parser;
    if (parser->state == PARSE_GROUND && !parser->sequence.len)
        return run_ground(term, at, end);
    if (parser->state <= PARSE_CSI || parser->escaped)
        return at;
    size_t len = term->scanner->ascii(at, MIN((size_t)(end - at), STRING_MAX_BYTES));
    collect(parser, at, len);
    return at + len;
}

void term_feed(Term *term, const char *bytes, size_t len)
{
    for (size_t at = 0; at < len; at++) {
        if (term->scanner)
            at = (size_t)(run(term, bytes + at, bytes + len) - bytes);
        if (at < len)
            step(term, (uint8_t)bytes[at]);
    }
}
