/* JSON as people write it: with a byte-order mark, comments and trailing commas, in UTF-8 or UTF-16. */
#ifndef NEAP_FORMATS_JSON_H
#define NEAP_FORMATS_JSON_H

#include "core/error.h"

#include <jansson.h>

/* Any value may stand at the top. Objects keep the order of their keys, and a key given twice is an error. An integer
 * of more than 18 digits becomes a real. Errors read "name:line: cause". Release the result with json_decref. */
json_t *neap_json_parse(const char *name, const char *text, size_t size, neap_error *error);

/* Says where each value is: the same tree, with every value V replaced by [line, V]. Strings, numbers and the like are
 * left out, so theirs is just [line]. NULL when the text is not JSON. */
json_t *neap_json_outline(const char *text, size_t size);

#endif
