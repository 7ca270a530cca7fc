/* What a terminal sends besides keys: mouse and focus reports, and answers. Private to this folder. */
#pragma once
#include "keys/input.h"

typedef enum {
    REPORT_UNKNOWN,
    REPORT_EVENT,   /* the event is filled in */
    REPORT_KITTY,   /* the event's value holds the kitty flags */
    REPORT_IGNORED, /* a well-formed answer that is of no use here */
} Report;

/* `sequence` is one whole control sequence or string, from its ESC. */
Report report_decode(Bytes sequence, InputEvent *event);
