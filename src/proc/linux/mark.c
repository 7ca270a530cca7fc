/* A daemon that writes its title over its environment, as redis-server and nginx do, loses the tokens that
 * say where it was started. So a digest of them also goes into the soft RLIMIT_LOCKS, which every
 * descendant inherits, which can be read from outside, and which Linux has not enforced since 2.4. */
#include "base/base.h"
#include "proc/process.h"

#include <sys/resource.h>

enum { DIGEST_BITS = 31 };
#define DIGEST_MASK ((UINT64_C(1) << DIGEST_BITS) - 1)

/* Each has DIGEST_BITS of the limit. The bit above them tells a mark from a limit that somebody meant. */
static const char *const marked[] = {"LUNETTE_TOKEN=", "LUNETTE_SESSION_TOKEN="};
enum { FLAG_BIT = DIGEST_BITS * COUNT(marked) };

static uint64_t digest(const char *value, size_t len)
{
    return bytes_hash((Bytes){value, len}) % DIGEST_MASK + 1; /* 0 stands for none */
}

void process_mark(char *const *env)
{
    uint64_t mark = 0;
    for (; *env; env++)
        for (size_t i = 0; i < COUNT(marked); i++) {
            size_t len = strlen(marked[i]);
            if (strncmp(*env, marked[i], len) == 0)
                mark |= digest(*env + len, strlen(*env + len)) << (DIGEST_BITS * i);
        }
    struct rlimit64 limit = {mark | UINT64_C(1) << FLAG_BIT, RLIM64_INFINITY};
    if (mark)
        setrlimit64(RLIMIT_LOCKS, &limit);
}

bool process_is_marked(int pid, const char *token)
{
    struct rlimit64 limit;
    if (prlimit64(pid, RLIMIT_LOCKS, NULL, &limit) || limit.rlim_cur >> FLAG_BIT != 1)
        return false;
    for (size_t i = 0; i < COUNT(marked); i++) {
        size_t len = strlen(marked[i]);
        if (strncmp(token, marked[i], len) != 0)
            continue;
        for (const char *value = token + len; *value; value += len + (value[len] == ' ')) {
            len = strcspn(value, " ");
            if (digest(value, len) == (limit.rlim_cur >> (DIGEST_BITS * i) & DIGEST_MASK))
                return true;
        }
    }
    return false;
}
