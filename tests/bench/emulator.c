/* The emulator alone, beside libvterm: 200x50, 10,000 lines of history, fed in reads of 4 KB.
 *
 *   bench-emulator [--transcript] [--scanner N] [--alone] FILE...
 *
 * Prints a line for each file: its name, our MB/s and libvterm's, with tabs between. Each figure is the best
 * of several runs, by processor time. libvterm keeps no history; --alone leaves it out. */
#include "base/base.h"
#include "term/term.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <vterm.h>

enum { COLS = 200, ROWS = 50, HISTORY = 10000, CHUNK = 4096, OUR_RUNS = 7, THEIR_RUNS = 2 };

static bool with_transcript;
static size_t scanner;

static void run_ours(Bytes input)
{
    Buf transcript = {0};
    Term *term = term_new(COLS, ROWS, NULL);
    term_set_scrollback(term, HISTORY);
    term_use_scanner(term, scanner);
    term_set_transcript(term, with_transcript ? &transcript : NULL);
    for (size_t at = 0; at < input.len; at += CHUNK) {
        term_feed(term, input.data + at, MIN(input.len - at, CHUNK));
        transcript.len = 0;
    }
    term_free(term);
    buf_free(&transcript);
}

static void run_theirs(Bytes input)
{
    VTerm *term = vterm_new(ROWS, COLS);
    vterm_set_utf8(term, 1);
    VTermScreen *screen = vterm_obtain_screen(term);
    vterm_screen_enable_altscreen(screen, 1);
    vterm_screen_reset(screen, 1);
    for (size_t at = 0; at < input.len; at += CHUNK)
        vterm_input_write(term, input.data + at, MIN(input.len - at, CHUNK));
    vterm_free(term);
}

static double best_rate(void (*run)(Bytes), Bytes input, int runs)
{
    double best = 0;
    while (runs--) {
        clock_t start = clock();
        run(input);
        double seconds = (double)(clock() - start + 1) / CLOCKS_PER_SEC;
        best = MAX(best, (double)input.len / 1e6 / seconds);
    }
    return best;
}

static bool measure(const char *path, bool alone)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    Buf input = {0};
    for (size_t len; (len = fread(buf_reserve(&input, CHUNK), 1, CHUNK, file));)
        input.len += len;
    fclose(file);
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    printf("%.*s\t%.1f", (int)strcspn(name, "."), name, best_rate(run_ours, buf_bytes(&input), OUR_RUNS));
    if (!alone)
        printf("\t%.1f", best_rate(run_theirs, buf_bytes(&input), THEIR_RUNS));
    putchar('\n');
    buf_free(&input);
    return true;
}

int main(int argc, char **argv)
{
    bool alone = false;
    if (argc < 2) {
        fputs("usage: bench-emulator [--transcript] [--scanner N] [--alone] FILE...\n", stderr);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--transcript") == 0) {
            with_transcript = true;
        } else if (strcmp(argv[i], "--alone") == 0) {
            alone = true;
        } else if (strcmp(argv[i], "--scanner") == 0 && i + 1 < argc) {
            scanner = strtoul(argv[++i], NULL, 10);
        } else if (!measure(argv[i], alone)) {
            perror(argv[i]);
            return 1;
        }
    }
    return 0;
}
