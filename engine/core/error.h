/* A function that can fail takes a neap_error last, and returns false or NULL with the message filled in. */
#ifndef NEAP_CORE_ERROR_H
#define NEAP_CORE_ERROR_H

#include <stdbool.h>

/* ffi:begin */
typedef struct {
    char message[1024];
} neap_error;
/* ffi:end */

/* Sets the message, which may quote the old one, and returns false. `error` may be NULL. */
bool neap_fail(neap_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
