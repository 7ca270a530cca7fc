#include "client/substitute.h"

#include "base/base.h"

#include <string.h>
#include <wchar.h>

enum { BOX_FIRST = 0x2500, BOX_DOUBLE_FIRST = 0x2550, BOX_DOUBLE_LAST = 0x256c };

char substitute_line(uint32_t code)
{
    /* Unicode's box-drawing block, by the directions of each character's arms. */
    static const char letters[] = "qqxxqqxxqqxxllllkkkkmmmmjjjjttttttttuuuuuuuuwwwwwwwwvvvvvvvv"
                                  "nnnnnnnnnnnnnnnnqqxxqxlllkkkmmmjjjtttuuuwwwvvvnnnlkjm\0\0\0qxqxqxqxqxqx";
    _Static_assert(sizeof letters == 128 + 1, "one letter for each character of the block");
    return code - BOX_FIRST < 128 ? letters[code - BOX_FIRST] : '\0';
}

uint32_t substitute_console(uint32_t code)
{
    static const char letters[] = "qxlkmjtuwvn";
    static const wchar_t light[] = L"─│┌┐└┘├┤┬┴┼";
    char letter = substitute_line(code);
    if (!letter || (code >= BOX_DOUBLE_FIRST && code <= BOX_DOUBLE_LAST))
        return code;
    return (uint32_t)light[strchr(letters, letter) - letters];
}

char substitute_ascii(uint32_t code)
{
    static const wchar_t from[] = L"\u00a0‘’“”–—…·•●←→↑↓‹›«»❯▶◀█▓▒░×✓";
    static const char to[] = " ''\"\"--..**<>^v<><>>><####xv";
    _Static_assert(COUNT(from) == COUNT(to), "one look-alike for each character");
    const wchar_t *found = wcschr(from, (wchar_t)code);
    return found ? to[found - from] : '?';
}
