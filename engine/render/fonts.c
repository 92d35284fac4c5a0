#include "render/fonts.h"

#include "core/embedded.h"
#include "render/text.h"

enum { CHARACTER_BITS = 21, MOST_PAGES = 4, MOST_MEASURES = 1 << 18 };

typedef struct {
    char *path;
    neap_bytes bytes;
    uint64_t contents;
    neap_typeface *face; /* NULL while the built-in one stands in. */
} font_file;

struct neap_fonts {
    NEAP_ARRAY(font_file) files;
    neap_lookup measure_numbers, glyph_numbers;
    NEAP_ARRAY(double) measures;
    NEAP_ARRAY(neap_glyph) glyphs;
    neap_atlas atlas;
    neap_layout layout;
};

struct neap_fonts *neap_fonts_new(bool smooth) {
    struct neap_fonts *fonts = neap_alloc(1, sizeof *fonts);
    fonts->atlas.smooth = smooth;
    NEAP_PUSH(fonts->files, (font_file){0});
    return fonts;
}

static void forget_measures(struct neap_fonts *fonts) {
    neap_lookup_clear(&fonts->measure_numbers);
    fonts->measures.count = 0;
}

static void forget_glyphs(struct neap_fonts *fonts, neap_gpu *gpu) {
    neap_lookup_clear(&fonts->glyph_numbers);
    neap_atlas_clear(&fonts->atlas, gpu);
    fonts->glyphs.count = 0;
}

static void close_file(font_file *file) {
    neap_typeface_close(file->face);
    neap_bytes_free(&file->bytes);
}

void neap_fonts_free(struct neap_fonts *fonts, neap_gpu *gpu) {
    forget_measures(fonts);
    forget_glyphs(fonts, gpu);
    for (size_t i = 0; i < fonts->files.count; i++) {
        close_file(&fonts->files.items[i]);
        free(fonts->files.items[i].path);
    }
    free(fonts->files.items);
    free(fonts->measures.items);
    free(fonts->glyphs.items);
    free(fonts->layout.letters.items);
    free(fonts->layout.lines.items);
    free(fonts);
}

/* Text that grows and shrinks leaves pictures at every size behind. Those still in use are soon drawn again. */
void neap_fonts_trim(struct neap_fonts *fonts, neap_gpu *gpu) {
    if (fonts->atlas.shared_pages.count > MOST_PAGES || fonts->glyphs.count > MOST_MEASURES) forget_glyphs(fonts, gpu);
}

void neap_fonts_upload(struct neap_fonts *fonts, neap_gpu *gpu) { neap_atlas_upload(&fonts->atlas, gpu); }

void neap_fonts_set_smooth(struct neap_fonts *fonts, neap_gpu *gpu, bool smooth) {
    neap_atlas_set_smooth(&fonts->atlas, gpu, smooth);
}

neap_layout *neap_fonts_layout(struct neap_fonts *fonts) { return &fonts->layout; }

/* False when nothing has changed. */
static bool open_file(neap_renderer *renderer, font_file *file, bool replacing) {
    neap_bytes bytes;
    neap_error error;
    if (!neap_renderer_read(renderer, file->path, replacing, &bytes)) return false;
    uint64_t contents = neap_lookup_key(bytes.data, bytes.size);
    bool changed = contents != file->contents;
    neap_typeface *face = changed ? neap_typeface_open(file->path, bytes.data, bytes.size, &error) : NULL;
    file->contents = contents;
    if (!face) {
        if (changed) neap_renderer_report(renderer, &error);
        neap_bytes_free(&bytes);
        return false;
    }
    close_file(file);
    file->face = face;
    file->bytes = bytes;
    return true;
}

uint32_t neap_font_load(neap_renderer *renderer, const char *path) {
    struct neap_fonts *fonts = renderer->fonts;
    for (uint32_t i = 1; i < fonts->files.count; i++)
        if (strcmp(fonts->files.items[i].path, path) == 0) return i;
    font_file file = {.path = neap_copy_text(path)};
    open_file(renderer, &file, false);
    NEAP_PUSH(fonts->files, file);
    return (uint32_t)fonts->files.count - 1;
}

void neap_fonts_reload(neap_renderer *renderer, const char *path) {
    struct neap_fonts *fonts = renderer->fonts;
    for (size_t i = 1; i < fonts->files.count; i++) {
        if (strcmp(fonts->files.items[i].path, path) != 0 || !open_file(renderer, &fonts->files.items[i], true))
            continue;
        forget_measures(fonts);
        forget_glyphs(fonts, renderer->gpu);
    }
}

bool neap_font_check(neap_files *files, const char *path, neap_error *error) {
    font_file file = {0};
    if (!neap_files_read(files, path, &file.bytes, error)) return false;
    file.face = neap_typeface_open(path, file.bytes.data, file.bytes.size, error);
    bool ok = file.face != NULL;
    close_file(&file);
    return ok;
}

static neap_typeface *face_of(struct neap_fonts *fonts, uint32_t font) {
    if (fonts->files.items[font].face) return fonts->files.items[font].face;
    font_file *built_in = &fonts->files.items[0];
    const neap_embedded *file = neap_default_font;
    if (!built_in->face) built_in->face = neap_typeface_open(file->name, file->bytes, file->size, NULL);
    if (!built_in->face) abort(); /* The build embedded something that is no font. */
    return built_in->face;
}

/* The built-in font fills in what another lacks. */
static neap_typeface *face_for(struct neap_fonts *fonts, uint32_t font, uint32_t character) {
    neap_typeface *face = face_of(fonts, font);
    return neap_typeface_has(face, character) ? face : face_of(fonts, 0);
}

neap_line_measures neap_font_lines(struct neap_fonts *fonts, uint32_t font) {
    return neap_typeface_lines(face_of(fonts, font));
}

static uint64_t key_of(uint32_t font, uint32_t detail, uint32_t character) {
    return ((uint64_t)font << CHARACTER_BITS | detail) << CHARACTER_BITS | character;
}

/* The kerning of a pair, or with no `left` the advance of `right`. */
static double measure(struct neap_fonts *fonts, uint32_t font, uint32_t left, uint32_t right) {
    uint64_t key = key_of(font, left, right);
    uint32_t number = neap_lookup_get(&fonts->measure_numbers, key);
    if (number) return fonts->measures.items[number - 1];
    neap_typeface *face = face_for(fonts, font, right);
    double value = left ? neap_typeface_kerning(face, left, right) : neap_typeface_advance(face, right);
    if (fonts->measures.count >= MOST_MEASURES) forget_measures(fonts);
    NEAP_PUSH(fonts->measures, value);
    neap_lookup_put(&fonts->measure_numbers, key, (uint32_t)fonts->measures.count);
    return value;
}

double neap_font_advance(struct neap_fonts *fonts, uint32_t font, uint32_t character) {
    return measure(fonts, font, 0, character);
}

double neap_font_kerning(struct neap_fonts *fonts, uint32_t font, uint32_t left, uint32_t right) {
    return left ? measure(fonts, font, left, right) : 0;
}

neap_glyph neap_font_glyph(struct neap_fonts *fonts, uint32_t font, uint32_t character, int size) {
    uint64_t key = key_of(font, (uint32_t)size, character);
    uint32_t number = neap_lookup_get(&fonts->glyph_numbers, key);
    if (number) return fonts->glyphs.items[number - 1];
    neap_glyph glyph = {0};
    neap_bitmap ink;
    if (neap_typeface_draw(face_for(fonts, font, character), character, size, &ink, &glyph.x, &glyph.y))
        glyph.patch = neap_atlas_add(&fonts->atlas, ink, false);
    NEAP_PUSH(fonts->glyphs, glyph);
    neap_lookup_put(&fonts->glyph_numbers, key, (uint32_t)fonts->glyphs.count);
    return glyph;
}
