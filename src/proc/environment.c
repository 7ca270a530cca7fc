#include "proc/environment.h"
#include "base/base.h"

#include <stdlib.h>
#include <uv.h>

void environment_set(Environment *env, const char *name, const char *value)
{
    buf_append(&env->text, name, strlen(name));
    buf_put_byte(&env->text, '=');
    buf_append(&env->text, value, strlen(value) + 1);
}

void environment_begin(Environment *env, Variables host, NameFilter skip)
{
    uv_env_item_t *own = NULL;
    int count = 0;
    *env = (Environment){0};
    if (!host)
        uv_os_environ(&own, &count);
    for (int i = 0; i < count; i++)
        if (!skip || !skip(own[i].name))
            environment_set(env, own[i].name, own[i].value);
    uv_os_free_environ(own, count);
    for (; host && *host; host += 2)
        if (!skip || !skip(host[0]))
            environment_set(env, host[0], host[1]);
    environment_adapt_host(env);
}

/* A name may begin with "=" on Windows. */
static int compare_entries(const char *a, const char *b)
{
    size_t a_len = strcspn(a + 1, "=") + 1, b_len = strcspn(b + 1, "=") + 1;
    int order = environment_compare_names(a, b, MIN(a_len, b_len));
    return order ? order : (a_len > b_len) - (a_len < b_len);
}

static int by_name_then_age(const void *a, const void *b)
{
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    int order = compare_entries(left, right);
    return order ? order : (left > right) - (left < right);
}

char *const *environment_entries(Environment *env)
{
    env->entries.len = 0;
    for (size_t at = 0; at < env->text.len; at += strlen(env->text.data + at) + 1)
        buf_append(&env->entries, &(char *){env->text.data + at}, sizeof(char *));
    size_t count = env->entries.len / sizeof(char *), kept = 0;
    buf_reserve(&env->entries, sizeof(char *));
    char **entries = (char **)(void *)env->entries.data;
    qsort(entries, count, sizeof *entries, by_name_then_age);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || compare_entries(entries[i], entries[i + 1]) != 0)
            entries[kept++] = entries[i];
    entries[kept] = NULL;
    return entries;
}

void environment_free(Environment *env)
{
    buf_free(&env->text);
    buf_free(&env->entries);
}
