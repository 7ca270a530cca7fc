/* The decoder behind parseKey beside libtermkey, on the same keys.
 * Prints a line for each measure: its name, then lunette's and libtermkey's nanoseconds for a key. */
#include "base/base.h"
#include "keys/key.h"

#include <stdio.h>
#include <stdlib.h>
#include <termkey.h>
#include <time.h>

enum { KINDS = 8, KEYS = 4096, PASSES = 100, ROUNDS = 5 };

/* Only keys that both know. */
static const struct {
    const char *name, *keys[KINDS];
} workloads[] = {
    {"single bytes", {"a", "Z", "7", "/", "\r", "\t", "\003", "\177"}},
    {"legacy sequences", {"\033[A", "\033OB", "\033[H", "\033OP", "\033[3~", "\033[15~", "\033[Z", "\033b"}},
    {"modified keys",
     {"\033[1;5C", "\033[1;2A", "\033[6;3~", "\033[24;8~", "\033[97;5u", "\033[13;2u", "\033[27u",
      "\033[27;5;9~"}},
};

static TermKey *termkey;

static bool by_lunette(Bytes data, bool name)
{
    Key key;
    KeyId id;
    return key_decode(data, &key) && (!name || key_id(&key, false, id));
}

static bool by_libtermkey(Bytes data, bool name)
{
    TermKeyKey key;
    char id[KEY_ID_MAX];
    termkey_push_bytes(termkey, data.data, data.len);
    return termkey_getkey(termkey, &key) == TERMKEY_RES_KEY && key.type != TERMKEY_TYPE_UNKNOWN_CSI &&
           (!name || termkey_strfkey(termkey, id, sizeof id, &key, TERMKEY_FORMAT_LONGMOD));
}

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double measure(bool (*parse)(Bytes, bool), const Bytes *keys, bool name)
{
    double start = cpu_ns();
    for (int i = 0; i < PASSES * KEYS; i++) {
        if (!parse(keys[i % KEYS], name)) {
            fprintf(stderr, "a key was not understood: %s\n", keys[i % KEYS].data + 1);
            exit(1);
        }
    }
    return (cpu_ns() - start) / (PASSES * KEYS);
}

int main(void)
{
    static Bytes keys[KEYS];
    termkey = termkey_new_abstract("xterm", TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_NOTERMIOS);
    if (!termkey) {
        perror("libtermkey");
        return 1;
    }
    for (size_t w = 0; w < COUNT(workloads); w++) {
        for (int i = 0; i < KEYS; i++)
            keys[i] = bytes_of(workloads[w].keys[random() % KINDS]);
        for (int name = 1; name >= 0; name--) {
            double ours = 1e9, theirs = 1e9;
            for (int round = 0; round < ROUNDS; round++) {
                double our_round = measure(by_lunette, keys, name),
                       their_round = measure(by_libtermkey, keys, name);
                ours = MIN(ours, our_round);
                theirs = MIN(theirs, their_round);
            }
            printf("%s, %s\t%.1f\t%.1f\n", workloads[w].name, name ? "to an ID" : "decoded only", ours,
                   theirs);
        }
    }
    termkey_destroy(termkey);
    return 0;
}
