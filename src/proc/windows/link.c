#include "proc/windows/link.h"
#include "base/base.h"
#include "proc/handle.h"

#include <io.h>
#include <stdlib.h>

void link_catch_up(Link *link)
{
    HANDLE pipe;
    DWORD available, got = 0;
    if (uv_fileno((uv_handle_t *)&link->output, &pipe) ||
        !PeekNamedPipe(pipe, NULL, 0, NULL, &available, NULL) || !available)
        return;
    char *bytes = xcalloc(available, 1);
    /* The low bit of the event keeps the completion away from the loop's port. */
    HANDLE event = CreateEventW(NULL, true, false, NULL);
    OVERLAPPED overlapped = {.hEvent = (HANDLE)((uintptr_t)event | 1)};
    if (ReadFile(pipe, bytes, available, NULL, &overlapped) || GetLastError() == ERROR_IO_PENDING)
        GetOverlappedResult(pipe, &overlapped, &got, true);
    CloseHandle(event);
    if (got)
        link->on_data(link, (Bytes){bytes, got});
    free(bytes);
}

int link_open(Link *link, uv_loop_t *loop)
{
    link->theirs[0] = link->theirs[1] = -1;
    link->open_handles = 2;
    uv_pipe_init(loop, &link->input, false);
    uv_pipe_init(loop, &link->output, false);
    int error = pipe_open(&link->input, false, &link->theirs[0]);
    return error ? error : pipe_open(&link->output, true, &link->theirs[1]);
}

static void close_theirs(Link *link)
{
    for (size_t i = 0; i < COUNT(link->theirs); i++) {
        if (link->theirs[i] >= 0)
            close(link->theirs[i]);
        link->theirs[i] = -1;
    }
}

int link_spawn(Link *link, SpawnOptions *options, void (*on_exit)(void *link, int status), PtyStep *step)
{
    options->input = uv_get_osfhandle(link->theirs[0]);
    options->output = uv_get_osfhandle(link->theirs[1]);
    int error = child_spawn(link->input.loop, options, on_exit, link, &link->child, step);
    close_theirs(link);
    link_read(link, !error);
    return error;
}

void link_count_closed(Link *link)
{
    if (--link->open_handles)
        return;
    buf_free(&link->writing);
    buf_free(&link->waiting);
    link->on_closed(link);
}

static void on_input_closed(uv_handle_t *input)
{
    link_count_closed(OWNER(input, Link, input));
}

static void on_output_closed(uv_handle_t *output)
{
    link_count_closed(OWNER(output, Link, output));
}

static void close_input(Link *link)
{
    if (!uv_is_closing((uv_handle_t *)&link->input))
        uv_close((uv_handle_t *)&link->input, on_input_closed);
}

static void flush(Link *link);

static void on_written(uv_write_t *write, int error)
{
    Link *link = OWNER(write, Link, write);
    buf_free(&link->writing);
    if (error && link->on_broken && !link->closed)
        link->on_broken(link, error);
    flush(link);
}

static void flush(Link *link)
{
    if (link->writing.len || uv_is_closing((uv_handle_t *)&link->input))
        return;
    if (link->waiting.len) {
        link->writing = link->waiting;
        link->waiting = (Buf){0};
        uv_buf_t bytes = uv_buf_init(link->writing.data, (unsigned)link->writing.len);
        int error = uv_write(&link->write, (uv_stream_t *)&link->input, &bytes, 1, on_written);
        if (error)
            on_written(&link->write, error);
    } else if (link->finishing) {
        close_input(link);
    }
}

void link_write(Link *link, Bytes bytes)
{
    buf_append(&link->waiting, bytes.data, bytes.len);
    flush(link);
}

void link_finish(Link *link)
{
    link->finishing = true;
    flush(link);
}

static void give_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)handle, (void)wanted;
    static _Thread_local char shared[16 << 10];
    *buffer = uv_buf_init(shared, sizeof shared);
}

static void on_read(uv_stream_t *output, ssize_t got, const uv_buf_t *buffer)
{
    Link *link = OWNER(output, Link, output);
    if (got)
        link->on_data(link, (Bytes){buffer->base, (size_t)MAX(got, 0)});
}

void link_read(Link *link, bool wanted)
{
    if (wanted)
        uv_read_start((uv_stream_t *)&link->output, give_buffer, on_read);
    else
        uv_read_stop((uv_stream_t *)&link->output);
}

void link_close(Link *link)
{
    link->closed = true;
    if (link->child)
        child_free(link->child);
    close_theirs(link);
    close_input(link);
    uv_close((uv_handle_t *)&link->output, on_output_closed);
}
