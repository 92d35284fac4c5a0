/* Brings LuaJIT's objects into the processor's cache ahead of their use. Reads stay within each object, and what they
 * find is only prefetched, so a wrong guess at the layout costs speed alone. */
#ifndef NEAP_NATIVE_PREFETCH_H
#define NEAP_NATIVE_PREFETCH_H

#include <string.h>

/* Where a table keeps its entries and a coroutine its stack, with 64-bit references. */
enum { TABLE_NODES = 40, THREAD_STACK = 56, CACHE_LINE = 64 };

/* GCC takes a function that only prefetches for one that does nothing, unless it is inlined first. */
#define INLINED __attribute__((always_inline)) static inline

INLINED void fetch_header(const void *object) {
    __builtin_prefetch(object);
    __builtin_prefetch((const char *)object + CACHE_LINE - 1);
}

/* Only with 64-bit references. */
INLINED void fetch_body(const void *object, size_t pointer_offset, size_t lines) {
    const char *body;
    memcpy((void *)&body, (const char *)object + pointer_offset, sizeof body);
    for (size_t line = 0; line < lines; line++) __builtin_prefetch(body + line * CACHE_LINE);
}

#endif
