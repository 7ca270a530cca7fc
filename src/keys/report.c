#include "keys/report.h"

#include "base/base.h"
#include "keys/codes.h"

enum { PARAMS_MAX = 3, NUMBER_MAX = 99999 };

static bool skip(Reader *in, const char *text)
{
    size_t len = strlen(text);
    if ((size_t)(in->end - in->at) < len || memcmp(in->at, text, len) != 0)
        return false;
    in->at += len;
    return true;
}

/* Some terminals report a drag past their left or top edge with a minus. */
static int read_number(Reader *in)
{
    bool negative = skip(in, "-");
    int value = 0;
    for (; reader_more(in) && is_digit(*in->at); in->at++)
        value = MIN(value * 10 + (*in->at - '0'), NUMBER_MAX);
    return negative ? 0 : value;
}

/* Returns how many there are, or 0 if there is more to the sequence than numbers. */
static int read_params(Reader *in, int params[PARAMS_MAX])
{
    int count = 0;
    do
        params[count++] = read_number(in);
    while (count < PARAMS_MAX && skip(in, ";"));
    return reader_more(in) ? 0 : count;
}

static Report mouse_event(int bits, int x, int y, bool release, InputEvent *event)
{
    int group = bits >> 6, low = bits & 3;
    if (bits < 0 || group > 2)
        return REPORT_IGNORED;
    Mouse *mouse = &event->mouse;
    event->kind = INPUT_MOUSE;
    mouse->button = group ? group * 4 + low : (low + 1) % 4;
    mouse->mods = (uint8_t)(bits >> 2 & MODS_LEGACY);
    mouse->x = MAX(x - 1, 0);
    mouse->y = MAX(y - 1, 0);
    if (bits & 32 && !release)
        mouse->action = mouse->button ? MOUSE_DRAG : MOUSE_MOVE;
    else
        mouse->action = release || !mouse->button ? MOUSE_RELEASE : MOUSE_PRESS;
    return REPORT_EVENT;
}

static Report value_event(InputKind kind, int value, InputEvent *event)
{
    event->kind = kind;
    event->value = value;
    return REPORT_EVENT;
}

static Report decode_csi(Reader in, InputEvent *event)
{
    if (in.end - in.at == 4 && *in.at == 'M') {
        /* A position that does not fit in its byte is sent as NUL. */
        const uint8_t *x10 = (const uint8_t *)in.at + 1;
        return mouse_event(x10[0] - 32, (uint8_t)(x10[1] - 32), (uint8_t)(x10[2] - 32), false, event);
    }
    char final = *--in.end;
    if (!reader_more(&in))
        return final == 'I' || final == 'O' ? value_event(INPUT_FOCUS, final == 'I', event) : REPORT_UNKNOWN;

    int params[PARAMS_MAX];
    bool mouse = skip(&in, "<"), private = !mouse && skip(&in, "?");
    int count = read_params(&in, params);
    if (mouse) {
        if (count != 3 || (final != 'M' && final != 'm'))
            return REPORT_UNKNOWN;
        return mouse_event(params[0], params[1], params[2], final == 'm', event);
    }
    if (private && final == 'u' && count == 1) {
        event->value = params[0];
        return REPORT_KITTY;
    }
    if (private && final == 'n' && count == 2 && params[0] == 997)
        return value_event(INPUT_THEME, params[1], event);
    if (!private && final == 't' && count == 3 && params[0] == 6) {
        event->height = params[1];
        event->width = params[2];
        return value_event(INPUT_CELL_SIZE, 0, event);
    }
    return strchr("cntyR", final) ? REPORT_IGNORED : REPORT_UNKNOWN;
}

/* One to four hex digits, scaled to 0..255, or -1. */
static int read_channel(Reader *in)
{
    int value = 0, full = 0;
    for (; reader_more(in) && full < 0xffff; in->at++) {
        int32_t digit = to_lower(*in->at);
        if (!is_digit(digit) && (digit < 'a' || digit > 'f'))
            break;
        value = value * 16 + (is_digit(digit) ? digit - '0' : digit - 'a' + 10);
        full = full * 16 + 15;
    }
    return full == 15       ? value * 17
           : full == 0xffff ? value >> 8
           : full == 0xfff  ? value >> 4
           : full           ? value
                            : -1;
}

static Report decode_osc(Reader in, InputEvent *event)
{
    int command = read_number(&in), index = INPUT_COLOR_FG + command - 10;
    if (command == 4 && skip(&in, ";"))
        index = read_number(&in);
    if (command == 4 ? index > 255 : index < INPUT_COLOR_FG || index > INPUT_COLOR_CURSOR)
        return REPORT_IGNORED;
    if (!skip(&in, ";rgb:") && !skip(&in, ";rgba:"))
        return REPORT_IGNORED;
    for (int i = 0; i < 3; i++) {
        int channel = !i || skip(&in, "/") ? read_channel(&in) : -1;
        if (channel < 0)
            return REPORT_IGNORED;
        event->rgb = event->rgb << 8 | (uint32_t)channel;
    }
    return value_event(INPUT_COLOR, index, event);
}

Report report_decode(Bytes sequence, InputEvent *event)
{
    Reader in = reader_of(sequence);
    if (skip(&in, "\033["))
        return decode_csi(in, event);
    return skip(&in, "\033]") ? decode_osc(in, event) : REPORT_IGNORED;
}
