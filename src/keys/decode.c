/* From the bytes of one key to a Key. This is the only decoder: parseKey and the input stream both use it. */
#include "base/base.h"
#include "keys/codes.h"

enum { TOO_LARGE = UNICODE_MAX + 1 };

static bool set(Key *key, int32_t code, int mods)
{
    key->code = code;
    key->mods = (uint8_t)mods;
    return code != 0;
}

static bool decode_byte(uint8_t byte, Key *key)
{
    key->form = FORM_CHARACTER;
    if (byte >= ' ' || byte == '\b' || byte == CODE_TAB || byte == CODE_ENTER || byte == ESC)
        return byte < 128 && set(key, byte, 0);
    return set(key, byte ? to_lower(byte + '@') : ' ', MOD_CTRL);
}

static int32_t letter_code(int letter)
{
    return letter >= 'A' && letter <= 'S' ? letter_codes[letter - 'A'] : 0;
}

static int32_t number_code(int32_t number)
{
    return number >= 0 && number < (int32_t)COUNT(number_codes) ? number_codes[number] : 0;
}

/* rxvt writes the arrows in lower case to add a modifier. */
static bool decode_letter(int letter, int rxvt_mods, Key *key)
{
    if (letter >= 'a' && letter <= 'e')
        return set(key, letter_code(to_upper(letter)), rxvt_mods);
    return set(key, letter_code(letter), 0);
}

static bool decode_ss3(const char *at, size_t len, Key *key)
{
    if (len == 2 && at[0] >= '2' && at[0] <= '8' && at[1] >= 'P')
        return set(key, letter_code(at[1]), at[0] - '1');
    if (len != 1)
        return false;
    if (decode_letter(at[0], MOD_CTRL, key))
        return true;
    const char *pad = memchr(keypad_letters, at[0], sizeof keypad_letters);
    return pad && set(key, CODE_KEYPAD_0 + (int32_t)(pad - keypad_letters), 0);
}

/* After `CSI [`: the Linux console's function keys, and PuTTY's pages. */
static bool decode_console(const char *at, size_t len, Key *key)
{
    if (len == 1)
        return at[0] >= 'A' && at[0] <= 'E' && set(key, CODE_F1 - (at[0] - 'A'), 0);
    return len == 2 && (at[0] == '5' || at[0] == '6') && at[1] == '~' &&
           set(key, number_code(at[0] - '0'), 0);
}

/* The functions below walk parameters that end in a final byte, which stops every loop. */
static inline int32_t take_number(const char **at)
{
    if (!is_digit(**at))
        return KEY_ABSENT;
    int32_t value = 0;
    for (; is_digit(**at); ++*at)
        value = MIN(value * 10 + (**at - '0'), TOO_LARGE);
    return value;
}

static inline bool take(const char **at, char separator)
{
    return **at == separator && ++*at;
}

static inline bool in_range(int32_t number)
{
    return number >= 0 && number < TOO_LARGE;
}

static inline bool set_mods(Key *key, int32_t field)
{
    key->mods = (uint8_t)((field - 1) & MODS_HELD);
    key->locks = (uint8_t)((field - 1) & ~MODS_HELD);
    return field >= 1 && field <= 256;
}

static inline bool take_mods_and_event(const char **at, bool may_be_empty, Key *key)
{
    int32_t field = take_number(at);
    if (!set_mods(key, field == KEY_ABSENT && may_be_empty ? 1 : field))
        return false;
    if (!take(at, ':'))
        return true;
    int32_t event = take_number(at);
    key->event = (uint8_t)event;
    return event >= KEY_PRESS && event <= KEY_RELEASE;
}

static bool take_text(const char **at, Key *key)
{
    int32_t first = take_number(at);
    key->text = MAX(first, 0);
    if (!in_range(first))
        return first == KEY_ABSENT;
    while (take(at, ':')) {
        key->text = 0;
        if (!in_range(take_number(at)))
            return false;
    }
    return true;
}

/* The rest of `CSI code[:shifted[:base]] [; mods[:event] [; text]] u`. */
static bool decode_csi_u(const char *at, const char *final, Key *key)
{
    if (take(&at, ':')) {
        key->shifted = take_number(&at);
        if (key->shifted == TOO_LARGE)
            return false;
        if (take(&at, ':')) {
            key->base = take_number(&at);
            if (!in_range(key->base))
                return false;
        }
    }
    if (take(&at, ';') && (!take_mods_and_event(&at, true, key) || (take(&at, ';') && !take_text(&at, key))))
        return false;
    return at == final;
}

/* The rest of `CSI 27 ; mods ; code ~`. Its code is the character with shift already applied. */
static bool decode_modify_other(const char *at, const char *final, Key *key)
{
    key->form = FORM_MODIFY_OTHER;
    if (!take(&at, ';') || !set_mods(key, take_number(&at)) || !take(&at, ';'))
        return false;
    key->code = take_number(&at);
    if (key->mods & MOD_SHIFT)
        key->shifted = key->code;
    return in_range(key->code) && at == final;
}

static bool decode_numbered(const char *at, const char *final, Key *key)
{
    if (is_digit(*final) || *final == ':' || *final == ';')
        return false;
    bool padded = *at == '0';
    int32_t number = take_number(&at);
    if (at == final && *final != 'u' && !padded && number_code(number)) {
        key->code = number_code(number);
        key->kitty_syntax = *final == '~';
        key->mods = *final == '$'   ? MOD_SHIFT
                    : *final == '^' ? MOD_CTRL
                    : *final == '@' ? MOD_SHIFT | MOD_CTRL
                                    : 0;
        return key->kitty_syntax || key->mods;
    }
    if (number == CODE_ESCAPE && *final == '~')
        return decode_modify_other(at, final, key);

    key->form = FORM_KITTY;
    key->kitty_syntax = true;
    if (*final == 'u') {
        key->code = number;
        return in_range(number) && decode_csi_u(at, final, key);
    }
    if (*final == '~')
        key->code = number == CODE_KEYPAD_BEGIN ? CODE_CLEAR : number_code(number);
    else if (number == 1 && at != final)
        key->code = letter_code(*final);
    return key->code && (!take(&at, ';') || take_mods_and_event(&at, false, key)) && at == final;
}

/* `at` is past the ESC, with at least two bytes left. */
static bool decode_sequence(const char *at, size_t len, Key *key)
{
    key->form = FORM_TABLE;
    if (at[0] != '[')
        return at[0] == 'O' && decode_ss3(at + 1, len - 1, key);
    if (len > 2)
        return at[1] == '[' ? decode_console(at + 2, len - 2, key)
                            : decode_numbered(at + 1, at + len - 1, key);
    if (at[1] == 'Z')
        return set(key, CODE_TAB, MOD_SHIFT);
    return decode_letter(at[1] == 'G' ? 'E' : at[1], MOD_SHIFT, key);
}

static bool decode_character(const char *at, size_t len, Key *key)
{
    if (len == 1)
        return decode_byte((uint8_t)at[0], key);
    key->form = FORM_CHARACTER;
    return len && (size_t)utf8_decode(at, len, (uint32_t *)&key->code) == len;
}

bool key_decode(Bytes data, Key *key)
{
    const char *at = data.data;
    size_t len = data.len;
    *key = (Key){.shifted = KEY_ABSENT, .base = KEY_ABSENT};
    if (len < 2 || at[0] != ESC)
        return decode_character(at, len, key);
    if (len > 2 && (at[1] == '[' || at[1] == 'O'))
        return decode_sequence(at + 1, len - 1, key);

    if (len > 3 && at[1] == ESC) {
        if (!decode_sequence(at + 2, len - 2, key) || key->form != FORM_TABLE)
            return false;
    } else if (!decode_character(at + 1, len - 1, key)) {
        return false;
    }
    key->escaped = true;
    key->kitty_syntax = false;
    return set(key, to_lower(key->code), key->mods | MOD_ALT | (is_upper(key->code) ? MOD_SHIFT : 0));
}
