/* Cuts the bytes from a user's terminal into events. */
#pragma once
#include "keys/key.h"

typedef enum { MOUSE_PRESS, MOUSE_RELEASE, MOUSE_DRAG, MOUSE_MOVE } MouseAction;

typedef struct {
    MouseAction action;
    int button; /* 0 none, 1 left, 2 middle, 3 right, 4..7 wheel up, down, left, right, 8..11 extra */
    int x, y;   /* cells, from 0 */
    uint8_t mods;
} Mouse;

typedef enum {
    INPUT_KEY,         /* key; bytes: as typed */
    INPUT_MOUSE,       /* mouse */
    INPUT_FOCUS,       /* value: 1 gained, 0 lost */
    INPUT_PASTE_BEGIN, /**/
    INPUT_PASTE,       /* bytes: the next part, never holding a paste bracket */
    INPUT_PASTE_END,   /**/
    INPUT_COLOR,       /* value: 0..255 for the palette or an INPUT_COLOR_ name; rgb */
    INPUT_THEME,       /* the terminal changed between light and dark */
    INPUT_CELL_SIZE,   /* width, height in pixels */
} InputKind;

enum { INPUT_COLOR_FG = 256, INPUT_COLOR_BG, INPUT_COLOR_CURSOR };

typedef struct {
    InputKind kind;
    Bytes bytes;
    Key key;
    Mouse mouse;
    int value, width, height;
    uint32_t rgb;
} InputEvent;

typedef struct Input Input;

Input *input_new(void);
void input_free(Input *input);
void input_push(Input *input, const char *bytes, size_t len);
/* Takes the next complete event, borrowed until the next call. Other replies are dropped. */
bool input_next(Input *input, InputEvent *event);
/* Once input_next is false: how long to wait for more before input_expire, or -1 if nothing is held. */
int input_timeout_ms(const Input *input);
/* Settles what is held, such as a lone ESC; input_next then gives what came of it. */
void input_expire(Input *input);
/* True once the terminal has answered that it speaks the kitty keyboard protocol. */
bool input_kitty_active(const Input *input);
