/* Parses one of Tiled's JSON files, after two changes to its text. Each object gains its line, which the parser does
 * not keep. Each list of tile numbers becomes a string of CSV, since as a list it would take forty bytes a cell. */
#include "formats/json.h"
#include "formats/tiled_reader.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *at, *end;
    int line;
    NEAP_ARRAY(char) out;
} rewriter;

static void emit(rewriter *self, const char *text, size_t size) {
    NEAP_RESERVE(self->out, self->out.count + size + 1);
    memcpy(self->out.items + self->out.count, text, size);
    self->out.count += size;
    self->out.items[self->out.count] = '\0';
}

static void emit_line(rewriter *self, const char *before, const char *key, const char *after) {
    char text[48];
    emit(self, text, (size_t)snprintf(text, sizeof text, "%s\"%s\":%d%s", before, key, self->line, after));
}

static void copy_until(rewriter *self, const char *end) {
    emit(self, self->at, (size_t)(end - self->at));
    for (; self->at < end; self->at++) self->line += *self->at == '\n';
}

static const char *end_of_string(const rewriter *self) {
    const char *at = self->at + 1;
    while (at < self->end && *at != '"') at += *at == '\\' && at + 1 < self->end ? 2 : 1;
    return at < self->end ? at + 1 : at;
}

static const char *end_of_comment(const rewriter *self) {
    const char *closer = self->at[1] == '/' ? "\n" : "*/";
    const char *found = strstr(self->at + 2, closer);
    return found ? found + strlen(closer) : self->end;
}

/* Called after the key "data". A list that holds anything but plain numbers is left to the parser. */
static void quote_cells(rewriter *self) {
    const char *open = self->at + strspn(self->at, " \t\r\n:");
    if (*open != '[') return;
    const char *close = open + 1 + strspn(open + 1, "0123456789, \t\r\n");
    if (*close != ']') return;

    copy_until(self, open);
    int breaks = 0;
    emit(self, "\"", 1);
    for (const char *at = open + 1; at < close;) {
        size_t plain = strcspn(at, "\t\r\n]");
        emit(self, at, plain);
        at += plain;
        if (at == close) break;
        breaks += *at == '\n';
        emit(self, *at++ == '\n' ? "\\n" : "  ", 2);
    }
    emit_line(self, "\",", NEAP_TILED_DATA_LINE, "");
    for (int i = 0; i < breaks; i++) emit(self, "\n", 1);
    self->line += breaks;
    self->at = close + 1;
}

json_t *neap_tiled_parse_json(const char *file, const char *text, size_t size, neap_error *error) {
    rewriter self = {.at = text, .end = text + size, .line = 1};
    emit(&self, "", 0);
    while (self.at < self.end) {
        if (*self.at == '"') {
            bool is_data = strncmp(self.at, "\"data\"", strlen("\"data\"")) == 0;
            copy_until(&self, end_of_string(&self));
            if (is_data) quote_cells(&self);
        } else if (*self.at == '/' && (self.at[1] == '/' || self.at[1] == '*')) {
            copy_until(&self, end_of_comment(&self));
        } else if (*self.at == '{') {
            self.at++;
            emit_line(&self, "{", NEAP_TILED_LINE, ",");
        } else {
            copy_until(&self, self.at + 1 + strcspn(self.at + 1, "\"/{"));
        }
    }
    json_t *root = neap_json_parse(file, self.out.items, self.out.count, error);
    free(self.out.items);
    return root;
}
