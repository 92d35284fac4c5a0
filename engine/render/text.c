#include "render/text.h"

#include "render/fonts.h"

enum { REPLACEMENT = 0xfffd, SPACES_IN_TAB = 4, LARGEST_EXACT_SIZE = 32, SIZE_STEP = 8, INK_REACH_IN_EMS = 3 };

static uint32_t next_character(const uint8_t **at, const uint8_t *end) {
    static const uint32_t LEAST[] = {0, 0x80, 0x800, 0x10000};
    uint32_t character = *(*at)++;
    if (character < 0x80) return character;
    if (character < 0xc0 || character >= 0xf8) return REPLACEMENT;
    int following = 1 + (character >= 0xe0) + (character >= 0xf0);
    character &= 0x3fU >> following;
    for (int i = 0; i < following; i++) {
        if (*at == end || (**at & 0xc0) != 0x80) return REPLACEMENT;
        character = character << 6 | (*(*at)++ & 0x3fU);
    }
    bool valid = character >= LEAST[following] && character <= 0x10ffff && (character < 0xd800 || character > 0xdfff);
    return valid ? character : REPLACEMENT;
}

typedef struct {
    neap_layout *layout;
    size_t line_start, word_start; /* Letters. A line may end before its last word. */
    double pen;
} typesetter;

/* Ends the line before the letter `end`. Those from there on move to the start of the next. The spaces at the end
 * of a `wrapped` line take no room. */
static void end_line(typesetter *setter, size_t end, bool wrapped) {
    neap_layout *layout = setter->layout;
    neap_letter *letters = layout->letters.items;
    size_t last = end;
    while (wrapped && last > setter->line_start && letters[last - 1].character == ' ') last--;
    double width = last > setter->line_start ? letters[last - 1].x + letters[last - 1].advance : 0;
    NEAP_PUSH(layout->lines, (neap_line){end, width});
    layout->width = fmax(layout->width, width);
    double shift = end < layout->letters.count ? letters[end].x : setter->pen;
    for (size_t i = end; i < layout->letters.count; i++) letters[i].x -= shift;
    setter->pen -= shift;
    setter->line_start = setter->word_start = end;
}

/* Chinese and Japanese have no spaces, and may be broken between any two letters. */
static bool ends_word(uint32_t character) {
    return character == ' ' || character == '-' || (character >= 0x3000 && character <= 0x9fff);
}

/* In ems. */
static const neap_layout *set_text(struct neap_fonts *fonts, const char *text, size_t length,
                                   const neap_text_style *style) {
    neap_layout *layout = neap_fonts_layout(fonts);
    layout->letters.count = layout->lines.count = 0;
    layout->width = 0;
    typesetter setter = {.layout = layout};
    double room = style->wrap > 0 ? style->wrap / style->size + 1e-6 : INFINITY;
    uint32_t previous = 0;
    for (const uint8_t *at = (const uint8_t *)text, *end = at + length; at < end;) {
        uint32_t character = next_character(&at, end);
        if (character == '\n') end_line(&setter, layout->letters.count, setter.pen > room);
        bool is_tab = character == '\t';
        if (is_tab) character = ' ';
        if (character < ' ') continue;
        size_t count = layout->letters.count;
        double advance = neap_font_advance(fonts, style->font, character) * (is_tab ? SPACES_IN_TAB : 1);
        if (count > setter.line_start) setter.pen += neap_font_kerning(fonts, style->font, previous, character);
        while (character != ' ' && setter.pen + advance > room && count > setter.line_start)
            end_line(&setter, setter.word_start > setter.line_start ? setter.word_start : count, true);
        NEAP_PUSH(layout->letters, (neap_letter){character, setter.pen, advance});
        setter.pen += advance;
        if (ends_word(character)) setter.word_start = count + 1;
        previous = character;
    }
    end_line(&setter, layout->letters.count, setter.pen > room);
    return layout;
}

void neap_text_measure(neap_renderer *renderer, const char *text, size_t length, const neap_text_style *style,
                       double *size) {
    const neap_layout *layout = set_text(renderer->fonts, text, length, style);
    size[0] = layout->width * style->size;
    size[1] = (double)layout->lines.count * neap_font_lines(renderer->fonts, style->font).line_height * style->size;
}

typedef struct {
    neap_shape space; /* From ems to the view. */
    uint32_t font;
    int size;   /* Of the pictures, in pixels to the em. */
    bool exact; /* Their pixels go onto the device's, one for one. */
    double reach;
    neap_skin skin;
} pen;

/* Chooses the pictures by how large the text is on the device, which keeps it sharp under any zoom. False if unseen. */
static bool choose_size(const neap_renderer *renderer, pen *writer) {
    const neap_shape *space = &writer->space;
    double em = fmax(hypot(space->across_x, space->across_y), hypot(space->down_x, space->down_y));
    double pixels = em * renderer->scale_y;
    if (!(pixels >= 0.5) || !isfinite(pixels)) return false;
    bool rounds = pixels <= LARGEST_EXACT_SIZE || renderer->view.pixel_art || fabs(pixels - round(pixels)) < 0.01;
    double size = rounds ? round(pixels) : ceil(pixels / SIZE_STEP) * SIZE_STEP;
    writer->size = (int)fmin(size, NEAP_LARGEST_GLYPH);
    writer->exact = rounds && size <= NEAP_LARGEST_GLYPH && space->across_y == 0 && space->down_x == 0 &&
                    space->across_x > 0 && space->across_x == space->down_y;
    writer->reach = em * INK_REACH_IN_EMS;
    return true;
}

static neap_shape place_glyph(const neap_renderer *renderer, const pen *writer, neap_glyph glyph, double x, double y) {
    const neap_shape *space = &writer->space;
    double width = glyph.patch.area.width, height = glyph.patch.area.height, size = writer->size;
    if (!writer->exact)
        return neap_shape_in(space,
                             &(neap_shape){x + glyph.x / size, y + glyph.y / size, width / size, 0, 0, height / size});
    /* The origin is rounded by itself, so that the letters of moving text keep their spacing. */
    double across = renderer->scale_x, down = renderer->scale_y;
    return (neap_shape){(neap_snap(space->x * across) + neap_snap(x * space->across_x * across) + glyph.x) / across,
                        (neap_snap(space->y * down) + neap_snap(y * space->down_y * down) + glyph.y) / down,
                        width / across,
                        0,
                        0,
                        height / down};
}

static void paint_letter(neap_renderer *renderer, pen *writer, uint32_t character, double x, double y) {
    const neap_lens *lens = &renderer->view_lens;
    neap_shape at = neap_shape_in(&writer->space, &(neap_shape){.x = x, .y = y});
    if (at.x < -writer->reach || at.x > lens->width + writer->reach) return;
    if (at.y < -writer->reach || at.y > lens->height + writer->reach) return;
    neap_glyph glyph = neap_font_glyph(renderer->fonts, writer->font, character, writer->size);
    if (!glyph.patch.page) return;
    neap_shape shape = place_glyph(renderer, writer, glyph, x, y);
    double corners[8];
    if (!neap_find_corners(lens, &shape, corners)) return;
    neap_skin_set_region(&writer->skin, glyph.patch.area, NULL);
    /* To a shader the whole page is the image, so all the letters stay in one batch. */
    neap_patch page = {glyph.patch.page, {0, 0, glyph.patch.page->texture.width, glyph.patch.page->texture.height}};
    neap_brush_put(renderer, corners, &writer->skin, page, true);
}

void neap_brush_text(neap_renderer *renderer, const char *text, size_t length, const neap_text_style *style,
                     const neap_pose *pose) {
    const neap_brush *brush = &renderer->brush;
    neap_shape ems = neap_space_of(pose, &(neap_lens){.zoom = style->size});
    ems.x = pose->x;
    ems.y = pose->y;
    pen writer = {.space = neap_shape_in(&brush->space, &ems), .font = style->font, .skin.flash = brush->flash};
    writer.space.x += brush->lens.shift_x;
    writer.space.y += brush->lens.shift_y;
    if (!choose_size(renderer, &writer)) return;
    neap_skin_set_color(&writer.skin, style->color);

    const neap_layout *layout = set_text(renderer->fonts, text, length, style);
    neap_line_measures measures = neap_font_lines(renderer->fonts, style->font);
    double top = -style->pivot_y * (double)layout->lines.count * measures.line_height;
    size_t next = 0;
    for (size_t row = 0; row < layout->lines.count; row++) {
        const neap_line *line = &layout->lines.items[row];
        double left = (layout->width - line->width) * style->align - layout->width * style->pivot_x;
        double baseline = top + (double)row * measures.line_height + measures.ascent;
        for (; next < line->end; next++) {
            const neap_letter *letter = &layout->letters.items[next];
            if (letter->character != ' ')
                paint_letter(renderer, &writer, letter->character, left + letter->x, baseline);
        }
    }
}
