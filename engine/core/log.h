/* The log. Lines go to a stream at once, and are kept until the script host takes them. Safe from any thread. */
#ifndef NEAP_CORE_LOG_H
#define NEAP_CORE_LOG_H

#include "core/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* ffi:begin */
typedef enum { NEAP_LOG_INFO, NEAP_LOG_WARNING, NEAP_LOG_ERROR } neap_log_level;
typedef struct neap_log neap_log;

typedef struct {
    int level; /* A neap_log_level. */
    neap_bytes text;
} neap_log_entry;

void neap_log_write(neap_log *log, neap_log_level level, const char *text, size_t length);

/* Moves the oldest entry not yet taken into `entry`, whose text the caller frees. False when there is none. */
bool neap_log_take(neap_log *log, neap_log_entry *entry);

/* Text that the stream shows after each error, such as where the replay is. NULL for none. */
void neap_log_set_error_note(neap_log *log, const char *note);
/* ffi:end */

/* `stream` is borrowed, and may be NULL. */
neap_log *neap_log_new(FILE *stream);
void neap_log_free(neap_log *log);
void neap_log_set_stream(neap_log *log, FILE *stream);
void neap_log_set_frame(neap_log *log, uint64_t frame);
void neap_log_format(neap_log *log, neap_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
uint64_t neap_log_error_count(neap_log *log);
bool neap_log_has_entries(neap_log *log);

#endif
