/* Writes input the way that a pane's program asked for it. */
#pragma once
#include "keys/input.h"

typedef struct {
    bool app_cursor, app_keypad, newline, backarrow;
    int kitty_flags, modify_other_keys;
} KeyModes;

/* `typed` is what the user's terminal sent for the key, or empty for one made by key_from_id. */
void encode_key(Buf *out, const Key *key, Bytes typed, const KeyModes *modes);

typedef struct {
    int tracking, encoding;      /* the DEC mode numbers, or 0 */
    int cell_width, cell_height; /* pixels, for encoding 1016; 0 while unknown */
} MouseModes;

/* `mouse` counts from the pane's corner. Appends nothing if the program did not ask for this event. */
void encode_mouse(Buf *out, const Mouse *mouse, const MouseModes *modes);
