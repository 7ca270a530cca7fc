#include "mux/session.h"

#include "base/base.h"
#include "mux/client.h"

#include <stdlib.h>

Session *session_new(Mux *mux, uint64_t id)
{
    Session *session = xcalloc(1, sizeof *session);
    object_add(mux, &session->object, KIND_SESSION, id);
    object_touch(&session->object);
    return session;
}

void session_select(Window *window)
{
    window->session->current = window;
    object_touch(&window->object);
    object_touch(&window->session->object);
    window->object.mux->layout_changed = true;
}

void session_release(Window *window)
{
    Session *session = window->session;
    if (!session)
        return;
    list_remove(&session->windows, window);
    window->session = NULL;
    Window *next = NULL;
    EACH (Window, other, session->windows)
        if (!next || other->object.used > next->object.used)
            next = other;
    if (session->current == window)
        session->current = next;
    EACH (Client, client, session->object.mux->objects[KIND_CLIENT])
        if (!next)
            client_forget_session(client, session, window);
        else if (client->window == window)
            client_show(client, next);
    EMIT(session, next ? "windowsChanged" : "sessionClosed");
    if (!next) {
        object_remove(&session->object);
        list_free(&session->windows);
        free(session);
    }
}

void session_insert(Session *session, Window *window, int at)
{
    if (window->session == session)
        list_remove(&session->windows, window);
    else
        session_release(window);
    list_insert(&session->windows, CLAMP(at, 0, session->windows.count), window);
    window->session = session;
    if (!session->current)
        session_select(window);
    session->object.mux->layout_changed = true;
    EMIT(session, "windowsChanged");
}
