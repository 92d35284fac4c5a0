#include "core/text.h"

#include <stdint.h>
#include <string.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00, BYTE_ORDER_MARK = 0xFEFF };

static bool begins_with(const neap_bytes *text, const char *prefix, size_t size) {
    return text->size >= size && memcmp(text->data, prefix, size) == 0;
}

static uint32_t unit_at(const neap_bytes *text, size_t at, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)text->data + at;
    return big_endian ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

static size_t put_utf8(char *out, uint32_t point) {
    static const unsigned char LEADS[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
    size_t size = 1 + (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = size - 1; i > 0; i--, point >>= 6) out[i] = (char)(0x80 | (point & 0x3F));
    out[0] = (char)(LEADS[size] | point);
    return size;
}

static bool from_utf16(const char *name, neap_bytes *text, bool big_endian, neap_error *error) {
    neap_bytes out = {neap_resize(NULL, text->size / 2 + 1, 3), 0};
    size_t line = 1, at = unit_at(text, 0, big_endian) == BYTE_ORDER_MARK ? 2 : 0;
    while (at + 2 <= text->size) {
        uint32_t point = unit_at(text, at, big_endian);
        if ((point & SURROGATE_MASK) == LOW_SURROGATE) break;
        if ((point & SURROGATE_MASK) == HIGH_SURROGATE) {
            uint32_t low = at + 4 <= text->size ? unit_at(text, at + 2, big_endian) : 0;
            if ((low & SURROGATE_MASK) != LOW_SURROGATE) break;
            point = 0x10000 + ((point - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
            at += 2;
        }
        at += 2;
        line += point == '\n';
        out.size += put_utf8(out.data + out.size, point);
    }
    if (at != text->size) {
        neap_bytes_free(&out);
        return neap_fail(error, "%s:%zu: the file is UTF-16, but a character here is cut in half", name, line);
    }
    out.data[out.size] = '\0';
    neap_bytes_free(text);
    *text = out;
    return true;
}

/* Scripts and data begin with plain ASCII, which in UTF-16 has a zero in every other byte. */
static bool looks_like_utf16(const neap_bytes *text, bool big_endian) {
    if (text->size < 2 || text->size % 2) return false;
    for (size_t at = 0; at < 4 && at < text->size; at += 2) {
        uint32_t unit = unit_at(text, at, big_endian);
        if (unit == 0 || unit > 0x7F) return false;
    }
    return true;
}

bool neap_text_to_utf8(const char *name, neap_bytes *text, neap_error *error) {
    if (begins_with(text, "\xFF\xFE\0\0", 4) || begins_with(text, "\0\0\xFE\xFF", 4))
        return neap_fail(error, "%s:1: the file is UTF-32; save it as UTF-8", name);
    if (begins_with(text, "\xFF\xFE", 2) || looks_like_utf16(text, false)) return from_utf16(name, text, false, error);
    if (begins_with(text, "\xFE\xFF", 2) || looks_like_utf16(text, true)) return from_utf16(name, text, true, error);
    if (begins_with(text, "\xEF\xBB\xBF", 3)) {
        size_t marks = 3;
        while (marks + 3 <= text->size && memcmp(text->data + marks, text->data, 3) == 0) marks += 3;
        text->size -= marks;
        memmove(text->data, text->data + marks, text->size + 1);
    }
    return true;
}
