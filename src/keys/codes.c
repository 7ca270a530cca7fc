#include "keys/codes.h"

#define F(n) (CODE_F1 + 1 - (n))

/* clang-format off */
const int8_t letter_codes[] = {
    CODE_UP, CODE_DOWN, CODE_RIGHT, CODE_LEFT, CODE_CLEAR, CODE_END, 0, CODE_HOME,
    ['P' - 'A'] = F(1), F(2), F(3), F(4),
};

const int8_t number_codes[] = {
    0, CODE_HOME, CODE_INSERT, CODE_DELETE, CODE_END, CODE_PAGE_UP, CODE_PAGE_DOWN, CODE_HOME, CODE_END,
    [11] = F(1), F(2), F(3), F(4), F(5),
    [17] = F(6), F(7), F(8), F(9), F(10),
    [23] = F(11), F(12),
};

const int8_t keypad_twins[] = {
    '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '.', '/', '*', '-', '+', CODE_ENTER, '=', ',',
    CODE_LEFT, CODE_RIGHT, CODE_UP, CODE_DOWN, CODE_PAGE_UP, CODE_PAGE_DOWN, CODE_HOME, CODE_END,
    CODE_INSERT, CODE_DELETE, CODE_CLEAR,
};
/* clang-format on */

const char keypad_letters[] = {'p', 'q', 'r', 's', 't', 'u', 'v', 'w', 'x',
                               'y', 'n', 'o', 'j', 'm', 'k', 'M', 'X', 'l'};

static const char us_lower[] = "`1234567890-=[]\\;',./", us_upper[] = "~!@#$%^&*()_+{}|:\"<>?";

static int32_t translate(int32_t code, const char *from, const char *to)
{
    const char *found = code > ' ' && code < 127 ? strchr(from, code) : NULL;
    return found ? to[found - from] : code;
}

int32_t us_shifted(int32_t code)
{
    return translate(to_upper(code), us_lower, us_upper);
}

int32_t us_unshifted(int32_t code)
{
    return translate(to_lower(code), us_upper, us_lower);
}

static bool is_scalar(int32_t code)
{
    return code <= UNICODE_MAX && (code < 0xd800 || code > 0xdfff);
}

bool code_is_text(int32_t code)
{
    if (code < 0xa0)
        return code >= ' ' && code < 127;
    return is_scalar(code) && (code < CODE_FUNCTIONAL_FIRST || code > CODE_FUNCTIONAL_LAST);
}

int32_t key_character(const Key *key)
{
    int32_t code = code_twin(key->code);
    if (code_is_text(key->text))
        return key->text;
    if (!code_is_text(code))
        return 0;
    if (!(key->mods & MOD_SHIFT) || code != key->code)
        return code;
    return code_is_text(key->shifted) ? key->shifted : us_shifted(code);
}

int utf8_get(Bytes text, int32_t *code)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *at = (const uint8_t *)text.data;
    *code = at[0];
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return -1;
    int len = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    *code &= 0x7f >> len;
    for (int i = 1; i < len; i++) {
        if ((size_t)i == text.len)
            return 0;
        if ((at[i] & 0xc0) != 0x80)
            return -1;
        *code = *code << 6 | (at[i] & 63);
    }
    return *code >= least[len] && is_scalar(*code) ? len : -1;
}

size_t utf8_put(char *out, int32_t code)
{
    static const uint8_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = len - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 63));
    out[0] = (char)(lead[len] | code);
    return len;
}
