#include "formats/aseprite.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    neap_error error = {""};
    neap_sheet *sheet = neap_sheet_parse("sheet", (const char *)data, size, &error);
    if (!sheet && !error.message[0]) abort();
    for (int32_t i = 0; sheet && i < sheet->tag_count; i++) {
        const neap_sheet_tag *tag = &sheet->tags[i];
        if (tag->from > tag->to || sheet->frames[tag->from].milliseconds < 1 || sheet->frames[tag->to].width < 0)
            abort();
    }
    neap_sheet_free(sheet);
    return 0;
}
