/* PATH under all its spellings, and the folders of Git for Windows. */
#include "proc/environment.h"
#include "base/base.h"
#include "proc/windows/spawn.h"

#include <stdlib.h>

int environment_compare_names(const char *a, const char *b, size_t len)
{
    return _strnicmp(a, b, len);
}

/* Takes the next folder off the front of a PATH. False at its end. */
static bool next_folder(const char **path, Bytes *folder)
{
    *path += strspn(*path, ";");
    *folder = (Bytes){*path, strcspn(*path, ";")};
    *path += folder->len;
    return folder->len;
}

static Bytes without_final_slash(Bytes folder)
{
    while (folder.len > 1 && strchr("\\/", folder.data[folder.len - 1]))
        folder.len--;
    return folder;
}

static bool same_folder(Bytes a, Bytes b)
{
    wchar_t *left = wide_from(without_final_slash(a)), *right = wide_from(without_final_slash(b));
    bool same = CompareStringOrdinal(left, -1, right, -1, true) == CSTR_EQUAL;
    free(left);
    free(right);
    return same;
}

static void add_folder(Buf *path, Bytes folder)
{
    Bytes listed;
    for (const char *rest = buf_bytes(path).data; next_folder(&rest, &listed);)
        if (same_folder(listed, folder))
            return;
    buf_printf(path, "%s%.*s", path->len ? ";" : "", (int)folder.len, folder.data);
}

/* The path of `name` in `folder` if it exists, for the caller to free. */
static char *existing(Bytes folder, const char *name)
{
    Buf path = {0};
    folder = without_final_slash(folder);
    buf_printf(&path, "%.*s\\%s", (int)folder.len, folder.data, name);
    if (!file_exists(path.data))
        buf_free(&path);
    return path.data;
}

static char *registered_git(HKEY root)
{
    wchar_t folder[MAX_PATH];
    DWORD size = sizeof folder;
    if (RegGetValueW(root, L"SOFTWARE\\GitForWindows", L"InstallPath", RRF_RT_REG_SZ, NULL, folder, &size))
        return NULL;
    char *path = utf8_from(folder);
    if (file_exists(path))
        return path;
    free(path);
    return NULL;
}

/* What `where git` finds, without a process to wait for. git.exe is in cmd, bin or mingw64\bin. */
static char *git_on_path(const char *path)
{
    for (Bytes folder; next_folder(&path, &folder);) {
        char *root = existing(folder, "git.exe");
        for (int level = 0; root && level < 3 && strrchr(root, '\\'); level++) {
            *strrchr(root, '\\') = 0;
            char *tools = existing(bytes_of(root), "usr\\bin");
            bool found = tools;
            free(tools);
            if (found)
                return root;
        }
        free(root);
    }
    return NULL;
}

static char *git_root(const char *path)
{
    char *root = registered_git(HKEY_LOCAL_MACHINE);
    root = root ? root : registered_git(HKEY_CURRENT_USER);
    return root ? root : git_on_path(path);
}

static const char *path_in(const char *entry)
{
    return _strnicmp(entry, "PATH=", 5) == 0 ? entry + 5 : NULL;
}

void environment_adapt_host(Environment *env)
{
    static const char *const GIT_FOLDERS[] = {"cmd", "bin", "usr\\bin"};
    Buf path = {0};
    Bytes folder;
    for (size_t at = 0; at < env->text.len; at += strlen(env->text.data + at) + 1)
        for (const char *rest = path_in(env->text.data + at); rest && next_folder(&rest, &folder);)
            add_folder(&path, folder);
    char *root = git_root(buf_bytes(&path).data);
    for (size_t i = 0; root && i < COUNT(GIT_FOLDERS); i++) {
        char *found = existing(bytes_of(root), GIT_FOLDERS[i]);
        if (found)
            add_folder(&path, bytes_of(found));
        free(found);
    }
    environment_set(env, "PATH", buf_bytes(&path).data);
    free(root);
    buf_free(&path);
}

char *git_find_program(const char *name, char *const *env)
{
    const char *path = "";
    for (; *env; env++)
        path = path_in(*env) ? path_in(*env) : path;
    /* Git's own come first: the bash.exe in the system's folder starts WSL. */
    char *root = git_root(path), *program = NULL;
    for (int i = 0; root && !program && i < 2; i++) {
        Buf relative = {0};
        buf_printf(&relative, "%sbin\\%s", i ? "usr\\" : "", name);
        program = existing(bytes_of(root), relative.data);
        buf_free(&relative);
    }
    free(root);
    char system[MAX_PATH] = "";
    GetSystemDirectoryA(system, sizeof system);
    for (Bytes folder; !program && next_folder(&path, &folder);)
        if (!same_folder(folder, bytes_of(system)))
            program = existing(folder, name);
    return program;
}
