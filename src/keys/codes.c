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

static int32_t us_shifted(int32_t code)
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
