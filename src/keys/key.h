/* One key press, and its names. */
#pragma once
#include "base/buf.h"

enum { MOD_SHIFT = 1, MOD_ALT = 2, MOD_CTRL = 4, MOD_SUPER = 8 };
enum { KEY_ID_MAX = 48, KEY_READINGS_MAX = 4 };

typedef struct {
    int32_t code;
    uint8_t mods;
} Key;

/* IDs as bindings use them: the IDs of parseKey, and also any character and `super+`. */
typedef char KeyId[KEY_ID_MAX];

/* Reads an ID as a person writes it ("Ctrl+C", "esc", "A", "é"). False if it names no key. */
bool key_from_id(Bytes id, Key *key);
/* Writes the canonical IDs under which `key` fires a binding, its own first, and returns how many.
 * A release or a key without a name has none. Two spellings of one key have the same first ID. */
int key_readings(const Key *key, bool kitty_active, KeyId out[KEY_READINGS_MAX]);
/* Writes the UTF-8 that `key` types into a text field and returns its length, or 0. */
size_t key_text(const Key *key, KeyId out);
