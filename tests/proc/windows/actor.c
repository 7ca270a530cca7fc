/* A Windows program for the specs. It is built as sh.exe and acts on its last argument, so that PtySession
 * has a real console program to run where Git's sh can start none: Wine has no fork for it.
 *   exit N, print TEXT
 *   env NAME  writes each spelling of that variable to the file "value"
 *   size      prints the console's size, and again after each line that it reads, until "quit"
 *   chain N   starts a chain of N descendants. Each prints link:PID. and the last chain:PID.
 *   orphan    starts a "chain 0" whose parent exits, and prints orphan:PID. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Wine 8 attaches a program to its pseudo-console but gives it no standard handles there. */
static HANDLE console(const char *name)
{
    return CreateFileA(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                       OPEN_EXISTING, 0, NULL);
}

static void print(const char *text)
{
    DWORD written;
    WriteFile(console("CONOUT$"), text, (DWORD)strlen(text), &written, NULL);
}

static HANDLE start(const char *verb, int number)
{
    char self[MAX_PATH], line[64];
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION created = {0};
    GetModuleFileNameA(NULL, self, sizeof self);
    snprintf(line, sizeof line, "sh \"%s %d\"", verb, number);
    CreateProcessA(self, line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &created);
    return created.hProcess;
}

static int report_sizes(void)
{
    char line[256] = "\n", text[300];
    for (DWORD got = 1; got && strncmp(line, "quit", 4) != 0;) {
        CONSOLE_SCREEN_BUFFER_INFO info = {0};
        GetConsoleScreenBufferInfo(console("CONOUT$"), &info);
        snprintf(text, sizeof text, "%.*s:%dx%d.\n", (int)strcspn(line, "\r\n"), line, info.dwSize.X,
                 info.dwSize.Y);
        print(text);
        ReadFile(console("CONIN$"), line, sizeof line - 1, &got, NULL);
    }
    return 0;
}

/* To a file, because a console wraps long lines. */
static int write_variable(const char *name)
{
    FILE *file = fopen("value", "wb");
    for (char **entry = environ; *entry; entry++)
        if (_strnicmp(*entry, name, strlen(name)) == 0 && (*entry)[strlen(name)] == '=')
            fprintf(file, "%s\n", *entry);
    return fclose(file);
}

int main(int argc, char **argv)
{
    char *verb = argv[argc - 1], *rest = verb + strcspn(verb, " "), text[64];
    if (*rest)
        *rest++ = 0;
    int number = atoi(rest);
    if (strcmp(verb, "print") == 0)
        print(rest);
    if (strcmp(verb, "print") == 0 || strcmp(verb, "exit") == 0)
        return number;
    if (strcmp(verb, "env") == 0)
        return write_variable(rest);
    if (strcmp(verb, "size") == 0)
        return report_sizes();
    if (strcmp(verb, "leave") == 0)
        return !start("chain", 0);
    if (strcmp(verb, "orphan") == 0)
        WaitForSingleObject(start("leave", 0), INFINITE);
    snprintf(text, sizeof text, "%s:%lu.\n", number ? "link" : verb, GetCurrentProcessId());
    print(text);
    if (number)
        start("chain", number - 1);
    Sleep(120 * 1000);
    return 0;
}
