/* Each run is a few top-level lines on bash's own input: `break 2` would end a loop that read them, and a
 * function would make `declare` local. Bash reads them a byte at a time, so what every run needs comes
 * in two variables. Its own output goes to the null device, and so does the trace of these lines.
 * They must hold under `set -eu`, `set -a`, `set -C`, and with any function or alias defined. */
#include "proc/driver.h"
#include "base/base.h"

#include <stdlib.h>

/* The channel is descriptor 40: above what {name}> hands out, and below what coproc and <( ) take. */
#define SEND(word) "\\builtin printf '\\0" REPLY_MARK "%s\\0' " word " >&40"
#define FAIL(message) "{ " SEND("F" message) ";\\builtin exit 1; }"
#define TO_CHANNEL " >&40 2>&1"

#ifdef _WIN32
#define RUN_FILE "\"$__lunette_file\"" /* bash_start makes it */
#else
#define RUN_FILE "/dev/stdin<<<\"$__lunette_run\""
#endif

/* The command is evaluated in a one-pass loop in a sourced file, which give `break`, `continue` and `return`
 * something to leave. It stands in no condition, since that would turn `set -e` off. */
static const char RUN[] =
    "{ \\builtin export -n __lunette_c __lunette_o __lunette_saved;"
    "[[ -w $__lunette_o ]]||" FAIL(
        "'Failed to create output pipe: bash cannot open it'") ";"
                                                               "for _ in 1;do \\builtin eval -- "
                                                               "\"$__lunette_c\" >|\"$__lunette_o\" 2>&1 "
                                                               "</dev/null 40>&-;"
                                                               "__lunette_s=S$?;done; } >/dev/null 2>&1";

/* After a syntax error inside [[ ]], bash fails to parse the next one too, so this ends with a spare. */
static const char REPLY[] = SEND(
    "\"${__lunette_s-L$?}\"") "||\\builtin exit ${__lunette_s#?};"
                              "\\builtin unset __lunette_s __lunette_c;\\builtin eval '[[ a ]]'||\\builtin :";

static const char *const SKIPPED[] = {
    "BASH",
    "BASHOPTS",
    "BASH_ALIASES",
    "BASH_ARGV0",
    "BASH_CMDS",
    "BASH_ENV",
    "BASH_SOURCE",
    "BASH_SUBSHELL",
    "BASH_VERSINFO",
    "BASH_VERSION",
    "COMP_WORDBREAKS",
    "DIRSTACK",
    "ENV",
    "EPOCHREALTIME",
    "EPOCHSECONDS",
    "EUID",
    "FUNCNAME",
    "GROUPS",
    "HISTCMD",
    "HISTFILE",
    "HISTTIMEFORMAT",
    "HOSTNAME",
    "HOSTTYPE",
    "IFS",
    "LINENO",
    "MACHTYPE",
    "OLDPWD",
    "OPTERR",
    "OPTIND",
    "OSTYPE",
    "PIPESTATUS",
    "PPID",
    "PS0",
    "PS1",
    "PS2",
    "PS4",
    "PWD",
    "RANDOM",
    "READLINE_LINE",
    "READLINE_POINT",
    "SECONDS",
    "SHELL",
    "SHELLOPTS",
    "SHLVL",
    "SRANDOM",
    "UID",
};

static int by_name(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

bool driver_skips(const char *name)
{
    size_t len = strlen(name);
    return (strncmp(name, "BASH_FUNC_", 10) == 0 && strcmp(name + len - 2, "%%") == 0) ||
           bsearch(name, SKIPPED, COUNT(SKIPPED), sizeof *SKIPPED, by_name);
}

/* Moves on to the next variable that is to be exported. False at the end. */
static bool seek(Variables *at)
{
    while (*at && **at && driver_skips(**at))
        *at += 2;
    return *at && **at;
}

const char *driver_bad_name(Variables variables)
{
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    for (Variables at = variables; seek(&at); at += 2)
        if (!**at || (**at >= '0' && **at <= '9') || (*at)[strspn(*at, LETTERS)])
            return *at;
    return NULL;
}

static void put(Buf *script, const char *text)
{
    buf_append(script, text, strlen(text));
}

static void put_quoted(Buf *script, const char *text)
{
    buf_put_byte(script, '\'');
    for (size_t len; text[len = strcspn(text, "'")]; text += len + 1) {
        buf_append(script, text, len);
        put(script, "'\\''");
    }
    put(script, text);
    buf_put_byte(script, '\'');
}

/* Sets $__lunette_p to a path that bash will not look for in CDPATH or PATH, nor take for an option. */
static void put_path(Buf *script, const char *path)
{
    put(script, shell_path_is_absolute(path) ? "__lunette_p=" : "__lunette_p=./");
    put_quoted(script, path);
    put(script, "\n");
}

static const char *exported_name(const char *name)
{
    return environment_compare_names(name, "PATH", 5) == 0 ? "PATH" : name;
}

/* Takes away the variable with all its attributes. */
static void put_unset(Buf *script, const char *name, const char *step)
{
    buf_printf(script, "\\builtin unset -n %s||\\builtin :;\\builtin unset -v %s||", name, name);
    put(script, "{ __lunette_s=");
    buf_printf(script, "'Failed to %s: %s is read-only';", step, name);
    put(script, FAIL("\"$__lunette_s\"") "; }\n");
}

static void put_export(Buf *script, const char *name, const char *value)
{
    buf_printf(script, "\\builtin export '%s='", name); /* quoted, for `set -k` */
    put_quoted(script, value);
    put(script, "\n");
}

static void put_snapshot(Buf *script, const char *path)
{
    put_path(script, path);
    put(script,
        "[[ -e $__lunette_p ]]||" FAIL("\"Failed to source snapshot: $__lunette_p does not exist\"") "\n");
    put(script, "[[ -r $__lunette_p && ! -d $__lunette_p ]]||" FAIL(
                    "\"Failed to source snapshot: $__lunette_p is not a readable file\"") "\n");
    put(script, "\\builtin . \"$__lunette_p\" >/dev/null 2>&1 </dev/null 40>&-\n"
                "\\builtin unset __lunette_p;" SEND("R") "\n");
}

void driver_put_environment(Environment *env)
{
    environment_set(env, "__lunette_run", RUN);
    environment_set(env, "__lunette_reply", REPLY);
}

void driver_put_session(Buf *script, const ShellRun *run)
{
    put(script, "exec 40>&1 >/dev/null 2>&1;declare -r +x __lunette_{run,reply,file};" SEND("B") "\n");
    for (Variables at = run->session_env; seek(&at); at += 2)
        put_export(script, exported_name(at[0]), at[1]);
    if (run->snapshot)
        put_snapshot(script, run->snapshot);
}

static void put_cwd(Buf *script, const char *path)
{
    put_path(script, path);
    put(script,
        "\\builtin cd \"$__lunette_p\"||{ __lunette_s=$(\\builtin cd \"$__lunette_p\" 2>&1)||\\builtin "
        ":;" FAIL(
            "\"Failed to set cwd: ${__lunette_p#./}: ${__lunette_s##*: }\"") "; }\n"
                                                                             "\\builtin unset __lunette_p\n");
}

/* Adds to $__lunette_saved the command that declares the variable as it is now. After `builtin`, bash takes
 * the value of an array only as one quoted word. */
static void put_save(Buf *script, const char *name)
{
    buf_printf(script, "if \\builtin declare -p %s;then __lunette_p=$(\\builtin declare -p %s);", name, name);
    put(script,
        "[[ $__lunette_p != 'declare -'[aA]*')' ]]||{ __lunette_s=${__lunette_p#* * };"
        "\\builtin printf -v __lunette_p '%s%q' \"${__lunette_p%\"$__lunette_s\"}\" \"$__lunette_s\"; };"
        "__lunette_saved+=\"\\\\builtin $__lunette_p;\";\\builtin unset __lunette_p __lunette_s;fi\n");
}

/* A NAME=value prefix would leak after `declare -x` and in POSIX mode. */
static void put_env_push(Buf *script, Variables env)
{
    for (Variables at = env; seek(&at); at += 2) {
        const char *name = exported_name(at[0]);
        put_save(script, name);
        put_unset(script, name, "set env");
        put_export(script, name, at[1]);
    }
}

static void put_env_pop(Buf *script, Variables env)
{
    if (!seek(&env))
        return;
    put(script, "__lunette_s=${__lunette_s-L$?}\n");
    for (Variables at = env; seek(&at); at += 2)
        put_unset(script, exported_name(at[0]), "pop env scope");
    put(script, "\\builtin eval \"${__lunette_saved-}\";\\builtin unset __lunette_saved\n");
}

void driver_put_run(Buf *script, const ShellRun *run, const char *output_path)
{
    if (run->cwd)
        put_cwd(script, run->cwd);
    if (run->job)
        put_export(script, "LUNETTE_JOB", run->job);
    put_env_push(script, run->env);
    put(script, "__lunette_c=");
    put_quoted(script, run->command);
    put(script, " __lunette_o=");
    put_quoted(script, output_path);
    /* On its way out, bash undoes every redirection but the outermost before it runs an EXIT trap. That one
     * is not the run's pipe, since background subshells would inherit a saved copy and hold it open. */
    put(script, ";\\builtin . " RUN_FILE TO_CHANNEL "\n");
    put_env_pop(script, run->env);
    /* The reply has a line of its own, because some errors make bash discard the rest of a line. */
    put(script, "\\builtin eval \"$__lunette_reply\"\n");
    if (run->last)
        put(script, "\\builtin exit" TO_CHANNEL "\n");
}
