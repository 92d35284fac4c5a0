/* Tiled and Aseprite add keys with each release, so unknown ones are passed over. These find those that are slips. */
#ifndef NEAP_FORMATS_SPELLING_H
#define NEAP_FORMATS_SPELLING_H

#include <jansson.h>
#include <stdbool.h>

/* Whether they differ, but only in letter case or, if `meant` is long, by one letter or one swap. */
bool neap_is_misspelling(const char *word, const char *meant);

typedef struct {
    const char *written, *meant; /* NULL when there is none. */
} neap_slip;

/* The first key of `object` that is a misspelling of one that it lacks. `known` ends with NULL. */
neap_slip neap_misspelt_key(const json_t *object, const char *const *known);

#endif
