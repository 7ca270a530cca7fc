/* Key IDs: writing them, reading them, and the other readings under which a key matches. */
#include "base/base.h"
#include "keys/codes.h"

/* What an ID says. A code of 0 is no name. */
typedef struct {
    int32_t code;
    int mods;
} Name;

/* Padded, so that one fixed-size copy writes any of them. */
typedef struct {
    char text[15];
    uint8_t len;
} Word;

/* clang-format off */
#define WORD(text) {text, sizeof(text) - 1}
#define KEY(code, text) [(code) - CODE_F12] = WORD(text)

static const Word key_words[CODE_BACKSPACE - CODE_F12 + 1] = {
    WORD("f12"), WORD("f11"), WORD("f10"), WORD("f9"), WORD("f8"), WORD("f7"),
    WORD("f6"), WORD("f5"), WORD("f4"), WORD("f3"), WORD("f2"), WORD("f1"),
    KEY(CODE_CLEAR, "clear"), KEY(CODE_END, "end"), KEY(CODE_HOME, "home"),
    KEY(CODE_PAGE_DOWN, "pageDown"), KEY(CODE_PAGE_UP, "pageUp"),
    KEY(CODE_INSERT, "insert"), KEY(CODE_DELETE, "delete"),
    KEY(CODE_LEFT, "left"), KEY(CODE_RIGHT, "right"), KEY(CODE_DOWN, "down"), KEY(CODE_UP, "up"),
    KEY(CODE_TAB, "tab"), KEY(CODE_ENTER, "enter"), KEY(CODE_ESCAPE, "escape"), KEY(' ', "space"),
    KEY(CODE_BACKSPACE, "backspace"),
};

static const struct { Word word; int32_t code; } aliases[] = {
    {WORD("esc"), CODE_ESCAPE}, {WORD("return"), CODE_ENTER}, {WORD("plus"), '+'},
};

/* In the order that an ID has them. */
static const struct { Word word; int bit; } modifiers[] = {
    {WORD("shift"), MOD_SHIFT}, {WORD("ctrl"), MOD_CTRL}, {WORD("alt"), MOD_ALT}, {WORD("super"), MOD_SUPER},
};
/* clang-format on */

static inline bool is_graphic(int32_t code)
{
    return code > ' ' && code < 127;
}

/* True for the names that parseKey gives. */
static inline bool is_plain(int32_t code)
{
    return is_graphic(code) || (code >= CODE_F12 && code <= CODE_BACKSPACE && key_words[code - CODE_F12].len);
}

static inline size_t write_name(Name name, KeyId out)
{
    char *at = out;
    for (size_t i = 0; name.mods && i < COUNT(modifiers); i++) {
        if (name.mods & modifiers[i].bit) {
            memcpy(at, &modifiers[i].word, sizeof(Word));
            at += modifiers[i].word.len;
            *at++ = '+';
        }
    }
    if (is_graphic(name.code)) {
        *at++ = (char)(name.mods ? to_lower(name.code) : name.code);
    } else if (name.code > CODE_BACKSPACE) {
        at = utf8_encode(at, (uint32_t)name.code);
    } else {
        const Word *word = &key_words[name.code - CODE_F12];
        memcpy(at, word, sizeof(Word));
        at += word->len;
    }
    *at = '\0';
    return (size_t)(at - out);
}

/* Gives both spellings of a capital, "A" and "shift+a", as the first. */
static Name canonical(Name name)
{
    if (name.mods == MOD_SHIFT && is_lower(to_lower(name.code)))
        return (Name){to_upper(name.code), 0};
    return (Name){name.mods ? to_lower(name.code) : name.code, name.mods};
}

bool key_uses_base(const Key *key)
{
    return key->base > 0 && code_twin(key->code) > 127;
}

/* False for what is not a key press at all, whatever its name. */
static inline bool is_press(const Key *key, bool kitty_active)
{
    if (key->event == KEY_RELEASE || key->form == FORM_OPAQUE)
        return false;
    if (!key->escaped || !kitty_active)
        return true;
    int32_t code = code_twin(key->code);
    return key->form == FORM_CHARACTER && (code == CODE_ENTER || code == CODE_TAB || code == CODE_BACKSPACE);
}

static inline Name own_name(const Key *key)
{
    if (!key->mods && key->text >= ' ' && key->text < 127)
        return (Name){key->text, 0};
    return (Name){code_twin(key_uses_base(key) ? key->base : key->code), key->mods};
}

size_t key_id(const Key *key, bool kitty_active, KeyId out)
{
    Name name = own_name(key);
    if (!is_press(key, kitty_active) || name.mods > MODS_LEGACY || !is_plain(name.code))
        return 0;
    return write_name(name, out);
}

/* The characters that, with ctrl, send the same byte as `key`. */
static const char *same_byte(const Key *key)
{
    if (key->mods & MOD_CTRL)
        return key->code == ' ' ? "@" : key->code == '_' ? "-/" : "";
    switch (key->code) {
    case '\b':
        return "h";
    case CODE_TAB:
        return "i";
    case CODE_ENTER:
        return "m";
    case CODE_ESCAPE:
        return "[";
    default:
        return "";
    }
}

static void add_name(Name *names, int *count, int32_t code, int mods)
{
    if (is_plain(code) || code_is_text(code))
        names[(*count)++] = canonical((Name){code, mods});
}

static int list_names(const Key *key, bool kitty_active, Name out[KEY_READINGS_MAX])
{
    int count = 0;
    if (!is_press(key, kitty_active) || key->mods & (MOD_HYPER | MOD_META))
        return 0;
    add_name(out, &count, own_name(key).code, key->mods);
    if (key_uses_base(key))
        add_name(out, &count, key->code, key->mods);
    if (!key->mods && key->text > 127 && key->text != key->code)
        add_name(out, &count, key->text, 0);
    bool symbol = is_graphic(key->shifted) && !is_lower(to_lower(key->shifted));
    if (key->mods & MOD_SHIFT && (symbol || key->shifted > 127) && code_is_text(key->shifted))
        add_name(out, &count, key->shifted, key->mods & ~MOD_SHIFT);
    if (key->form == FORM_CHARACTER && !kitty_active)
        for (const char *other = same_byte(key); *other; other++)
            add_name(out, &count, *other, key->mods | MOD_CTRL);
    return count;
}

int key_readings(const Key *key, bool kitty_active, KeyId out[KEY_READINGS_MAX])
{
    Name names[KEY_READINGS_MAX];
    int count = list_names(key, kitty_active, names);
    for (int i = 0; i < count; i++)
        write_name(names[i], out[i]);
    return count;
}

static Bytes trim(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return (Bytes){start, (size_t)(end - start)};
}

static bool is_word(Bytes text, const Word *word)
{
    if (text.len != word->len)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (to_lower(text.data[i]) != to_lower(word->text[i]))
            return false;
    return true;
}

static int read_modifier(Bytes text)
{
    for (size_t i = 0; i < COUNT(modifiers); i++)
        if (is_word(text, &modifiers[i].word))
            return modifiers[i].bit;
    return 0;
}

static int32_t read_code(Bytes text)
{
    int32_t code;
    if (!text.len)
        return 0;
    if ((size_t)utf8_decode(text.data, text.len, (uint32_t *)&code) == text.len)
        return code_is_text(code) ? code : 0;
    for (size_t i = 0; i < COUNT(key_words); i++)
        if (is_word(text, &key_words[i]))
            return CODE_F12 + (int32_t)i;
    for (size_t i = 0; i < COUNT(aliases); i++)
        if (is_word(text, &aliases[i].word))
            return aliases[i].code;
    return 0;
}

static Name read_name(Bytes id)
{
    int mods = 0;
    for (const char *end = id.data + id.len;;) {
        id = trim(id.data, end);
        const char *plus = id.len > 1 ? memchr(id.data, '+', id.len) : NULL;
        if (!plus)
            return canonical((Name){read_code(id), mods});
        int bit = read_modifier(trim(id.data, plus));
        if (!bit)
            return (Name){0, 0};
        mods |= bit;
        id.data = plus + 1;
    }
}

bool key_from_id(Bytes id, Key *key)
{
    Name name = read_name(id);
    *key = (Key){.code = name.code, .mods = (uint8_t)name.mods, .shifted = KEY_ABSENT, .base = KEY_ABSENT};
    return name.code != 0;
}

bool key_matches(const Key *key, Bytes id, bool kitty_active)
{
    Name wanted = read_name(id), names[KEY_READINGS_MAX];
    if (wanted.mods > MODS_LEGACY || !is_plain(wanted.code))
        return false;
    for (int i = list_names(key, kitty_active, names); i-- > 0;)
        if (names[i].code == wanted.code && names[i].mods == wanted.mods)
            return true;
    return false;
}

size_t key_text(const Key *key, KeyId out)
{
    int32_t code = is_press(key, false) && key->mods <= MOD_SHIFT ? key_character(key) : 0;
    size_t len = code ? (size_t)(utf8_encode(out, (uint32_t)code) - out) : 0;
    out[len] = '\0';
    return len;
}
