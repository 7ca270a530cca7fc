#include "proc/windows/spawn.h"
#include "base/base.h"
#include "proc/handle.h"

#include <io.h>
#include <stdio.h>
#include <stdlib.h>

struct Child {
    uv_async_t exited;
    HANDLE process, job, wait;
    int pid;
    void (*on_exit)(void *user, int status);
    void *user;
};

wchar_t *wide_from(Bytes text)
{
    int len = MultiByteToWideChar(CP_UTF8, 0, text.data, (int)text.len, NULL, 0);
    wchar_t *wide = xcalloc((size_t)len + 2, sizeof *wide); /* two NULs end an environment */
    MultiByteToWideChar(CP_UTF8, 0, text.data, (int)text.len, wide, len);
    return wide;
}

char *utf8_from(const wchar_t *text)
{
    int len = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = xcalloc((size_t)len + 1, 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, len, NULL, NULL);
    return utf8;
}

static DWORD attributes_of(const char *path)
{
    wchar_t *wide = wide_from(bytes_of(path));
    DWORD attributes = GetFileAttributesW(wide);
    free(wide);
    return attributes;
}

bool file_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

int temporary_file(const char *text, HANDLE *file, char **path)
{
    enum { SHARED = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    DWORD written;
    if (!GetTempPathW(COUNT(folder), folder) || !GetTempFileNameW(folder, L"lun", 0, name))
        return uv_translate_sys_error((int)GetLastError());
    HANDLE writer = CreateFileW(name, GENERIC_WRITE, SHARED, NULL, OPEN_EXISTING, 0, NULL);
    *file =
        WriteFile(writer, text, (DWORD)strlen(text), &written, NULL)
            ? CreateFileW(name, GENERIC_READ, SHARED, NULL, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL)
            : INVALID_HANDLE_VALUE;
    int error = *file == INVALID_HANDLE_VALUE ? uv_translate_sys_error((int)GetLastError()) : 0;
    CloseHandle(writer);
    if (error) {
        DeleteFileW(name);
        return error;
    }
    *path = utf8_from(name);
    for (char *at = *path; (at = strchr(at, '\\'));)
        *at = '/';
    return 0;
}

int pipe_open(uv_pipe_t *ours, bool we_read, uv_file *theirs)
{
    uv_file ends[2];
    int error = uv_pipe(ends, we_read ? UV_NONBLOCK_PIPE : 0, we_read ? 0 : UV_NONBLOCK_PIPE);
    if (error)
        return error;
    if ((error = uv_pipe_open(ours, ends[!we_read]))) {
        close(ends[0]);
        close(ends[1]);
        return error;
    }
    *theirs = ends[we_read];
    return 0;
}

/* Quoted for Git's programs, which take a backslash as an escape before another one or a quote. */
static wchar_t *command_line(char *const *argv)
{
    Buf line = {0};
    for (; *argv; argv++) {
        buf_put_byte(&line, '"');
        for (const char *at = *argv; *at; at++) {
            if (*at == '"' || *at == '\\')
                buf_put_byte(&line, '\\');
            buf_put_byte(&line, *at);
        }
        buf_append(&line, "\" ", argv[1] ? 2 : 1);
    }
    wchar_t *wide = wide_from(buf_bytes(&line));
    buf_free(&line);
    return wide;
}

static wchar_t *environment_block(char *const *env)
{
    Buf block = {0};
    for (; *env; env++)
        buf_append(&block, *env, strlen(*env) + 1);
    wchar_t *wide = wide_from(buf_bytes(&block));
    buf_free(&block);
    return wide;
}

/* Suspended, so that it joins its job before it can start anything. It inherits no other handle. */
static int create_process(const SpawnOptions *options, PROCESS_INFORMATION *created)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES},
                              .lpAttributeList = xcalloc(size, 1)};
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    HANDLE pipes[] = {options->input, options->output};
    if (options->console) {
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE,
                                  options->console, sizeof options->console, NULL, NULL);
    } else {
        for (size_t i = 0; i < COUNT(pipes); i++)
            SetHandleInformation(pipes[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, pipes,
                                  sizeof pipes, NULL, NULL);
        startup.StartupInfo.hStdInput = options->input;
        startup.StartupInfo.hStdOutput = startup.StartupInfo.hStdError = options->output;
        flags |= CREATE_NO_WINDOW;
    }
    wchar_t *program = wide_from(bytes_of(options->program)), *line = command_line(options->argv);
    wchar_t *env = environment_block(options->env),
            *cwd = options->cwd ? wide_from(bytes_of(options->cwd)) : NULL;
    bool started = CreateProcessW(program, line, NULL, NULL, !options->console, flags, env, cwd,
                                  &startup.StartupInfo, created);
    int error = started ? 0 : uv_translate_sys_error((int)GetLastError());
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(startup.lpAttributeList);
    free(program);
    free(line);
    free(env);
    free(cwd);
    return error;
}

enum { JOB_NAME_SIZE = 48 };

static const char *job_name(int pid, char name[JOB_NAME_SIZE])
{
    snprintf(name, JOB_NAME_SIZE, "lunette-job-%d-%d", uv_os_getpid(), pid);
    return name;
}

HANDLE child_open_job(int pid)
{
    char name[JOB_NAME_SIZE];
    return OpenJobObjectA(JOB_OBJECT_QUERY | JOB_OBJECT_TERMINATE, false, job_name(pid, name));
}

/* On a thread of the system's. */
static void CALLBACK on_signalled(void *child, BOOLEAN timed_out)
{
    (void)timed_out;
    uv_async_send(&((Child *)child)->exited);
}

static void on_exited(uv_async_t *async)
{
    Child *child = OWNER(async, Child, exited);
    DWORD status = 1;
    GetExitCodeProcess(child->process, &status);
    child_hold(child, false);
    child->on_exit(child->user, (int)status);
}

int child_spawn(uv_loop_t *loop, const SpawnOptions *options, void (*on_exit)(void *user, int status),
                void *user, Child **child, PtyStep *step)
{
    DWORD cwd = options->cwd ? attributes_of(options->cwd) : FILE_ATTRIBUTE_DIRECTORY;
    *step = PTY_STEP_CWD;
    if (cwd == INVALID_FILE_ATTRIBUTES || !(cwd & FILE_ATTRIBUTE_DIRECTORY))
        return cwd == INVALID_FILE_ATTRIBUTES ? UV_ENOENT : UV_ENOTDIR;
    PROCESS_INFORMATION created;
    *step = PTY_STEP_EXEC;
    int error = options->program ? create_process(options, &created) : UV_ENOENT;
    if (error)
        return error;

    char name[JOB_NAME_SIZE];
    Child *new = *child = xcalloc(1, sizeof *new);
    *new = (Child){
        .process = created.hProcess, .pid = (int)created.dwProcessId, .on_exit = on_exit, .user = user};
    new->job = CreateJobObjectA(NULL, job_name(new->pid, name));
    AssignProcessToJobObject(new->job, new->process);
    ResumeThread(created.hThread);
    CloseHandle(created.hThread);
    uv_async_init(loop, &new->exited, on_exited);
    RegisterWaitForSingleObject(&new->wait, new->process, on_signalled, new, INFINITE,
                                WT_EXECUTEINWAITTHREAD | WT_EXECUTEONLYONCE);
    return 0;
}

int child_pid(const Child *child)
{
    return child->pid;
}

void child_hold(Child *child, bool held)
{
    handle_hold(&child->exited, held);
}

bool child_has_exited(const Child *child)
{
    return WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0;
}

static void on_closed(uv_handle_t *async)
{
    free(OWNER(async, Child, exited));
}

void child_free(Child *child)
{
    UnregisterWaitEx(child->wait, INVALID_HANDLE_VALUE);
    CloseHandle(child->process);
    CloseHandle(child->job);
    uv_close((uv_handle_t *)&child->exited, on_closed);
}
