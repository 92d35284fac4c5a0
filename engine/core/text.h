/* Text as editors save it. */
#ifndef NEAP_CORE_TEXT_H
#define NEAP_CORE_TEXT_H

#include "core/error.h"
#include "core/memory.h"

/* Makes `text` UTF-8 without a byte-order mark. It may be UTF-16 of either byte order, with a mark or without; any
 * other bytes are left as they are. On failure `text` is unchanged, and the message begins with `name` and the line. */
bool neap_text_to_utf8(const char *name, neap_bytes *text, neap_error *error);

#endif
