/* Gives each distinct string of bytes a number, from 1 in order of arrival. */
#pragma once
#include "base/buf.h"

/* Zeroed is empty. */
typedef struct {
    uint32_t count;
    Buf keys;
    /* The rest is private. */
    uint32_t *ends, *slots, slot_count;
} Intern;

uint32_t intern_find(const Intern *table, Bytes key);   /* 0 if it is not there */
uint32_t intern_add(Intern *table, Bytes key);          /* `key` must be new */
Bytes intern_key(const Intern *table, uint32_t number); /* borrowed until the next change */
void intern_free(Intern *table);                        /* leaves it empty and usable */
