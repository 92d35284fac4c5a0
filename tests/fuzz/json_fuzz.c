#include "formats/json.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    neap_error error = {""};
    json_t *value = neap_json_parse("f", (const char *)data, size, &error);
    json_t *outline = neap_json_outline((const char *)data, size);
    if (value ? !outline : strncmp(error.message, "f:", 2) != 0) abort();

    /* Whatever is strict JSON must read the same, unless it is too deep. */
    json_t *strict = json_loadb((const char *)data, size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
    if (strict && !value && !memchr(data, 0, size) && !strstr(error.message, "limit of")) abort();
    json_decref(strict);
    json_decref(outline);
    json_decref(value);
    return 0;
}
