/* The part of pane.h that says what runs in a pane, and where. */
#include "mux/pane.h"
#include "proc/system.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

int pane_foreground_pid(const Pane *pane)
{
    if (!pane->pty)
        return 0;
    int leader = pty_foreground(pane->pty);
    return leader > 0 && getpgid(leader) >= 0 ? leader : pane->pid; /* a pipeline's leader may be gone */
}

void pane_program(const Pane *pane, Buf *out)
{
    if (pane->pty)
        system_process_name(pane_foreground_pid(pane), out);
}

static void real_cwd(const Pane *pane, Buf *out)
{
    if (pane->pty && system_process_cwd(pane_foreground_pid(pane), out) < 0)
        system_process_cwd(pane->pid, out);
}

static bool find_folder(const Buf *path, struct stat *info)
{
    Buf text = {0};
    buf_append(&text, path->data, path->len);
    buf_put_byte(&text, '\0');
    bool found = stat(text.data, info) == 0 && S_ISDIR(info->st_mode);
    buf_free(&text);
    return found;
}

/* A shell's own report keeps symlinks, so it holds until the process has moved somewhere else. */
void pane_cwd(const Pane *pane, Buf *out)
{
    Buf real = {0};
    real_cwd(pane, &real);
    struct stat reported_info, real_info;
    bool holds = !real.len || bytes_equal(buf_bytes(&real), buf_bytes(&pane->reported_cwd));
    if (!holds && find_folder(&pane->reported_cwd, &reported_info))
        holds = bytes_equal(buf_bytes(&real), buf_bytes(&pane->cwd_at_report)) ||
                (find_folder(&real, &real_info) && real_info.st_dev == reported_info.st_dev &&
                 real_info.st_ino == reported_info.st_ino);
    const Buf *answer = !holds                             ? &real
                        : !real.len && pane->known_cwd.len ? &pane->known_cwd
                                                           : &pane->reported_cwd;
    buf_append(out, answer->data, answer->len);
    buf_free(&real);
}

void pane_report_cwd(Pane *pane, Bytes path, Bytes host)
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    bool here = !host.len || bytes_equal(host, bytes_of("localhost")) || bytes_equal(host, bytes_of(name));
    if (!path.len || path.data[0] != '/' || memchr(path.data, '\0', path.len))
        return;
    pane->reported_cwd.len = pane->cwd_at_report.len = 0;
    buf_append(&pane->reported_cwd, path.data, path.len);
    if (here) /* a path on another host counts only if it proves to be the folder that we are in */
        real_cwd(pane, &pane->cwd_at_report);
}

static void announce(Pane *pane, void (*read)(const Pane *, Buf *), Buf *known, const char *event)
{
    Buf now = {0};
    read(pane, &now);
    if (now.len && !bytes_equal(buf_bytes(&now), buf_bytes(known))) {
        known->len = 0;
        buf_append(known, now.data, now.len);
        object_emit(&pane->object, event, 0, &(Bytes){now.data, now.len}, 1);
    }
    buf_free(&now);
}

void pane_probe(Pane *pane)
{
    announce(pane, pane_cwd, &pane->known_cwd, "cwdChanged");
    announce(pane, pane_program, &pane->known_program, "foregroundChanged");
}
