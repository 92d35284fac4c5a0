#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

bool neap_fail(neap_error *error, const char *format, ...) {
    if (!error) return false;
    neap_error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}
