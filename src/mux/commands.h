/* The shell commands of a pane, as its shell marks them with OSC 133. */
#pragma once
#include "base/list.h"
#include "term/term.h"

enum { COMMANDS_MAX = 1000, COMMAND_TEXT_MAX = 16384 };

typedef struct {
    uint64_t line;
    size_t offset;
} Spot;

typedef struct {
    uint64_t prompt_line;
    Spot output, end;
    char *text;
    uint64_t started_ms, duration_ms; /* the start counts from 1970 */
    bool finished;
    int status; /* -1 if the shell gave none */
} Command;

/* Zeroed is empty. */
typedef struct {
    List list; /* of Command, oldest first */
    uint64_t prompt_line;
    Spot input;
    bool at_prompt;
} Commands;

typedef enum { MARK_NOTHING, MARK_PROMPT, MARK_STARTED, MARK_FINISHED } MarkResult;

/* Takes in a mark at the terminal's cursor. A command that started or finished is the last of the list. */
MarkResult commands_mark(Commands *commands, Term *term, Bytes mark);
void commands_free(Commands *commands);
void commands_put(const Commands *commands, Buf *out);
void commands_get(Commands *commands, Reader *in);
