/* One key press, and its names. */
#pragma once
#include "base/buf.h"

enum { MOD_SHIFT = 1, MOD_ALT = 2, MOD_CTRL = 4, MOD_SUPER = 8 };
enum { KEY_ID_MAX = 48, KEY_READINGS_MAX = 4 };

/* The rest of the kitty protocol's modifier bits. A key held with hyper or meta has no name. */
enum { MOD_HYPER = 16, MOD_META = 32, MOD_CAPS_LOCK = 64, MOD_NUM_LOCK = 128 };

/* A key's code is its character, its number in the kitty protocol, or one of these negative numbers. */
enum {
    CODE_TAB = 9,
    CODE_ENTER = 13,
    CODE_ESCAPE = 27,
    CODE_BACKSPACE = 127,
    CODE_UP = -1,
    CODE_DOWN = -2,
    CODE_RIGHT = -3,
    CODE_LEFT = -4,
    CODE_DELETE = -10,
    CODE_INSERT = -11,
    CODE_PAGE_UP = -12,
    CODE_PAGE_DOWN = -13,
    CODE_HOME = -14,
    CODE_END = -15,
    CODE_CLEAR = -16,
    CODE_F1 = -20, /* counting down to */
    CODE_F12 = -31,
};

typedef enum {
    FORM_ID,           /* made by key_from_id */
    FORM_CHARACTER,    /* one byte, or one UTF-8 character */
    FORM_TABLE,        /* a sequence of the legacy table */
    FORM_MODIFY_OTHER, /* xterm's modifyOtherKeys */
    FORM_KITTY,
    FORM_OPAQUE, /* bytes that can only be passed on, such as invalid UTF-8 */
} KeyForm;

enum { KEY_PRESS = 1, KEY_REPEAT, KEY_RELEASE };

/* A key as the terminal sent it. What it did not send is zero, or KEY_ABSENT. */
typedef struct {
    int32_t code;
    uint8_t mods; /* without the lock bits */
    uint8_t locks, event;
    uint8_t form;          /* a KeyForm */
    bool escaped;          /* its alt was an ESC in front */
    bool kitty_syntax;     /* also true for `CSI 3 ~`, which the legacy table claims first */
    int32_t shifted, base; /* the character with shift, and the key's place on a US layout */
    int32_t text;          /* what it types, if that is one code point */
} Key;

enum { KEY_ABSENT = -1 };

/* False unless `data` is exactly one key. Releases and keys without a name count. */
bool key_decode(Bytes data, Key *key);

/* IDs as bindings use them: the IDs of parseKey, and also any character and `super+`. */
typedef char KeyId[KEY_ID_MAX];

/* Reads an ID as a person writes it ("Ctrl+C", "esc", "A", "é"). False if it names no key. */
bool key_from_id(Bytes id, Key *key);
/* Writes the canonical IDs under which `key` fires a binding, its own first, and returns how many.
 * A release or a key without a name has none. Two spellings of one key have the same first ID. */
int key_readings(const Key *key, bool kitty_active, KeyId out[KEY_READINGS_MAX]);
/* Writes the UTF-8 that `key` types into a text field and returns its length, or 0. */
size_t key_text(const Key *key, KeyId out);

/* The narrower IDs of parseKey and matchesKey: ASCII, with shift, ctrl and alt. key_id returns the
 * length, or 0 for a key that has none. */
size_t key_id(const Key *key, bool kitty_active, KeyId out);
bool key_matches(const Key *key, Bytes id, bool kitty_active);
/* True if `base` stands in for `code`: a key beyond ASCII with no name of its own. */
bool key_uses_base(const Key *key);
