/* Runs at build time: writes the flat table behind char_class from utf8proc's data, and the table of
 * shuffles for scan.c. */
#include "term/unicode.h"

#include <stdio.h>
#include <utf8proc.h>

/* Programs count columns with wcwidth, so where utf8proc differs from it, wcwidth wins. */
static CharClass classify(int32_t code)
{
    const utf8proc_property_t *property = utf8proc_get_property(code);
    bool wide = property->charwidth == 2;
    if (property->category == UTF8PROC_CATEGORY_CC || property->category == UTF8PROC_CATEGORY_CS)
        return CHAR_CONTROL;
    switch (property->boundclass) {
    case UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR:
        return CHAR_REGIONAL;
    case UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC:
        return wide ? CHAR_WIDE_PICTURE : CHAR_PICTURE;
    case UTF8PROC_BOUNDCLASS_V:
    case UTF8PROC_BOUNDCLASS_T:
        return CHAR_MARK;
    case UTF8PROC_BOUNDCLASS_PREPEND:
        return CHAR_NARROW;
    default:
        break;
    }
    if (property->category == UTF8PROC_CATEGORY_SK && property->boundclass == UTF8PROC_BOUNDCLASS_EXTEND)
        return CHAR_SKIN_TONE;
    if (property->charwidth == 0 && property->category != UTF8PROC_CATEGORY_MC)
        return CHAR_MARK;
    return wide ? CHAR_WIDE : CHAR_NARROW;
}

int main(int argc, char **argv)
{
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("usage: char_table WRITABLE-FILE\n", stderr);
        return 1;
    }
    fputs("#include \"term/scan.h\"\n#include \"term/unicode.h\"\n", out);
    fputs("const uint8_t char_classes[CHAR_TABLE_SIZE] = {\n", out);
    for (int32_t code = 0; code < CHAR_TABLE_SIZE; code++)
        fprintf(out, "%d,%s", classify(code), code % 64 == 63 ? "\n" : "");
    fputs("};\n", out);

    fputs("const uint64_t zero_bit_places[256] = {\n", out);
    for (int bits = 0; bits < 256; bits++) {
        unsigned long long places = 0;
        for (int place = 7; place >= 0; place--)
            if (!(bits >> place & 1))
                places = places << 8 | (unsigned)place;
        fprintf(out, "%#llx,\n", places);
    }
    fputs("};\n", out);
    return fclose(out) != 0;
}
