/* Processes on Windows. Every signal but 0 ends one, and nothing stops one. */
#include "proc/process.h"
#include "proc/system.h"
#include "proc/windows/spawn.h"

#include <errno.h>
#include <tlhelp32.h>
#include <winternl.h>

int process_get(int pid, Process *process)
{
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, false, (DWORD)pid);
    if (!handle)
        return -ESRCH;
    PROCESS_BASIC_INFORMATION basic = {0};
    FILETIME start = {0}, other;
    NtQueryInformationProcess(handle, ProcessBasicInformation, &basic, sizeof basic, NULL);
    GetProcessTimes(handle, &start, &other, &other, &other);
    *process = (Process){
        .pid = pid,
        .parent = (int)basic.InheritedFromUniqueProcessId,
        .start = (uint64_t)start.dwHighDateTime << 32 | start.dwLowDateTime,
        .state = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0 ? PROCESS_DEAD : PROCESS_RESTING,
    };
    CloseHandle(handle);
    return (int)basic.UniqueProcessId == pid ? 0 : -ESRCH; /* OpenProcess ignores the two low bits */
}

int process_list(Buf *processes)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return -ENOMEM;
    PROCESSENTRY32W entry = {.dwSize = sizeof entry};
    Process process;
    for (bool more = Process32FirstW(snapshot, &entry); more; more = Process32NextW(snapshot, &entry))
        if (process_get((int)entry.th32ProcessID, &process) == 0 &&
            process.parent == (int)entry.th32ParentProcessID)
            buf_append(processes, &process, sizeof process);
    CloseHandle(snapshot);
    return 0;
}

int process_children(int pid, Buf *pids)
{
    (void)pid, (void)pids;
    return -ENOSYS;
}

/* Only panes find processes by these three, and Windows has no panes. */
bool process_is_marked(int pid, const char *token)
{
    (void)pid, (void)token;
    return false;
}

int process_environment(int pid, Buf *out)
{
    (void)pid, (void)out;
    return -ENOSYS;
}

int system_process_argv(int pid, Buf *out)
{
    (void)pid, (void)out;
    return -ENOSYS;
}

static bool signal_job(HANDLE job, int signal)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION account;
    return QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &account, sizeof account,
                                     NULL) &&
           account.ActiveProcesses && (!signal || TerminateJobObject(job, 1));
}

int process_signal(int pid, int signal)
{
    HANDLE handle = pid < 0 ? child_open_job(-pid) : OpenProcess(PROCESS_TERMINATE, false, (DWORD)pid);
    if (!handle)
        return -ESRCH;
    bool done = pid < 0 ? signal_job(handle, signal) : !signal || TerminateProcess(handle, 1);
    CloseHandle(handle);
    return done ? 0 : -ESRCH;
}

void process_nap(void)
{
    Sleep(1);
}
