#include "mux/pane.h"

#include "base/base.h"
#include "mux/client.h"
#include "mux/compose.h"
#include "mux/echo.h"
#include "mux/session.h"
#include "mux/upkeep.h"

#include <errno.h>
#include <stdlib.h>

enum {
    REPLIES_MAX = 1 << 20, /* answers that a program asked for and has not read */
    COLOR_WAIT_MS = 150,
};

static void keep_file(const Pane *pane, uint64_t key, int fd)
{
    const MuxHost *host = &pane->object.mux->host;
    host->keep_file(host->user, key, fd);
}

static void keep_program(const Pane *pane)
{
    const MuxHost *host = &pane->object.mux->host;
    host->keep_program(host->user, KEY_STORE(pane->object.id), pane->pid, pane->status);
}

void pane_keep_files(const Pane *pane)
{
    keep_file(pane, KEY_STORE(pane->object.id), store_fd(pane->store));
    if (pane->pid)
        keep_program(pane);
    if (pane->pty)
        keep_file(pane, KEY_PTY(pane->object.id), pty_fd(pane->pty));
}

int pane_write(Pane *pane, Bytes bytes)
{
    pane->picture.debt = 0; /* what comes back is an answer, and is drawn at once */
    if (pane->pty)
        return pty_write(pane->pty, bytes.data, bytes.len);
    if (bytes.len)
        object_emit(&pane->object, "paneInput", 0, &bytes, 1);
    return 0;
}

static int write_and_free(Pane *pane, Buf *bytes)
{
    int error = bytes->len ? pane_write(pane, buf_bytes(bytes)) : 0;
    buf_free(bytes);
    return error;
}

int pane_key(Pane *pane, const Key *key, Bytes typed)
{
    TermModes modes = term_modes(pane->term);
    Buf bytes = {0};
    encode_key(&bytes, key, typed,
               &(KeyModes){modes.app_cursor, modes.app_keypad, modes.newline, modes.backarrow,
                           modes.kitty_flags, modes.modify_other_keys});
    return write_and_free(pane, &bytes);
}

int pane_mouse(Pane *pane, const Mouse *mouse)
{
    TermModes modes = term_modes(pane->term);
    Buf bytes = {0};
    encode_mouse(&bytes, mouse,
                 &(MouseModes){modes.mouse_tracking, modes.mouse_encoding, pane->look.cell_width,
                               pane->look.cell_height});
    return write_and_free(pane, &bytes);
}

void pane_send_replies(Pane *pane)
{
    if (!pane->replies.len || (pane->replies_held_until > uv_now(pane->object.mux->loop)))
        return;
    bool unread = pane->pty && pty_queued(pane->pty).len;
    pane->replies_queued = unread ? pane->replies_queued + pane->replies.len : 0;
    pane->replies_held_until = 0;
    if (pane->replies_queued > REPLIES_MAX)
        pane->replies.len = 0;
    write_and_free(pane, &pane->replies);
}

/* Not every terminal says when its colours change, so an answer about them waits while we ask again. */
static void queue_reply(Pane *pane, Bytes reply)
{
    bool about_colors =
        reply.len > 5 && (!memcmp(reply.data, "\033]10;", 5) || !memcmp(reply.data, "\033]11;", 5));
    if (about_colors && !pane->replies_held_until && pane->window && client_ask_colors(pane->window->session))
        pane->replies_held_until = uv_now(pane->object.mux->loop) + COLOR_WAIT_MS;
    if (pane->replies.len < REPLIES_MAX)
        buf_append(&pane->replies, reply.data, reply.len);
}

static void correct_held_color(Pane *pane, int code, Color old, Color new)
{
    Buf texts[2] = {0};
    for (int i = 0; i < 2; i++) {
        Color color = i ? new : old;
        buf_printf(&texts[i], "\033]%d;rgb:%04x/%04x/%04x", code, (color >> 16 & 255) * 257,
                   (color >> 8 & 255) * 257, (color & 255) * 257);
    }
    char *found = memmem(pane->replies.data, pane->replies.len, texts[0].data, texts[0].len);
    if (found)
        memcpy(found, texts[1].data, texts[1].len);
    buf_free(&texts[0]);
    buf_free(&texts[1]);
}

void pane_resize_pty(Pane *pane)
{
    int cols = term_cols(pane->term), rows = term_rows(pane->term);
    if (pane->pty)
        pty_resize(pane->pty, cols, rows, cols * pane->look.cell_width, rows * pane->look.cell_height);
}

void pane_set_look(Pane *pane, const TermLook *look)
{
    if (pane->replies_held_until) {
        correct_held_color(pane, 10, pane->look.fg, look->fg);
        correct_held_color(pane, 11, pane->look.bg, look->bg);
        pane->replies_held_until = 0;
    }
    bool new_cells = look->cell_width != pane->look.cell_width || look->cell_height != pane->look.cell_height;
    pane->look = *look;
    term_set_look(pane->term, look);
    pane_send_replies(pane);
    if (new_cells)
        pane_resize_pty(pane);
}

static void on_mark(Pane *pane, Bytes mark)
{
    MarkResult result = commands_mark(&pane->commands, pane->term, mark);
    if (result == MARK_PROMPT)
        EMIT(pane, "promptShown");
    if (result != MARK_STARTED && result != MARK_FINISHED)
        return;
    const Command *command = pane->commands.list.items[pane->commands.list.count - 1];
    char duration[24];
    snprintf(duration, sizeof duration, "%llu", (unsigned long long)command->duration_ms);
    object_emit(&pane->object, result == MARK_STARTED ? "commandStarted" : "commandFinished", command->status,
                (Bytes[]){bytes_of(command->text), bytes_of(duration)}, 2);
}

static void on_term_event(void *user, const TermEvent *event)
{
    Pane *pane = user;
    bool first = !(pane->announced & 1U << event->kind);
    pane->announced |= 1U << event->kind;
    switch (event->kind) {
    case TERM_REPLY:
        queue_reply(pane, event->text);
        break;
    case TERM_BELL:
    case TERM_TITLE:
        if (first)
            EMIT(pane, event->kind == TERM_BELL ? "bell" : "titleChanged");
        break;
    case TERM_NOTIFY:
        if (first)
            object_emit(&pane->object, "notification", 0, (Bytes[]){event->detail, event->text}, 2);
        break;
    case TERM_CLIPBOARD:
        if (client_focusing(pane))
            object_emit(&pane->object, "copied", 0, &event->text, 1);
        break;
    case TERM_CWD:
        pane_report_cwd(pane, event->text, event->detail);
        break;
    case TERM_MARK:
        on_mark(pane, event->text);
        break;
    }
}

void pane_changed(Pane *pane)
{
    pane->picture.stale = true;
    upkeep_pane_changed(pane);
}

static void on_data(void *user, const char *bytes, size_t len)
{
    Pane *pane = user;
    term_feed(pane->term, bytes, len);
    pane->picture.debt += len;
    if (pane->streaming)
        object_emit(&pane->object, "paneOutput", 0, &(Bytes){bytes, len}, 1);
    pane_send_replies(pane);
}

static void on_batch(void *user)
{
    Pane *pane = user;
    pane->announced = 0;
    pane->output_at = uv_now(pane->object.mux->loop);
    pane->probe_due = true;
    echo_note_output(pane, compose_is_paced(pane));
    if (pane->watches)
        watches_scan(pane->watches);
    if (pane->window)
        window_note_output(pane->window);
    pane_changed(pane);
}

void pane_feed(Pane *pane, Bytes output)
{
    on_data(pane, output.data, output.len);
    on_batch(pane);
}

static void on_match(void *user, uint64_t id, const Bytes *groups, int count)
{
    /* Text from a terminal never holds a NUL, so one stands for a group that took no part. */
    Bytes *texts = xcalloc((size_t)count, sizeof *texts);
    for (int i = 0; i < count; i++)
        texts[i] = groups[i].data ? groups[i] : (Bytes){"", 1};
    object_emit(user, "paneMatch", (int64_t)id, texts, count);
    free(texts);
}

static void on_match_failure(void *user, uint64_t id, const char *reason)
{
    object_emit(user, "paneMatchFailed", (int64_t)id, (Bytes[]){bytes_of(reason)}, 1);
}

Watches *pane_watches(Pane *pane)
{
    if (!pane->watches) {
        pane->watches = watches_new(pane->term, on_match, pane);
        watches_on_failure(pane->watches, on_match_failure);
    }
    return pane->watches;
}

static void hang_up(Pane *pane)
{
    if (pane->pty) {
        pty_close(pane->pty);
        pane->pty = NULL;
        keep_file(pane, KEY_PTY(pane->object.id), -1);
    }
}

static void on_program_exit(void *user, int status)
{
    Pane *pane = user;
    pane->status = status;
    keep_program(pane);
}

static void on_program_end(void *user, int status)
{
    Pane *pane = user;
    on_program_exit(pane, status);
    pane->exited = true;
    if (pane->watches)
        watches_settle(pane->watches);
    hang_up(pane);
    object_emit(&pane->object, "paneExited", status, NULL, 0);
}

static PtyEvents pty_events(Pane *pane)
{
    return (PtyEvents){.on_data = on_data,
                       .on_batch = on_batch,
                       .on_exit = on_program_exit,
                       .on_end = on_program_end,
                       .user = pane};
}

int pane_start(Pane *pane, PtyOptions options, PtyStep *step)
{
    options.cols = term_cols(pane->term);
    options.rows = term_rows(pane->term);
    PtyEvents events = pty_events(pane);
    Pty *pty;
    int error = pty_spawn(pane->object.mux->loop, &options, &events, &pty, step);
    if (error)
        return error;
    hang_up(pane);
    if (pane->pid)
        term_reset_modes(pane->term);
    pane->pty = pty;
    pane->pid = pty_pid(pty);
    pane->status = -1;
    pane->exited = pane->in_paste = pane->commands.at_prompt = false;
    keep_program(pane); /* first, so that the keeper never holds a pty whose program it does not know */
    keep_file(pane, KEY_PTY(pane->object.id), pty_fd(pty));
    if (pane->look.cell_width)
        pane_resize_pty(pane);
    pane->reported_cwd.len = pane->cwd_at_report.len = pane->known_cwd.len = 0;
    if (options.cwd) {
        buf_append(&pane->reported_cwd, options.cwd, strlen(options.cwd));
        buf_append(&pane->known_cwd, options.cwd, strlen(options.cwd));
    }
    pane->probe_due = true;
    pane_changed(pane);
    return 0;
}

void pane_adopt(Pane *pane, int fd, int pid)
{
    PtyEvents events = pty_events(pane);
    pane->pty = pty_adopt(pane->object.mux->loop, fd, pid, &events);
    pane->pid = pid;
}

void pane_report_exit(Pane *pane, int status)
{
    if (pane->pty)
        pty_report_exit(pane->pty, status);
}

Pane *pane_restore(Mux *mux, uint64_t id, Store *store, TermHost *host)
{
    Pane *pane = xcalloc(1, sizeof *pane);
    object_add(mux, &pane->object, KIND_PANE, id);
    pane->store = store;
    pane->status = -1;
    pane->scrollback = mux->options.scrollback;
    *host = (TermHost){on_term_event, pane, store_pages(store)};
    return pane;
}

void pane_use_term(Pane *pane, Term *term)
{
    const Mux *mux = pane->object.mux;
    pane->term = term;
    pane->rect = (Rect){0, 0, term_cols(term), term_rows(term)};
    term_set_scrollback(term, pane->scrollback);
    term_allow_screen_reports(term, mux->options.screen_reports);
    if (mux->look.bg || mux->look.cell_width)
        pane_set_look(pane, &mux->look);
}

int pane_create(Mux *mux, int cols, int rows, Pane **pane)
{
    upkeep_forget_closed(mux, mux->objects[KIND_PANE].count >= PANES_MAX);
    if (mux->objects[KIND_PANE].count >= PANES_MAX)
        return -ERANGE;
    Store *store;
    int error = store_create("lunette-pane", &store);
    if (error) {
        upkeep_forget_closed(mux, true);
        error = store_create("lunette-pane", &store);
    }
    if (error)
        return error;
    TermHost host;
    *pane = pane_restore(mux, 0, store, &host);
    pane_use_term(*pane, term_new(cols, rows, &host));
    pane_keep_files(*pane);
    return 0;
}

void pane_set_scrollback(Pane *pane, size_t lines)
{
    pane->scrollback = lines;
    term_set_scrollback(pane->term, lines);
    pane_changed(pane);
}

void pane_place(Pane *pane, Rect rect)
{
    rect.cols = MIN(rect.cols, TERM_MAX_COLS);
    rect.rows = MIN(rect.rows, TERM_MAX_ROWS);
    pane->rect = rect;
    if (rect.cols == term_cols(pane->term) && rect.rows == term_rows(pane->term))
        return;
    compose_forget(pane);
    term_resize(pane->term, rect.cols, rect.rows);
    pane_resize_pty(pane);
    pane_send_replies(pane);
    pane_changed(pane);
    EMIT(pane, "paneResized");
}

void pane_close(Pane *pane)
{
    if (pane->watches)
        watches_settle(pane->watches);
    EMIT(pane, "paneClosed");
    hang_up(pane);
    keep_file(pane, KEY_STORE(pane->object.id), -1);
    window_release(pane);
    compose_forget(pane);
    pane->closed = true;
    upkeep_pane_closed(pane);
}

void pane_free(Pane *pane)
{
    hang_up(pane);
    if (!pane->closed)
        keep_file(pane, KEY_STORE(pane->object.id), -1);
    upkeep_pane_freed(pane);
    object_remove(&pane->object);
    compose_forget(pane);
    watches_free(pane->watches);
    term_free(pane->term);
    store_free(pane->store);
    commands_free(&pane->commands);
    rowbuf_free(&pane->label);
    rowbuf_free(&pane->banner);
    Buf *bufs[] = {&pane->reported_cwd, &pane->cwd_at_report, &pane->known_cwd, &pane->known_program,
                   &pane->replies};
    for (size_t i = 0; i < COUNT(bufs); i++)
        buf_free(bufs[i]);
    free(pane);
}
