#include "keys/encode.h"

#include "base/base.h"
#include "keys/codes.h"

enum { DISAMBIGUATE = 1, EVENT_TYPES = 2, ALTERNATES = 4, ALL_KEYS = 8, ASSOCIATED_TEXT = 16 };

static void put_character(Buf *out, int32_t code)
{
    char *at = buf_reserve(out, 4);
    out->len += (size_t)(utf8_encode(at, (uint32_t)code) - at);
}

static bool is_editing_key(int32_t code)
{
    return code == CODE_ENTER || code == CODE_TAB || code == CODE_BACKSPACE;
}

static bool is_modifier_key(int32_t code)
{
    return (code >= CODE_CAPS_LOCK && code <= CODE_NUM_LOCK) ||
           (code >= CODE_LEFT_SHIFT && code <= CODE_FUNCTIONAL_LAST);
}

static int index_of(const int8_t *codes, size_t count, int32_t code)
{
    const int8_t *found = code < 0 ? memchr(codes, code, count) : NULL;
    return found ? (int)(found - codes) : -1;
}

/* The final byte of a key's `CSI letter`, or 0. */
static int letter_of(int32_t code)
{
    int index = index_of(letter_codes, COUNT(letter_codes), code);
    return index < 0 ? 0 : 'A' + index;
}

/* Writes the protocol's sequence for a key, with the fields that `flags` asks for. */
static void put_sequence(Buf *out, const Key *key, int flags)
{
    int32_t number = key->code == CODE_KEYPAD_BEGIN ? CODE_CLEAR : key->code;
    int final = letter_of(number);
    if (final && final != 'R') { /* `CSI 1 ; 2 R` would read as a cursor position */
        number = 1;
    } else if (number < 0) {
        number = index_of(number_codes, COUNT(number_codes), number);
        final = '~';
    } else if (number == CODE_MENU && !flags) {
        number = 29;
        final = '~';
    } else {
        final = 'u';
    }

    int mods = key->mods | (flags ? key->locks : 0);
    int event = flags & EVENT_TYPES && key->event > KEY_PRESS ? key->event : 0;
    bool types =
        flags & ALL_KEYS && flags & ASSOCIATED_TEXT && key->mods <= MOD_SHIFT && event != KEY_RELEASE;
    int32_t text = types ? key_character(key) : 0;
    buf_append(out, "\033[", 2);
    if (final == 'u' || number != 1 || mods || event)
        buf_printf(out, "%d", number);
    if (flags & ALTERNATES && code_is_text(key->code)) {
        bool shifted = key->mods & MOD_SHIFT && key->shifted > 0 && key->shifted != key->code;
        if (shifted)
            buf_printf(out, ":%d", key->shifted);
        if (key->base > 0)
            buf_printf(out, "%s:%d", shifted ? "" : ":", key->base);
    }
    if (mods || event)
        buf_printf(out, ";%d", mods + 1);
    if (event)
        buf_printf(out, ":%d", event);
    if (text)
        buf_printf(out, "%s;%d", mods || event ? "" : ";", text);
    buf_put_byte(out, final);
}

/* The byte that ctrl makes of a character, or -1. */
static int control_byte(int32_t code)
{
    if (is_lower(code) || code == '@' || (code >= '[' && code <= '_') || code == ' ' || code == '~')
        return code & 31;
    if (code >= '3' && code <= '7')
        return ESC + (code - '3');
    return code == '2' ? 0 : code == '/' ? 31 : code == '8' || code == '?' ? 127 : -1;
}

static void put_editing_key(Buf *out, const Key *key, const KeyModes *modes)
{
    if (key->mods & MOD_ALT)
        buf_put_byte(out, ESC);
    if (key->code == CODE_TAB && key->mods & MOD_SHIFT)
        buf_append(out, "\033[Z", 3);
    else if (key->code == CODE_BACKSPACE)
        buf_put_byte(out, !(key->mods & MOD_CTRL) == modes->backarrow ? '\b' : CODE_BACKSPACE);
    else
        buf_put_byte(out, key->code);
    if (key->code == CODE_ENTER && modes->newline)
        buf_put_byte(out, '\n');
}

/* False if the old encodings have no way to write this character with these modifiers. */
static bool put_legacy_character(Buf *out, const Key *key)
{
    int32_t code = key_character(key);
    bool ctrl = key->mods & MOD_CTRL, shift = key->mods & MOD_SHIFT;
    if (code > 127 && !shift && key->base > ' ' && key->base < 127)
        code = key->base;
    if (ctrl && key->form == FORM_MODIFY_OTHER)
        code = to_lower(code); /* as that terminal does when nobody has asked it for more */
    if (key->mods > MODS_LEGACY || (ctrl && (code > 127 || is_upper(code))))
        return false;
    if (key->mods == MODS_LEGACY && code == ' ')
        return false;
    if (key->mods & MOD_ALT)
        buf_put_byte(out, ESC);
    put_character(out, ctrl && control_byte(code) >= 0 ? control_byte(code) : code);
    return true;
}

/* Level 1 of modifyOtherKeys reports only what the old encodings would lose. */
static bool wants_modify_other(const Key *key, int level)
{
    bool text = code_is_text(key->code);
    if (!level || !key->mods || key->form == FORM_CHARACTER)
        return false;
    if (!text && !is_editing_key(key->code) && key->code != CODE_ESCAPE)
        return false;
    if (key->mods == MOD_SHIFT && (key->code == CODE_TAB || (text && (key->code != ' ' || level == 1))))
        return false;
    if (level > 1 || key->mods > MODS_LEGACY)
        return true;
    if (text)
        return key->mods & MOD_CTRL && control_byte(key_character(key)) < 0;
    return key->code != CODE_BACKSPACE && key->mods != MOD_ALT;
}

static void put_legacy(Buf *out, Key key, const KeyModes *modes)
{
    /* As in xterm, Num Lock overrides the application keypad. */
    int32_t pad = key.code - CODE_KEYPAD_0;
    if (pad >= 0 && pad < (int32_t)sizeof keypad_letters && modes->app_keypad && !key.mods &&
        !(key.locks & MOD_NUM_LOCK)) {
        buf_printf(out, "\033O%c", keypad_letters[pad]);
        return;
    }
    if (key.code != code_twin(key.code))
        key.code = key.shifted = code_twin(key.code);

    int32_t character = key_character(&key);
    int letter = letter_of(key.code);
    if (wants_modify_other(&key, modes->modify_other_keys))
        buf_printf(out, "\033[27;%d;%d~", key.mods + 1, character ? character : key.code);
    else if (is_editing_key(key.code) || key.code == CODE_ESCAPE)
        put_editing_key(out, &key, modes);
    else if (letter && !key.mods && (letter >= 'P' || modes->app_cursor))
        buf_printf(out, "\033O%c", letter);
    else if (!character || !put_legacy_character(out, &key))
        put_sequence(out, &key, 0);
}

/* Restates a key of any form as the kitty protocol has it: the unshifted key, and shift beside it. */
static Key as_kitty(Key key)
{
    if (key.code == '\b')
        key.code = CODE_BACKSPACE;
    if (key.form == FORM_KITTY || !code_is_text(key.code))
        return key;
    int32_t character = key_character(&key);
    if (key.mods <= MOD_SHIFT && character != us_unshifted(character)) {
        key.code = us_unshifted(character);
        key.mods = MOD_SHIFT;
    }
    key.code = to_lower(key.code);
    key.shifted = character;
    return key;
}

static void put_kitty(Buf *out, Key key, const KeyModes *modes)
{
    int flags = modes->kitty_flags;
    if (!(flags & ALL_KEYS)) {
        bool release = key.event == KEY_RELEASE;
        /* So that `reset` can still be typed after a program has died with its flags set. */
        if (is_editing_key(key.code) && !key.mods) {
            if (!release)
                put_editing_key(out, &key, modes);
            return;
        }
        if (!release && key.mods <= MOD_SHIFT && key_character(&key)) {
            put_character(out, key_character(&key));
            return;
        }
    }
    /* Where the key's own character is unknown, the shifted one stands for it and has used up shift. */
    if (key.form == FORM_MODIFY_OTHER && key.shifted == key.code && key.code > ' ' &&
        key.code != CODE_BACKSPACE)
        key.mods &= (uint8_t)~MOD_SHIFT;
    put_sequence(out, &key, flags);
}

/* True if the bytes that were typed already say what the program should get. */
static bool passes_through(const Key *key, const KeyModes *modes)
{
    if (key->form == FORM_OPAQUE)
        return true;
    if (key->form != FORM_CHARACTER || modes->kitty_flags & ALL_KEYS)
        return false;
    if (is_editing_key(key->code))
        return false;
    /* Only the terminal knows whether its 0x08 is backspace or ctrl+h. */
    return key->code == '\b' || !modes->kitty_flags || (!key->mods && key->code != CODE_ESCAPE);
}

void encode_key(Buf *out, const Key *key, Bytes typed, const KeyModes *modes)
{
    int flags = modes->kitty_flags;
    /* Once Vim has level 2, a bare control byte matches none of its mappings. */
    if (!flags && modes->modify_other_keys > 1 && key->form == FORM_CHARACTER &&
        (key->mods == MOD_CTRL || (!key->mods && key->code == '\b'))) {
        buf_printf(out, "\033[27;5;%d~", key->mods ? key->code : 'h');
        return;
    }
    if (passes_through(key, modes)) {
        buf_append(out, typed.data, typed.len);
        return;
    }
    if ((key->event == KEY_RELEASE && !(flags & EVENT_TYPES)) ||
        (is_modifier_key(key->code) && !(flags & ALL_KEYS)))
        return;
    /* Event types and alternates only add fields, so alone they leave a plain press as it always was. */
    bool adds_fields = (flags & EVENT_TYPES && key->event > KEY_PRESS) ||
                       (flags & ALTERNATES && key->mods > MOD_SHIFT && (key->shifted > 0 || key->base > 0));
    if (flags & (DISAMBIGUATE | ALL_KEYS) || adds_fields)
        put_kitty(out, as_kitty(*key), modes);
    else
        put_legacy(out, as_kitty(*key), modes);
}

static bool is_tracked(const Mouse *mouse, int tracking)
{
    switch (mouse->action) {
    case MOUSE_PRESS:
        return tracking && (tracking != 9 || mouse->button <= 3);
    case MOUSE_RELEASE:
        return tracking >= 1000 && (mouse->button < 4 || mouse->button > 7);
    case MOUSE_DRAG:
        return tracking >= 1002;
    default:
        return tracking == 1003;
    }
}

void encode_mouse(Buf *out, const Mouse *mouse, const MouseModes *modes)
{
    if (!is_tracked(mouse, modes->tracking))
        return;
    bool sgr = modes->encoding == 1006 || modes->encoding == 1016, release = mouse->action == MOUSE_RELEASE;
    int button = mouse->button, x = MAX(mouse->x, 0), y = MAX(mouse->y, 0);
    int bits = !button || (release && !sgr) ? 3 : button <= 3 ? button - 1 : button / 4 * 64 + button % 4;
    if (modes->tracking != 9)
        bits |= (mouse->mods & MODS_LEGACY) << 2;
    if (mouse->action == MOUSE_DRAG || mouse->action == MOUSE_MOVE)
        bits |= 32;
    if (modes->encoding == 1016) {
        x = x * MAX(modes->cell_width, 1) + modes->cell_width / 2;
        y = y * MAX(modes->cell_height, 1) + modes->cell_height / 2;
    }

    if (sgr) {
        buf_printf(out, "\033[<%d;%d;%d%c", bits, x + 1, y + 1, release ? 'm' : 'M');
    } else if (modes->encoding == 1015) {
        buf_printf(out, "\033[%d;%d;%dM", bits + 32, x + 1, y + 1);
    } else {
        int fields[] = {bits + 32, x + 33, y + 33};
        buf_append(out, "\033[M", 3);
        for (size_t i = 0; i < COUNT(fields); i++) {
            if (modes->encoding == 1005)
                put_character(out, MIN(fields[i], 2047));
            else
                buf_put_byte(out, MIN(fields[i], 255));
        }
    }
}
