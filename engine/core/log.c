#include "core/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <uv.h>

struct neap_log {
    uv_mutex_t lock;
    FILE *stream;
    char *error_note;
    NEAP_ARRAY(neap_log_entry) entries;
    size_t taken;
    _Atomic uint64_t frame, errors;
    atomic_bool has_entries;
};

neap_log *neap_log_new(FILE *stream) {
    neap_log *log = neap_alloc(1, sizeof *log);
    uv_mutex_init(&log->lock);
    log->stream = stream;
    return log;
}

void neap_log_free(neap_log *log) {
    if (!log) return;
    for (size_t i = log->taken; i < log->entries.count; i++) neap_bytes_free(&log->entries.items[i].text);
    uv_mutex_destroy(&log->lock);
    free(log->entries.items);
    free(log->error_note);
    free(log);
}

void neap_log_set_stream(neap_log *log, FILE *stream) {
    uv_mutex_lock(&log->lock);
    log->stream = stream;
    uv_mutex_unlock(&log->lock);
}

void neap_log_set_error_note(neap_log *log, const char *note) {
    uv_mutex_lock(&log->lock);
    free(log->error_note);
    log->error_note = note ? neap_copy_text(note) : NULL;
    uv_mutex_unlock(&log->lock);
}

void neap_log_set_frame(neap_log *log, uint64_t frame) {
    atomic_store_explicit(&log->frame, frame, memory_order_relaxed);
}

uint64_t neap_log_error_count(neap_log *log) { return log->errors; }

bool neap_log_has_entries(neap_log *log) { return log->has_entries; }

void neap_log_write(neap_log *log, neap_log_level level, const char *text, size_t length) {
    static const char *const NAMES[] = {"info", "warning", "error"};
    uv_mutex_lock(&log->lock);
    if (log->stream) {
        fprintf(log->stream, "[frame %" PRIu64 "] %s: ", (uint64_t)log->frame, NAMES[level]);
        fwrite(text, 1, length, log->stream);
        if (level == NEAP_LOG_ERROR && log->error_note) fprintf(log->stream, "\n  %s", log->error_note);
        fputc('\n', log->stream);
        fflush(log->stream);
    }
    if (level == NEAP_LOG_ERROR) log->errors++;
    NEAP_PUSH(log->entries, (neap_log_entry){(int)level, neap_bytes_copy(text, length)});
    log->has_entries = true;
    uv_mutex_unlock(&log->lock);
}

void neap_log_format(neap_log *log, neap_log_level level, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= 0) neap_log_write(log, level, text, (size_t)length < sizeof text ? (size_t)length : sizeof text - 1);
}

bool neap_log_take(neap_log *log, neap_log_entry *entry) {
    uv_mutex_lock(&log->lock);
    bool found = log->taken < log->entries.count;
    if (found) *entry = log->entries.items[log->taken++];
    if (log->taken == log->entries.count) {
        log->taken = log->entries.count = 0;
        log->has_entries = false;
    }
    uv_mutex_unlock(&log->lock);
    return found;
}
