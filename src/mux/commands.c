#include "mux/commands.h"

#include "base/base.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

static uint64_t wall_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static void free_command(Command *command)
{
    free(command->text);
    free(command);
}

static void decode_percents(const char *text, Buf *out)
{
    for (; *text && *text != ';'; text++) {
        bool escape = *text == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2]);
        buf_put_byte(out, escape ? (int)strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text);
        text += escape ? 2 : 0;
    }
}

/* For a shell that does not send its command line: what stands between the prompt and the output. */
static void read_typed(Term *term, Spot from, Spot to, Buf *out)
{
    RowBuf row = {0};
    for (uint64_t line = from.line; line <= to.line && out->len < COMMAND_TEXT_MAX; line++) {
        rowbuf_clear(&row);
        if (!term_line(term, line, &row))
            break;
        size_t end = line == to.line ? MIN(to.offset, row.text.len) : row.text.len;
        size_t start = line == from.line ? MIN(from.offset, end) : 0;
        buf_append(out, rowbuf_row(&row).text.data + start, end - start);
        buf_put_byte(out, '\n');
    }
    while (out->len && isspace((uint8_t)out->data[out->len - 1]))
        out->len--;
    rowbuf_free(&row);
}

static void start(Commands *commands, Term *term, const char *mark, Spot here)
{
    static const char field[] = ";cmdline_url=";
    Buf text = {0};
    const char *given = strstr(mark, field);
    if (given)
        decode_percents(given + strlen(field), &text);
    else if (commands->at_prompt)
        read_typed(term, commands->input, here, &text);
    if (commands->list.count == COMMANDS_MAX) {
        Command *oldest = commands->list.items[0];
        list_remove(&commands->list, oldest);
        free_command(oldest);
    }
    Command *command = xcalloc(1, sizeof *command);
    *command = (Command){
        .prompt_line = commands->prompt_line, .output = here, .started_ms = wall_ms(), .status = -1};
    command->text = xstrndup(text.data, MIN(text.len, COMMAND_TEXT_MAX));
    list_add(&commands->list, command);
    buf_free(&text);
}

MarkResult commands_mark(Commands *commands, Term *term, Bytes mark)
{
    char *text = xstrndup(mark.data, mark.len);
    TermCursor cursor = term_cursor(term);
    Spot here;
    here.line = term_locate(term, cursor.x, cursor.y, &here.offset);
    Command *last = commands->list.count ? commands->list.items[commands->list.count - 1] : NULL;
    MarkResult result = MARK_NOTHING;
    if (text[0] == 'A' && !strstr(text, ";k=s")) {
        commands->prompt_line = here.line;
    } else if (text[0] == 'B') {
        commands->input = here;
        commands->at_prompt = true;
        result = MARK_PROMPT;
    } else if (text[0] == 'C') {
        start(commands, term, text, here);
        commands->at_prompt = false;
        result = MARK_STARTED;
    } else if (text[0] == 'D' && last && !last->finished) {
        uint64_t now = wall_ms();
        last->finished = true;
        last->end = here;
        last->duration_ms = now - MIN(now, last->started_ms);
        if (text[1] == ';' && isdigit((uint8_t)text[2]))
            last->status = (int)(strtoul(text + 2, NULL, 10) & 0xffff);
        result = MARK_FINISHED;
    }
    free(text);
    return result;
}

void commands_free(Commands *commands)
{
    EACH (Command, command, commands->list)
        free_command(command);
    list_free(&commands->list);
}

static void put_spot(Buf *out, Spot spot)
{
    buf_put_uint(out, spot.line);
    buf_put_uint(out, spot.offset);
}

static Spot get_spot(Reader *in)
{
    uint64_t line = reader_uint(in);
    return (Spot){line, (size_t)reader_int(in, INT32_MAX)};
}

void commands_put(const Commands *commands, Buf *out)
{
    buf_put_uint(out, commands->prompt_line);
    put_spot(out, commands->input);
    buf_put_uint(out, commands->at_prompt);
    buf_put_uint(out, (uint64_t)commands->list.count);
    EACH (Command, command, commands->list) {
        buf_put_uint(out, command->prompt_line);
        put_spot(out, command->output);
        put_spot(out, command->end);
        buf_put_string(out, command->text);
        buf_put_uint(out, command->started_ms);
        buf_put_uint(out, command->duration_ms);
        buf_put_uint(out, command->finished);
        buf_put_uint(out, (uint64_t)command->status + 1);
    }
}

void commands_get(Commands *commands, Reader *in)
{
    commands->prompt_line = reader_uint(in);
    commands->input = get_spot(in);
    commands->at_prompt = reader_int(in, 1);
    for (int count = reader_int(in, COMMANDS_MAX); count && !in->failed; count--) {
        Command *command = xcalloc(1, sizeof *command);
        command->prompt_line = reader_uint(in);
        command->output = get_spot(in);
        command->end = get_spot(in);
        command->text = reader_string(in);
        command->started_ms = reader_uint(in);
        command->duration_ms = reader_uint(in);
        command->finished = reader_int(in, 1);
        command->status = reader_int(in, 0x10000) - 1;
        list_add(&commands->list, command);
    }
}
