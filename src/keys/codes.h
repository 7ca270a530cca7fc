/* Key codes and their spellings, shared by the decoder and the encoder. Private to this folder. */
#pragma once
#include "base/utf8.h"
#include "keys/key.h"

enum { ESC = 0x1b, MODS_HELD = 63, MODS_LEGACY = MOD_SHIFT | MOD_ALT | MOD_CTRL, UNICODE_MAX = 0x10ffff };

/* Numbers that the kitty protocol takes from the private use area. */
enum {
    CODE_FUNCTIONAL_FIRST = 57344,
    CODE_CAPS_LOCK = 57358,
    CODE_NUM_LOCK = 57360,
    CODE_MENU = 57363,
    CODE_KEYPAD_0 = 57399,
    CODE_KEYPAD_ENTER = 57414,
    CODE_KEYPAD_BEGIN = 57427,
    CODE_LEFT_SHIFT = 57441,
    CODE_FUNCTIONAL_LAST = 57454,
};

/* The keys of `CSI letter`, from 'A', and of `CSI number ~`. Zero where there is none. */
extern const int8_t letter_codes['S' - 'A' + 1], number_codes[25];
/* The letters of SS3 for the keypad's keys that type, from CODE_KEYPAD_0. */
extern const char keypad_letters[18];
extern const int8_t keypad_twins[CODE_KEYPAD_BEGIN - CODE_KEYPAD_0 + 1];

static inline bool is_upper(int32_t code)
{
    return code >= 'A' && code <= 'Z';
}

static inline bool is_lower(int32_t code)
{
    return code >= 'a' && code <= 'z';
}

static inline bool is_digit(int32_t code)
{
    return code >= '0' && code <= '9';
}

static inline int32_t to_lower(int32_t code)
{
    return is_upper(code) ? code + ('a' - 'A') : code;
}

static inline int32_t to_upper(int32_t code)
{
    return is_lower(code) ? code - ('a' - 'A') : code;
}

/* A keypad key's twin in the main block. Any other key is its own, and 8 is one more backspace. */
static inline int32_t code_twin(int32_t code)
{
    if (code >= CODE_KEYPAD_0 && code <= CODE_KEYPAD_BEGIN)
        return keypad_twins[code - CODE_KEYPAD_0];
    return code == '\b' ? CODE_BACKSPACE : code;
}

/* True for a code that is a character one can type, the space included. */
bool code_is_text(int32_t code);

/* The character without shift on the same key of a US keyboard, or `code` itself. */
int32_t us_unshifted(int32_t code);
/* The character that `key` types when ctrl and alt are left aside, or 0. */
int32_t key_character(const Key *key);
